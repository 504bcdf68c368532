// Bindings that count the pairs of a positive and a negative by their order.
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
    bind(module, "room_for_chunks", room_for_chunks);
    for_each_key_type([&](auto key) {
        using Key = decltype(key);
        bind(module, "weigh_pairs", weigh_pairs<Key>);
        bind(module, "place_rows", place_rows<Key>);
    });
}

}  // namespace aurocs
