// Merging both classes' sorted keys into the cells of a tally.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aurocs {

// Walks both classes in order, and calls visit(cell, key, positives, negatives) with the cell's counts
// so far, once for each row. Returns the number of cells. No branch depends on which class is next.
template <class Key, class Visit>
std::size_t merge_classes(const Key* positive, std::size_t positives, const Key* negative,
                          std::size_t negatives, Visit visit) {
    if (positives + negatives == 0) return 0;
    std::size_t i = 0, j = 0, cell = 0;
    std::int64_t cell_positives = 0, cell_negatives = 0;
    Key last = negatives == 0 || (positives > 0 && positive[0] < negative[0]) ? positive[0] : negative[0];
    const auto add = [&](Key key, bool is_positive) {
        const std::int64_t keep = -static_cast<std::int64_t>(key == last);
        cell += key != last;
        cell_positives = (cell_positives & keep) + is_positive;
        cell_negatives = (cell_negatives & keep) + !is_positive;
        last = key;
        visit(cell, key, cell_positives, cell_negatives);
    };
    while (i < positives && j < negatives) {
        const Key a = positive[i], b = negative[j];
        const bool is_positive = a < b;
        add(is_positive ? a : b, is_positive);
        i += is_positive;
        j += !is_positive;
    }
    for (; i < positives; ++i) add(positive[i], true);
    for (; j < negatives; ++j) add(negative[j], false);
    return cell + 1;
}

}  // namespace aurocs
