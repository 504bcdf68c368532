// The largest gap between a replicate's curve and the sample's, as in _stats/uncertainty/bands.py.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "replica.hpp"

namespace aurocs {

// The points of a curve on sheared axes, where x is across * FPR + up * TPR and y is up * TPR.
template <class HeightAt>
struct Sheared {
    const double* x;
    HeightAt y;
    std::size_t points;

    // The last point from `point` on that is not past `place`.
    std::size_t last_up_to(double place, std::size_t point) const {
        for (const std::size_t stride : {std::size_t{16}, std::size_t{1}}) {
            while (point + stride < points && x[point + stride] <= place) point += stride;
        }
        return point;
    }

    // The height at `place`, on the stretch that starts at `point`.
    double height(double place, std::size_t point) const {
        const double start = y(point);
        if (point + 1 == points || x[point] == place) return start;
        return (y(point + 1) - start) / (x[point + 1] - x[point]) * (place - x[point]) + start;
    }
};

template <class HeightAt>
Sheared(const double*, HeightAt, std::size_t) -> Sheared<HeightAt>;

// The larger of `largest` and the gaps at the points of `own`, of which every `stride`-th is looked at.
// Both slopes are from 0 to 1, so a gap grows no faster than x, and points too near to beat it are skipped.
template <class Own, class Other>
double widen_gap(const Own& own, const Other& other, double largest, std::size_t stride) {
    const double slack = 1e-9 * own.x[own.points - 1];  // far more than any rounding
    std::size_t beside = 0;
    for (std::size_t point = 0; point < own.points; point += stride) {
        const double place = own.x[point];
        beside = other.last_up_to(place, beside);
        const double gap = std::abs(other.height(place, beside) - own.y(point));
        largest = std::max(largest, gap);
        point = own.last_up_to(place + (largest - gap) - slack, point);
    }
    return largest;
}

struct LargestGap {
    std::vector<double> x, y;  // the sample's curve
    double up, across;

    template <class Mass>
    double operator()(Cells<Mass> cells, Workspace<Mass>& workspace) const {
        const Curve<Mass> curve = workspace.curve_of(cells);
        double* const drawn_x = workspace.scratch(curve.points);
        vectorise([curve, drawn_x, up = up, across = across] {
            const double all_tp = curve.tpr.total(), all_fp = curve.fpr.total();
            for (std::size_t point = 0; point < curve.points; ++point) {
                const double fpr = curve.fpr.flagged[point] / all_fp, tpr = curve.tpr.flagged[point] / all_tp;
                drawn_x[point] = across * fpr + up * tpr;
            }
        });
        const Sheared sample{x.data(), [this](std::size_t point) { return y[point]; }, x.size()};
        const Sheared drawn{drawn_x, [&](std::size_t point) { return up * curve.tpr[point]; }, curve.points};
        // A first look at a few points finds a gap near the largest, which lets the full walks skip most.
        const double glimpsed = widen_gap(sample, drawn, 0, 1 + sample.points / 32);
        return widen_gap(drawn, sample, widen_gap(sample, drawn, glimpsed, 1), 1);
    }
};

}  // namespace aurocs
