// The cells of a tally from one sort of both classes together, which is quicker than two sorts and a merge.
// A key gives up its highest bit to hold its class in its lowest, so the keys that had that bit are sorted apart.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <tuple>

#include "keys.hpp"
#include "sort.hpp"
#include "vectorise.hpp"

namespace aurocs {

template <class Key>
constexpr Key highest_bit = Key{1} << (8 * sizeof(Key) - 1);

template <class Key>
std::size_t count_distinct(const Key* marked, std::size_t size) {
    std::size_t distinct = size > 0;
    vectorise([&] {
        Key changes = 0;
        for (std::size_t i = 1; i < size; ++i) changes += (marked[i] ^ marked[i - 1]) >> 1 != 0;
        distinct += changes;
    });
    return distinct;
}

// Marks and sorts keys of which the first `negatives` are the negatives. Returns the number of cells, and
// the number of keys in the lower run, which lacked the highest bit.
template <class Key>
std::tuple<std::size_t, std::size_t> sort_mixed(Key* keys, std::size_t size, std::size_t negatives) {
    std::size_t lower = size;
    vectorise([&] {
        Key upper = 0;
        for (std::size_t i = 0; i < size; ++i) upper += keys[i] / highest_bit<Key>;
        lower -= upper;
    });
    const std::unique_ptr<Key[]> spare(new Key[size]);
    if (lower == 0 || lower == size) {
        vectorise([=] {
            Key* const own = keys;
            for (std::size_t i = 0, end = negatives; i < end; ++i) own[i] = 2 * own[i];
            for (std::size_t i = negatives, end = size; i < end; ++i) own[i] = 2 * own[i] + 1;
        });
    } else {
        std::size_t front = 0, back = size;
        for (std::size_t i = 0; i < size; ++i) {
            const bool is_upper = keys[i] >= highest_bit<Key>;
            spare[front] = spare[back - 1] = 2 * keys[i] + (i >= negatives);  // the wrong one is overwritten later
            front += !is_upper;
            back -= is_upper;
        }
        std::copy_n(spare.get(), size, keys);
    }
    sort_by_bins(keys, spare.get(), lower, OwnKey{});
    sort_by_bins(keys + lower, spare.get(), size - lower, OwnKey{});
    return {count_distinct(keys, lower) + count_distinct(keys + lower, size - lower), lower};
}

template <class Score>
struct CountedCells {
    Score* scores;
    std::int64_t* positives;
    std::int64_t* negatives;
    std::size_t size;
};

// Writes a cell for each of these keys, none of which ties with another.
template <class Score, class Key>
void fill_untied(const Key* marked, std::size_t size, Key lost_bit, KeyCodec<Score> codec, CountedCells<Score> cells,
                 std::size_t cell) {
    transform(marked, size, cells.scores + cell, [=](Key key) { return codec.decode(key / 2 | lost_bit); });
    transform(marked, size, cells.positives + cell, [](Key key) { return key % 2; });
    transform(marked, size, cells.negatives + cell, [](Key key) { return 1 - key % 2; });
}

// Writes the cells of one sorted run from `cell` on, and returns the cell after its last.
template <class Score, class Key>
std::size_t fill_run(const Key* marked, std::size_t size, Key lost_bit, KeyCodec<Score> codec,
                     CountedCells<Score> cells, std::size_t cell) {
    if (size == 0) return cell;
    if (size <= cells.size - cell && count_distinct(marked, size) == size) {
        fill_untied(marked, size, lost_bit, codec, cells, cell);
        return cell + size;
    }
    Key last = marked[0] / 2;
    std::int64_t rows = 0, positives = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const Key key = marked[i] / 2;
        const std::int64_t keep = -static_cast<std::int64_t>(key == last);
        cell += key != last;
        if (cell >= cells.size) throw std::invalid_argument("scores has no room for all the cells");
        rows = (rows & keep) + 1;
        positives = (positives & keep) + static_cast<std::int64_t>(marked[i] % 2);
        last = key;
        cells.scores[cell] = codec.decode(key | lost_bit);
        cells.positives[cell] = positives;
        cells.negatives[cell] = rows - positives;
    }
    return cell + 1;
}

// Of the keys that `sort_mixed` left. Returns the number of cells.
template <class Score, class Key>
std::size_t fill_mixed(const Key* marked, std::size_t size, std::size_t lower, KeyCodec<Score> codec,
                       CountedCells<Score> cells) {
    const std::size_t lower_cells = fill_run(marked, lower, Key{0}, codec, cells, 0);
    return fill_run(marked + lower, size - lower, highest_bit<Key>, codec, cells, lower_cells);
}

}  // namespace aurocs
