// One replicate's tally, as the statistics see it.
//
// Each statistic repeats the arithmetic of its Python namesake step by step, so both round alike.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>
#include <vector>

#include "../cells.hpp"

namespace aurocs {

// What counts as equal, for rates that rounding may have moved: ROUNDING in Python.
constexpr double rounding = 1e-12;

// The masses of a sample without weights. With weights they are doubles.
using Count = std::uint32_t;

// The share of one class that each operating point flags.
template <class Mass>
struct Rate {
    const Mass* flagged;
    std::size_t points;

    double total() const { return flagged[points - 1]; }
    double operator[](std::size_t point) const { return flagged[point] / total(); }

    // The first point whose rate is over `rate`, or `points`.
    std::size_t first_over(double rate) const {
        return first_not([=, all = total()](Mass mass) { return mass / all <= rate; });
    }

    std::size_t first_reaching(double rate) const {
        return first_not([=, all = total()](Mass mass) { return mass / all < rate; });
    }

private:
    template <class IsShort>
    std::size_t first_not(IsShort is_short) const {
        return static_cast<std::size_t>(std::partition_point(flagged, flagged + points, is_short) - flagged);
    }
};

template <class Mass>
struct Curve {
    Rate<Mass> fpr, tpr;
    std::size_t points;
};

// Memory that a thread's replicates use one after another.
template <class Mass>
class Workspace {
public:
    // The curve holds until the next one is made.
    Curve<Mass> curve_of(Cells<Mass> cells) {
        const std::size_t points = cells.size + 1;
        flagged_.resize(std::max(flagged_.size(), 2 * points));
        Mass* const tp_at = flagged_.data();
        Mass* const fp_at = tp_at + points;
        Mass tp = 0, fp = 0;
        tp_at[0] = fp_at[0] = 0;
        for (std::size_t cell = 0; cell < cells.size; ++cell) {
            tp += cells.positives[cell];
            fp += cells.negatives[cell];
            tp_at[cell + 1] = tp;
            fp_at[cell + 1] = fp;
        }
        return {{fp_at, points}, {tp_at, points}, points};
    }

    double* scratch(std::size_t size) {
        scratch_.resize(std::max(scratch_.size(), size));
        return scratch_.data();
    }

private:
    std::vector<Mass> flagged_;
    std::vector<double> scratch_;
};

inline double sum_of(const Count* counts, std::size_t size) {
    Count total = 0;
    for (std::size_t i = 0; i < size; ++i) total += counts[i];
    return total;
}

// How a tally's prevalence follows from its classes' totals.
struct Prevalence {
    double fixed;  // NaN unless the user set one
    double positive_unit, negative_unit;

    bool is_fixed() const { return !std::isnan(fixed); }

    // The prevalence and its complement.
    std::pair<double, double> shares(double positives, double negatives) const {
        if (is_fixed()) return {fixed, 1 - fixed};
        const double unit = std::max(positive_unit, negative_unit);
        positives *= positive_unit / unit;
        negatives *= negative_unit / unit;
        return {positives / (positives + negatives), negatives / (positives + negatives)};
    }
};

// Any of the statistics, for either kind of mass.
class Statistic {
public:
    // measure(cells, workspace, values) writes `width` values, or returns false to leave the replicate to Python.
    template <class Measure>
    Statistic(std::size_t width, Measure measure) : width_(width) {
        const auto shared = std::make_shared<const Measure>(std::move(measure));  // it may hold a whole curve
        const auto call = [shared](auto cells, auto& workspace, double* values) {
            return (*shared)(cells, workspace, values);
        };
        counted_ = call;
        weighted_ = call;
    }

    std::size_t width() const { return width_; }

    // A replicate that lacks a class is always left to Python.
    template <class Mass>
    bool measure(Cells<Mass> cells, Workspace<Mass>& workspace, double* values) const {
        const auto has_mass = [&](const Mass* masses) {
            return std::any_of(masses, masses + cells.size, [](Mass mass) { return mass > 0; });
        };
        if (!has_mass(cells.positives) || !has_mass(cells.negatives)) return false;
        if constexpr (std::is_same_v<Mass, Count>) {
            return counted_(cells, workspace, values);
        } else {
            return weighted_(cells, workspace, values);
        }
    }

private:
    std::size_t width_;
    std::function<bool(Cells<Count>, Workspace<Count>&, double*)> counted_;
    std::function<bool(Cells<double>, Workspace<double>&, double*)> weighted_;
};

}  // namespace aurocs
