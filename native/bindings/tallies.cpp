// Bindings that sort keys and make a tally's cells of them.
#include <nanobind/stl/array.h>

#include "../few.hpp"
#include "../merge.hpp"
#include "../sort.hpp"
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

// Sorts one range's keys, and gives the place that each came from. Returns the number of cells.
template <class Key>
size_t sort_noting_places(Out<Key> keys, Out<Row> places) {
    require_countable(keys.size());
    require_length("places", places.size(), keys.size());
    const size_t size = keys.size();
    const auto items = sorted_items<Key, Row>(size, [from = keys.data()](size_t place) {
        return Keyed<Key, Row>{from[place], static_cast<Row>(place)};
    });
    Key* const sorted = keys.data();
    Row* const place_of = places.data();
    size_t cells = 0;
    for (size_t i = 0; i < size; ++i) {
        sorted[i] = items[i].key;
        place_of[i] = items[i].value;
        cells += i == 0 || items[i].key != items[i - 1].key;
    }
    return cells;
}

// Adds up one range's rows in its cells, and tells each row its cell. `keys` and `places` are
// from `sort_noting_places`, and the rest is as dealt, with the negatives first. The sort keeps the order of a
// cell's rows, so its sums round as the twin's do.
template <class Score>
void weigh_cells(In<KeyOf<Score>> keys, In<Row> places, size_t negatives, In<Row> rows, In<double> weights,
                 const std::optional<In<int64_t>>& counts, bool descending, size_t first_cell, Out<Score> scores,
                 const std::array<Out<double>, 4>& sums, Out<int64_t> cell_of_row) {
    const size_t size = keys.size(), room = scores.size();
    require_length("places", places.size(), size);
    require_length("rows", rows.size(), size);
    require_length("weights", weights.size(), size);
    require_indices("places", places.data(), size, size);
    require_indices("rows", rows.data(), size, cell_of_row.size());
    for (const Out<double>& column : sums) {
        require_length("a column of sums", column.size(), room);
        std::fill_n(column.data(), room, 0.0);
    }
    const auto& [positive_masses, negative_masses, positive_squares, negative_squares] = sums;
    const int64_t* const count_of = data_or_null("counts", counts, cell_of_row.size());
    double* const masses[] = {negative_masses.data(), positive_masses.data()};
    double* const squares[] = {negative_squares.data(), positive_squares.data()};
    const KeyCodec<Score> codec(descending);
    const auto* const key = keys.data();
    const Row *const place_of = places.data(), *const row_at = rows.data();
    const double* const weight_at = weights.data();
    Score* const score_of = scores.data();
    int64_t* const cell_of = cell_of_row.data();
    constexpr size_t look_ahead = 24;  // the rows of a range lie far apart
    size_t cell = 0;
    for (size_t i = 0; i < size; ++i) {
        prefetch(cell_of + row_at[place_of[std::min(i + look_ahead, size - 1)]]);
        cell += i > 0 && key[i] != key[i - 1];
        require(cell < room, "scores has no room for all the cells");
        const size_t place = place_of[i], row = row_at[place];
        const bool is_positive = place >= negatives;
        const double mass = count_of ? weight_at[place] * static_cast<double>(count_of[row]) : weight_at[place];
        score_of[cell] = codec.decode(key[i]);
        masses[is_positive][cell] += mass;
        squares[is_positive][cell] += mass * weight_at[place];
        cell_of[row] = static_cast<int64_t>(first_cell + cell);
    }
}

}  // namespace

void bind_tallies(nb::module_& module) {
    for_each_key_type([&](auto key) {
        using Key = decltype(key);
        bind(module, "sort", sort<Key>);
        bind(module, "sort_with", sort_with<Key, double>);
        bind(module, "sort_with", sort_with<Key, Row>);
        bind(module, "sort_noting_places", sort_noting_places<Key>);
        bind(module, "count_cells", count_cells<Key>);
    });
    for_each_score_type([&](auto score) {
        using Score = decltype(score);
        bind(module, "fill_cells", fill_cells<Score>);
        bind(module, "fill_few", fill_few<Score>);
        bind(module, "number_rows", number_rows<Score>);
        bind(module, "weigh_cells", weigh_cells<Score>);
    });
}

}  // namespace aurocs
