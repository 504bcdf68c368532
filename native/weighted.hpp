// The cells of a tally of weighted rows, one range of scores at a time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "keys.hpp"
#include "sort.hpp"
#include "vectorise.hpp"

namespace aurocs {

template <class Key>
struct WeightedRows {
    Key* keys;
    std::uint32_t* rows;
    double* weights;
    std::size_t size;
};

// Sorts rows of which the first `negatives` are the negatives, and returns the number of cells. A negative's
// weight gets a minus sign, which keeps its class without a further array.
template <class Key>
std::size_t sort_weighted(WeightedRows<Key> range, std::size_t negatives) {
    const auto items = sorted_items<Key, std::uint32_t>(range.size, [=](std::size_t place) {
        return Keyed<Key, std::uint32_t>{range.keys[place], static_cast<std::uint32_t>(place)};
    });
    const std::vector<std::uint32_t> rows(range.rows, range.rows + range.size);
    std::vector<double> weights(range.weights, range.weights + range.size);
    for (std::size_t place = 0; place < negatives; ++place) weights[place] = -weights[place];
    std::size_t cells = 0;
    for (std::size_t i = 0; i < range.size; ++i) {
        range.keys[i] = items[i].key;
        range.rows[i] = rows[items[i].value];
        range.weights[i] = weights[items[i].value];
        cells += i == 0 || items[i].key != items[i - 1].key;
    }
    return cells;
}

template <class Score>
struct WeightedCells {
    Score* scores;
    double* masses[2];  // the positives', then the negatives'
    double* squares[2];
    std::size_t size;
    std::size_t first;  // the first one's index among the cells of all ranges
};

// Adds up sorted rows in their cells, and tells each row its cell. `count_of_row` may be null.
// The sort kept the order of a cell's rows, so its sums round as the twin's do.
template <class Score>
void weigh_cells(WeightedRows<KeyOf<Score>> range, const std::int64_t* count_of_row, KeyCodec<Score> codec,
                 WeightedCells<Score> cells, std::int64_t* cell_of_row) {
    for (double* sums : {cells.masses[0], cells.masses[1], cells.squares[0], cells.squares[1]}) {
        std::fill_n(sums, cells.size, 0.0);
    }
    constexpr std::size_t look_ahead = 24;  // the rows of a range lie far apart
    std::size_t cell = 0;
    for (std::size_t i = 0; i < range.size; ++i) {
        prefetch(cell_of_row + range.rows[std::min(i + look_ahead, range.size - 1)]);
        cell += i > 0 && range.keys[i] != range.keys[i - 1];
        if (cell >= cells.size) throw std::invalid_argument("scores has no room for all the cells");
        const std::uint32_t row = range.rows[i];
        const bool is_negative = std::signbit(range.weights[i]);
        const double weight = std::abs(range.weights[i]);
        const double mass = count_of_row ? weight * static_cast<double>(count_of_row[row]) : weight;
        cells.scores[cell] = codec.decode(range.keys[i]);
        cells.masses[is_negative][cell] += mass;
        cells.squares[is_negative][cell] += mass * weight;
        cell_of_row[row] = static_cast<std::int64_t>(cells.first + cell);
    }
}

}  // namespace aurocs
