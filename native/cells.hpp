// Sums over the cells of a tally, with no scratch memory.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>

#include "pairwise.hpp"
#include "vectorise.hpp"

namespace aurocs {

template <class Mass>
struct Cells {
    const Mass* positives;
    const Mass* negatives;
    std::size_t size;
};

// The concordant and the tied pairs. The caller keeps all pairs under 2^63.
template <class Count>
std::tuple<std::uint64_t, std::uint64_t> count_cell_pairs(Cells<Count> cells) {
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

// The masses of the concordant, the tied and the discordant pairs.
inline std::tuple<double, double, double> weigh_cell_pairs(Cells<double> cells) {
    if (cells.size == 0) return {0, 0, 0};
    const TwoSums untied = pairwise_sum(1, cells.size - 1, [cells, tp = 0.0, fp = 0.0](std::size_t cell) mutable {
        tp += cells.positives[cell - 1];
        fp += cells.negatives[cell - 1];
        return TwoSums{tp * cells.negatives[cell], fp * cells.positives[cell]};
    });
    const auto tied_in = [cells](std::size_t cell) { return cells.positives[cell] * cells.negatives[cell]; };
    return {untied.first, pairwise_sum(0, cells.size, tied_in), untied.second};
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

// For each class, the sum of its squared weights times its squared placements, centred on the AUC.
inline TwoSums weigh_placements(Cells<double> masses, Cells<double> squares, double auc) {
    // Added up in order, so that the last running sum is exactly the total.
    double positives = 0, negatives = 0;
    for (std::size_t cell = 0; cell < masses.size; ++cell) {
        positives += masses.positives[cell];
        negatives += masses.negatives[cell];
    }
    return pairwise_sum(0, masses.size, [=, tp = 0.0, fp = 0.0](std::size_t cell) mutable {
        tp += masses.positives[cell];
        fp += masses.negatives[cell];
        const double of_positive = (1 - (fp - 0.5 * masses.negatives[cell]) / negatives) - auc;
        const double of_negative = (tp - 0.5 * masses.positives[cell]) / positives - auc;
        return TwoSums{squares.positives[cell] * (of_positive * of_positive),
                       squares.negatives[cell] * (of_negative * of_negative)};
    });
}

// The precision where this share of the cases is flagged rightly, and this wrongly. The least bit more is
// counted as right, which makes 0 of 0 a precision of 1 without a branch.
inline double precision_of(double right, double wrong) {
    const double counted = right + std::numeric_limits<double>::min();
    return counted / (counted + wrong);
}

// The sum of the precision at each positive. A scale is a class's share of the cases over its mass.
// The last two masses are flagged before the first of these cells.
template <class Mass>
double sum_precisions(Cells<Mass> cells, double positive_scale, double negative_scale, Mass tp_before, Mass fp_before) {
    return sum_in_halves(0, cells.size, [&](std::size_t first, std::size_t count) {
        double gains[longest_stretch], tp_at[longest_stretch], fp_at[longest_stretch];
        vectorise([&, count, positives = cells.positives + first, negatives = cells.negatives + first] {
            Mass tp = tp_before, fp = fp_before;
            for (std::size_t i = 0; i < count; ++i) {
                gains[i] = static_cast<double>(positives[i]);
                tp_at[i] = static_cast<double>(tp += positives[i]);
                fp_at[i] = static_cast<double>(fp += negatives[i]);
            }
            tp_before = tp;
            fp_before = fp;
            const double right = positive_scale, wrong = negative_scale;
            for (std::size_t i = 0; i < count; ++i) gains[i] *= precision_of(right * tp_at[i], wrong * fp_at[i]);
        });
        return sum_of(gains, count);
    });
}

// The sum of each mass times its value, for at least one cell. The first is apart, as in `numpy.add.reduceat`.
template <class Mass>
double sum_products(const Mass* masses, const double* values, std::size_t size) {
    const double rest = sum_in_halves(1, size - 1, [=](std::size_t first, std::size_t count) {
        double sum = 0;
        vectorise([&] {
            double products[longest_stretch];
            for (std::size_t i = 0; i < count; ++i) {
                products[i] = static_cast<double>(masses[first + i]) * values[first + i];
            }
            sum = sum_of(products, count);
        });
        return sum;
    });
    return static_cast<double>(masses[0]) * values[0] + rest;
}

// The lowest and the highest TP * negatives - FP * positives over the operating points.
template <class Count>
std::tuple<double, double> gap_range(Cells<Count> cells, double positives, double negatives) {
    double lowest = 0, highest = 0;
    std::int64_t tp = 0, fp = 0;
    for (std::size_t cell = 0; cell < cells.size; ++cell) {
        tp += cells.positives[cell];
        fp += cells.negatives[cell];
        const double gap = static_cast<double>(tp) * negatives - static_cast<double>(fp) * positives;
        lowest = std::min(lowest, gap);
        highest = std::max(highest, gap);
    }
    return {lowest, highest};
}

}  // namespace aurocs
