// Bindings that sort keys and make a tally's cells of them.
#include <nanobind/stl/array.h>

#include "../few.hpp"
#include "../merge.hpp"
#include "../mixed.hpp"
#include "../narrow.hpp"
#include "../sort.hpp"
#include "../weighted.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

template <class Key>
void sort(Out<Key> keys) {
    require_countable(keys.size());
    sort_keys(keys.data(), keys.size());
}

template <class Key, class Value>
void sort_with(Out<Key> keys, Out<Value> values) {
    require_countable(keys.size());
    require_length("values", values.size(), keys.size());
    sort_along(keys.data(), values.data(), keys.size());
}

template <class Key>
size_t count_cells(In<Key> positive, In<Key> negative) {
    return merge_classes(positive.data(), positive.size(), negative.data(), negative.size(),
                         [](size_t, Key, int64_t, int64_t) {});
}

template <class Score>
void fill_cells(In<KeyOf<Score>> positive, In<KeyOf<Score>> negative, bool descending, Out<Score> scores,
                Out<int64_t> positives, Out<int64_t> negatives) {
    const size_t room = scores.size();
    require_length("positives", positives.size(), room);
    require_length("negatives", negatives.size(), room);
    const KeyCodec<Score> codec(descending);
    Score* const score_of = scores.data();
    int64_t* const positives_of = positives.data();
    int64_t* const negatives_of = negatives.data();
    const auto fill = [=](size_t cell, KeyOf<Score> key, int64_t cell_positives, int64_t cell_negatives) {
        require(cell < room, "scores has no room for all the cells");
        score_of[cell] = codec.decode(key);
        positives_of[cell] = cell_positives;
        negatives_of[cell] = cell_negatives;
    };
    const size_t cells = merge_classes(positive.data(), positive.size(), negative.data(), negative.size(), fill);
    require_length("scores", room, cells);
}

template <class Key>
std::tuple<size_t, size_t> sort_mixed_range(Out<Key> keys, size_t negatives) {
    require_countable(keys.size());
    require(negatives <= keys.size(), "negatives is past the end of keys");
    return sort_mixed(keys.data(), keys.size(), negatives);
}

template <class Score>
void fill_mixed_range(In<KeyOf<Score>> keys, size_t lower, bool descending, Out<Score> scores, Out<int64_t> positives,
                      Out<int64_t> negatives) {
    require(lower <= keys.size(), "lower is past the end of keys");
    require_length("positives", positives.size(), scores.size());
    require_length("negatives", negatives.size(), scores.size());
    const CountedCells<Score> cells{scores.data(), positives.data(), negatives.data(), scores.size()};
    const size_t filled = fill_mixed(keys.data(), keys.size(), lower, KeyCodec<Score>(descending), cells);
    require_length("scores", cells.size, filled);
}

template <class Bits>
bool count_patterns_of(In<Bits> scores, Flags positive, size_t threads, Out<std::uint32_t> counts) {
    require_countable(scores.size());
    require_threads(threads);
    require_length("positive", positive.size(), scores.size());
    require_length("counts", counts.size(), threads * pattern_slots<Bits>);
    return count_patterns(scores.data(), positive.data(), scores.size(), threads, counts.data());
}

template <class Score>
size_t fill_few(In<Score> scores, Flags positive, bool descending, size_t threads, Out<Score> distinct,
                Out<int64_t> positives, Out<int64_t> negatives) {
    require_countable(scores.size());
    require_threads(threads);
    require_length("positive", positive.size(), scores.size());
    require_length("positives", positives.size(), distinct.size());
    require_length("negatives", negatives.size(), distinct.size());
    const KeyCodec<Score> codec(descending);
    const auto found = count_few(scores.data(), positive.data(), scores.size(), codec, threads, distinct.size());
    for (size_t cell = 0; cell < found.size(); ++cell) {
        distinct(cell) = codec.decode(found[cell].key);
        negatives(cell) = found[cell].counts[0];
        positives(cell) = found[cell].counts[1];
    }
    return found.size();
}

template <class Score>
void number_rows(In<KeyOf<Score>> keys, In<Row> rows, bool descending, size_t first_cell, Out<Score> scores,
                 Out<int64_t> cell_of_row) {
    require_length("rows", rows.size(), keys.size());
    require_indices("rows", rows.data(), rows.size(), cell_of_row.size());
    require(first_cell <= scores.size(), "first_cell is past the end of scores");
    const size_t room = scores.size() - first_cell;
    const KeyCodec<Score> codec(descending);
    Score* const score_of = scores.data() + first_cell;
    int64_t* const cell_of = cell_of_row.data();
    const auto number = [=, row = rows.data()](size_t cell, KeyOf<Score> key, int64_t, int64_t) mutable {
        require(cell < room, "scores has no room for all the cells");
        score_of[cell] = codec.decode(key);
        cell_of[*row++] = static_cast<int64_t>(first_cell + cell);
    };
    merge_classes(keys.data(), keys.size(), keys.data(), 0, number);
}

template <class Key>
WeightedRows<Key> weighted_rows(const Out<Key>& keys, const Out<Row>& rows, const Out<double>& weights) {
    require_countable(keys.size());
    require_length("rows", rows.size(), keys.size());
    require_length("weights", weights.size(), keys.size());
    return {keys.data(), rows.data(), weights.data(), keys.size()};
}

template <class Key>
size_t sort_weighted_range(Out<Key> keys, Out<Row> rows, Out<double> weights, size_t negatives) {
    require(negatives <= keys.size(), "negatives is past the end of keys");
    return sort_weighted(weighted_rows(keys, rows, weights), negatives);
}

// `sums` has both classes' masses, and then both classes' sums of squared weights.
template <class Score>
void weigh_cells_of_range(Out<KeyOf<Score>> keys, Out<Row> rows, Out<double> weights,
                          const std::optional<In<int64_t>>& counts, bool descending, size_t first_cell,
                          Out<Score> scores, const std::array<Out<double>, 4>& sums, Out<int64_t> cell_of_row) {
    require_indices("rows", rows.data(), rows.size(), cell_of_row.size());
    for (const Out<double>& column : sums) require_length("a column of sums", column.size(), scores.size());
    const WeightedCells<Score> cells{
        scores.data(), {sums[0].data(), sums[1].data()}, {sums[2].data(), sums[3].data()}, scores.size(), first_cell};
    weigh_cells(weighted_rows(keys, rows, weights), data_or_null("counts", counts, cell_of_row.size()),
                KeyCodec<Score>(descending), cells, cell_of_row.data());
}

}  // namespace

void bind_tallies(nb::module_& module) {
    for_each_key_type([&](auto key) {
        using Key = decltype(key);
        bind(module, "sort", sort<Key>);
        bind(module, "sort_with", sort_with<Key, double>);
        bind(module, "sort_with", sort_with<Key, Row>);
        bind(module, "sort_weighted", sort_weighted_range<Key>);
        bind(module, "count_cells", count_cells<Key>);
        bind(module, "sort_mixed", sort_mixed_range<Key>);
    });
    bind(module, "count_patterns", count_patterns_of<std::uint8_t>);
    bind(module, "count_patterns", count_patterns_of<std::uint16_t>);
    bind(module, "count_patterns", count_patterns_of<std::uint32_t>);
    for_each_score_type([&](auto score) {
        using Score = decltype(score);
        bind(module, "fill_cells", fill_cells<Score>);
        bind(module, "fill_mixed", fill_mixed_range<Score>);
        bind(module, "fill_few", fill_few<Score>);
        bind(module, "number_rows", number_rows<Score>);
        bind(module, "weigh_cells", weigh_cells_of_range<Score>);
    });
}

}  // namespace aurocs
