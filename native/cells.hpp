// Sums over the cells of a tally of whole counts, each in one pass with no scratch memory.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>

#include "vectorise.hpp"

namespace aurocs {

struct Cells {
    const std::int64_t* positives;
    const std::int64_t* negatives;
    std::size_t size;
};

// The concordant and the tied pairs. The caller keeps all pairs under 2^63.
inline std::tuple<std::uint64_t, std::uint64_t> count_cell_pairs(Cells cells) {
    std::uint64_t ahead = 0, concordant = 0, tied = 0;
    for (std::size_t cell = 0; cell < cells.size; ++cell) {
        const auto p = static_cast<std::uint64_t>(cells.positives[cell]);
        const auto n = static_cast<std::uint64_t>(cells.negatives[cell]);
        concordant += ahead * n;
        tied += p * n;
        ahead += p;
    }
    return {concordant, tied};
}

// Over the cases of the first class, the squared distances from `centre` of twice the second class's
// count ahead of the case, where a tie is half ahead.
inline double scatter(const std::int64_t* own, const std::int64_t* other, std::size_t size, double centre) {
    double total = 0;
    std::int64_t ahead = 0;
    for (std::size_t first = 0; first < size; first += block_size) {
        double block = 0;  // summed apart, so that rounding grows slowly
        for (std::size_t cell = first, end = std::min(size, first + block_size); cell < end; ++cell) {
            const double distance = static_cast<double>(2 * ahead + other[cell]) - centre;
            block += static_cast<double>(own[cell]) * distance * distance;
            ahead += other[cell];
        }
        total += block;
    }
    return total;
}

// The largest |TP * negatives - FP * positives| over the operating points.
inline double largest_gap(Cells cells, double positives, double negatives) {
    double largest = 0;
    std::int64_t tp = 0, fp = 0;
    for (std::size_t cell = 0; cell < cells.size; ++cell) {
        tp += cells.positives[cell];
        fp += cells.negatives[cell];
        const double gap = static_cast<double>(tp) * negatives - static_cast<double>(fp) * positives;
        largest = std::max(largest, std::abs(gap));
    }
    return largest;
}

}  // namespace aurocs
