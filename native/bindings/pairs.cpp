// Bindings that count the pairs of a positive and a negative by their order.
#include <cmath>
#include <cstring>
#include <vector>

#include "../binned.hpp"
#include "../pairs.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

template <class Score>
std::tuple<std::uint64_t, std::uint64_t> count_small(In<Score> scores, Flags positive) {
    require_countable(scores.size());
    require_length("positive", positive.size(), scores.size());
    return count_pairs_directly(scores.data(), positive.data(), scores.size());
}

// Of any type and stride, since on a hundred rows to convert an array costs as much as to count it.
using AnyColumn = nb::ndarray<nb::ro, nb::ndim<1>, nb::device::cpu>;

// If the column holds this type, copies it to `values` and returns true.
template <class Value>
bool read_as(const AnyColumn& column, std::vector<double>& values) {
    if (column.dtype() != nb::dtype<Value>()) return false;
    using Stored = std::conditional_t<std::is_same_v<Value, bool>, std::uint8_t, Value>;
    const auto* const first = static_cast<const char*>(column.data());
    const int64_t step = column.stride(0) * static_cast<int64_t>(sizeof(Stored));
    values.resize(column.size());
    for (size_t row = 0; row < values.size(); ++row) {
        Stored value;
        std::memcpy(&value, first + static_cast<int64_t>(row) * step, sizeof value);  // it may not be aligned
        values[row] = static_cast<double>(value);
    }
    return true;
}

// As `count_small`, from the user's own arrays. It finds no pairs if a label is not 0 or 1, or a score is NaN.
std::tuple<std::uint64_t, std::uint64_t> count_unchecked(AnyColumn labels, AnyColumn scores) {
    require_countable(scores.size());
    require_length("labels", labels.size(), scores.size());
    std::vector<double> classes, values;
    require(read_as<int64_t>(labels, classes) || read_as<bool>(labels, classes) || read_as<double>(labels, classes) ||
                read_as<float>(labels, classes) || read_as<std::int32_t>(labels, classes),
            "labels has a type that is not taken");
    require(read_as<double>(scores, values) || read_as<float>(scores, values), "scores are not floats");
    std::vector<std::uint8_t> positive(values.size());
    bool is_plain = true;
    for (size_t row = 0; row < values.size(); ++row) {
        positive[row] = classes[row] == 1;
        is_plain &= classes[row] == positive[row] && !std::isnan(values[row]);
    }
    if (!is_plain) return {0, 0};
    return count_pairs_directly(values.data(), positive.data(), values.size());
}

template <class Score>
std::tuple<std::uint64_t, std::uint64_t> count_large(In<Score> scores, Flags positive, size_t ranges, size_t threads,
                                                     Out<KeyOf<Score>> pool) {
    require_countable(scores.size());
    require_threads(threads);
    require(ranges > 0 && ranges <= Ranges<KeyOf<Score>>::most, "there is no range, or too many");
    require_length("positive", positive.size(), scores.size());
    require_length("pool", pool.size(), room_for_chunks(scores.size(), 2 * ranges, threads));
    return count_pairs_in_ranges(keys_of(scores, false), positive.data(), ranges, threads, pool.data());
}

template <class Key>
std::tuple<double, double> weigh_pairs(In<Key> sorted, In<double> weights, In<Key> other, In<double> other_weights) {
    require_countable(sorted.size() + other.size());
    require_length("weights", weights.size(), sorted.size());
    require_length("other_weights", other_weights.size(), other.size());
    const auto reader = [](In<double>& in) { return [at = in.data()](size_t i) { return at[i]; }; };
    return SortedClass<Key, double>(sorted.data(), sorted.size(), other.size(), reader(weights))
        .compare(other.data(), other.size(), reader(other_weights));
}

template <class Key>
void place_rows(In<Key> sorted, In<Key> other, In<Row> rows, std::uint64_t before, Out<double> ahead) {
    require_countable(sorted.size() + other.size());
    require_length("rows", rows.size(), other.size());
    require_indices("rows", rows.data(), rows.size(), ahead.size());
    const auto write = [=, row = rows.data(), out = ahead.data()](size_t first, size_t count, const auto* twice_below) {
        for (size_t i = 0; i < count; ++i) {
            out[row[first + i]] = static_cast<double>(static_cast<int64_t>(2 * before + twice_below[i]));
        }
    };
    SortedClass<Key, std::uint64_t>(sorted.data(), sorted.size(), other.size(), UnitMass{})
        .place(other.data(), other.size(), write);
}

}  // namespace

void bind_pairs(nb::module_& module) {
    for_each_score_type([&](auto score) {
        using Score = decltype(score);
        bind(module, "count_small", count_small<Score>);
        bind(module, "count_large", count_large<Score>);
    });
    bind(module, "count_unchecked", count_unchecked);
    bind(module, "room_for_chunks", room_for_chunks);
    for_each_key_type([&](auto key) {
        using Key = decltype(key);
        bind(module, "weigh_pairs", weigh_pairs<Key>);
        bind(module, "place_rows", place_rows<Key>);
    });
}

}  // namespace aurocs
