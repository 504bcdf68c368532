// The areas and rates of a replicate, as in _stats/areas.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "../pairwise.hpp"
#include "replica.hpp"

namespace aurocs {

inline double auc(Cells<Count> cells) {
    std::uint64_t tp = 0, fp = 0, twice_won = 0;
    for (std::size_t cell = 0; cell < cells.size; ++cell) {
        const std::uint64_t tp_before = tp;
        tp += cells.positives[cell];
        fp += cells.negatives[cell];
        twice_won += (tp_before + tp) * cells.negatives[cell];
    }
    return static_cast<double>(twice_won) / static_cast<double>(2 * tp * fp);
}

inline double auc(Cells<double> cells) {
    const auto [concordant, tied, discordant] = weigh_cell_pairs(cells);
    return (2 * concordant + tied) / (2 * (concordant + tied + discordant));
}

inline double ks(Cells<Count> cells, Workspace<Count>&) {
    const double positives = sum_of(cells.positives, cells.size), negatives = sum_of(cells.negatives, cells.size);
    const auto [lowest, highest] = gap_range(cells, positives, negatives);
    return std::max(highest, -lowest) / (positives * negatives);
}

inline double ks(Cells<double> cells, Workspace<double>& workspace) {
    const Curve<double> curve = workspace.curve_of(cells);
    double largest = 0;
    for (std::size_t point = 0; point < curve.points; ++point) {
        largest = std::max(largest, std::abs(curve.fpr[point] - curve.tpr[point]));
    }
    return largest;
}

template <class Mass>
double average_precision(Cells<Mass> cells, Workspace<Mass>& workspace, Prevalence prevalence) {
    const Curve<Mass> curve = workspace.curve_of(cells);
    const double positives = sum_of(cells.positives, cells.size);
    const double negatives = sum_of(cells.negatives, cells.size);
    const auto shares = prevalence.shares(positives, negatives);
    double* const gains = workspace.scratch(cells.size);
    // The arithmetic of `sum_precisions`, in one loop that vectorises.
    vectorise([=, positive_scale = shares.first / positives, negative_scale = shares.second / negatives] {
        for (std::size_t cell = 0; cell < cells.size; ++cell) {
            const double right = positive_scale * curve.tpr.flagged[cell + 1];
            const double wrong = negative_scale * curve.fpr.flagged[cell + 1];
            gains[cell] = cells.positives[cell] * precision_of(right, wrong);
        }
    });
    return sum_of(gains, cells.size) / positives;
}

// The rates at `count` points from `first`.
template <class Mass>
void write_rates(Rate<Mass> rate, std::size_t first, std::size_t count, double* rates) {
    transform(rate.flagged + first, count, rates, [total = rate.total()](Mass mass) { return mass / total; });
}

// The area under the curve between two FPRs, or to the right of it between two TPRs.
struct PartialArea {
    enum class Scale { raw, mean, mcclish };

    bool along_fpr;
    double low, high;
    Scale scale;

    template <class Mass>
    double operator()(Cells<Mass> cells, Workspace<Mass>& workspace) const {
        const Curve<Mass> curve = workspace.curve_of(cells);
        const Rate<Mass> along = along_fpr ? curve.fpr : curve.tpr, across = along_fpr ? curve.tpr : curve.fpr;
        const std::size_t first = std::clamp<std::size_t>(along.first_over(low), 1, curve.points - 1) - 1;
        const std::size_t stretches = std::clamp(along.first_reaching(high), first + 1, curve.points - 1) - first;
        double* const x = workspace.scratch(3 * (stretches + 1));
        double* const y = x + stretches + 1;
        double* const areas = y + stretches + 1;
        write_rates(along, first, stretches + 1, x);
        write_rates(across, first, stretches + 1, y);
        if (!along_fpr) std::transform(y, y + stretches + 1, y, [](double fpr) { return 1 - fpr; });
        // A straight stretch's area is its width times its height at the middle.
        vectorise([=] {
            for (std::size_t i = 0; i < stretches; ++i) areas[i] = (x[i + 1] - x[i]) * (y[i] + 0.5 * (y[i + 1] - y[i]));
        });
        // Only the two outer stretches can reach past the limits.
        for (const std::size_t i : {std::size_t{0}, stretches - 1}) {
            const double left = std::max(x[i], low), right = std::min(x[i + 1], high);
            const double middle = ((left - x[i]) + (right - x[i])) / (2 * (x[i + 1] - x[i]));
            areas[i] = (right - left) * (y[i] + middle * (y[i + 1] - y[i]));
        }
        return rescaled(std::min(sum_of(areas, stretches), high - low));
    }

    double rescaled(double raw) const {
        const double width = high - low;
        if (scale == Scale::raw) return raw;
        if (scale == Scale::mean) return raw / width;
        const double diagonal = width * (high + low) / 2;
        const double chance = along_fpr ? diagonal : width - diagonal;
        return (1 + (raw - chance) / (width - chance)) / 2;
    }
};

// `y` where `x` is `at`, on the stretch that ends at the point `after`.
template <class Mass>
double interpolate(Rate<Mass> x, Rate<Mass> y, double at, std::size_t after) {
    after = std::clamp<std::size_t>(after, 1, x.points - 1);
    const double x0 = x[after - 1], x1 = x[after], y0 = y[after - 1], y1 = y[after];
    const double step = x1 > x0 ? std::clamp((at - x0) / (x1 - x0), 0.0, 1.0) : 0.0;
    return step == 1 ? y1 : y0 + step * (y1 - y0);
}

template <class Mass>
double tpr_at(const Curve<Mass>& curve, double fpr) {
    const std::size_t after = curve.fpr.first_over(fpr * (1 + rounding));
    return after == curve.points ? 1.0 : interpolate(curve.fpr, curve.tpr, fpr, after);
}

template <class Mass>
double fpr_at(const Curve<Mass>& curve, double tpr) {
    return interpolate(curve.tpr, curve.fpr, tpr, curve.tpr.first_reaching(tpr * (1 - rounding)));
}

// The FPR where it equals 1 - TPR. The two rates' sum rises all along the curve, and is 1 there.
template <class Mass>
double equal_error_rate(const Curve<Mass>& curve) {
    const auto sum = [&](std::size_t point) { return curve.fpr[point] + curve.tpr[point]; };
    std::size_t before = 0, after = curve.points - 1;
    while (after - before > 1) {
        const std::size_t middle = (before + after) / 2;
        (sum(middle) < 1 ? before : after) = middle;
    }
    const double step = (1 - sum(before)) / (sum(after) - sum(before));
    return step == 1 ? curve.fpr[after] : curve.fpr[before] + step * (curve.fpr[after] - curve.fpr[before]);
}

// The precision where the curve first reaches a recall.
template <class Mass>
double precision_at(Cells<Mass> cells, Workspace<Mass>& workspace, double recall, Prevalence prevalence) {
    const auto shares = prevalence.shares(sum_of(cells.positives, cells.size), sum_of(cells.negatives, cells.size));
    const double right = shares.first * recall, wrong = shares.second * fpr_at(workspace.curve_of(cells), recall);
    return wrong > 0 ? right / (right + wrong) : 1.0;
}

// Writes TP, FP, FN and TN when the first `point` cells are flagged.
template <class Mass>
void write_masses_at(Cells<Mass> cells, std::size_t point, double* matrix) {
    point = std::min(point, cells.size);
    matrix[0] = sum_of(cells.positives, point);
    matrix[1] = sum_of(cells.negatives, point);
    matrix[2] = sum_of(cells.positives + point, cells.size - point);
    matrix[3] = sum_of(cells.negatives + point, cells.size - point);
}

}  // namespace aurocs
