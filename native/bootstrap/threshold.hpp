// A replicate's best operating point, as in _stats/decisions/best_threshold.py.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "areas.hpp"
#include "replica.hpp"

namespace aurocs {

enum class Criterion { youden, corner, mcc, f1, cost, tpr, tnr };
enum class Constraint { max_fpr, min_tpr, min_ppv, min_npv, max_flag_rate };

struct Goal {
    Criterion criterion;
    double cost_fp, cost_fn;
    std::vector<std::pair<Constraint, double>> limits;
    Prevalence prevalence;
};

// Scores points given as flagged masses. Every merit rises with TP and falls with FP.
class Judge {
public:
    Judge(const Goal& goal, double positives, double negatives)
        : goal_(goal), positives_(positives), negatives_(negatives) {
        std::tie(prevalence_, rest_) = goal.prevalence.shares(positives, negatives);
    }

    double merit(double tp, double fp) const {
        const double tpr = tp / positives_, fpr = fp / negatives_;
        switch (goal_.criterion) {
            case Criterion::youden:
                return tpr - fpr;
            case Criterion::corner:
                return -std::hypot(1 - tpr, fpr);
            case Criterion::cost: {
                const double miss = goal_.cost_fn * prevalence_, alarm = goal_.cost_fp * rest_;
                return -(miss * (1 - tpr) + alarm * fpr) / (miss + alarm);
            }
            case Criterion::tpr:
                return tpr;
            case Criterion::tnr:
                return -fpr;
            case Criterion::f1:
                return matrix(tp, fp).f1();
            default:
                return matrix(tp, fp).mcc();
        }
    }

    bool meets(double tp, double fp) const {
        return std::all_of(goal_.limits.begin(), goal_.limits.end(),
                           [&](const auto& limit) { return room(limit, tp, tp, fp) >= -rounding; });
    }

    // Whether no point with a TP in this range, and at least this FP, meets the constraints.
    bool rules_out(double least_tp, double most_tp, double fp) const {
        return std::any_of(goal_.limits.begin(), goal_.limits.end(),
                           [&](const auto& limit) { return room(limit, least_tp, most_tp, fp) < -2 * rounding; });
    }

private:
    struct Matrix {
        double tp, fp, fn, tn;

        static double share(double part, double rest) { return part / (part + rest); }

        double f1() const { return tp / (tp + fp / 2 + fn / 2); }

        double mcc() const {
            const double by_class = share(tp, fn) * share(tn, fp) - share(fp, tn) * share(fn, tp);
            const double by_flag = share(tp, fp) * share(tn, fn) - share(fp, tp) * share(fn, tn);
            return std::copysign(std::sqrt(std::abs(by_class * by_flag)), by_class);
        }
    };

    Matrix matrix(double tp, double fp) const {
        const double a = prevalence_ / positives_, b = rest_ / negatives_;
        return {a * tp, b * fp, a * std::max(positives_ - tp, 0.0), b * std::max(negatives_ - fp, 0.0)};
    }

    // How far inside its limit a rate can be, at best. NaN where the rate is undefined.
    double room(const std::pair<Constraint, double>& limit, double least_tp, double most_tp, double fp) const {
        const Matrix least = matrix(least_tp, fp), most = matrix(most_tp, fp);
        switch (limit.first) {
            case Constraint::max_fpr:
                return limit.second - Matrix::share(least.fp, least.tn);
            case Constraint::max_flag_rate:
                return limit.second - Matrix::share(least.tp + least.fp, least.fn + least.tn);
            case Constraint::min_tpr:
                return Matrix::share(most.tp, most.fn) - limit.second;
            case Constraint::min_ppv:
                return Matrix::share(most.tp, most.fp) - limit.second;
            default:
                return Matrix::share(most.tn, most.fn) - limit.second;
        }
    }

    const Goal& goal_;
    double positives_, negatives_, prevalence_, rest_;
};

// Finds the points within `rounding` of the best merit, by halving the curve and dropping each stretch
// whose best corner is already beaten.
template <class Mass>
class BestPoints {
public:
    BestPoints(const Goal& goal, const Curve<Mass>& curve)
        : judge_(goal, curve.tpr.total(), curve.fpr.total()), tp_(curve.tpr.flagged), fp_(curve.fpr.flagged) {
        const std::size_t last = curve.points - 1;
        consider(0);
        consider(last);
        search(0, last, promise(0, last));
    }

    // The one that flags fewest comes first.
    std::vector<std::size_t> points() const {
        std::vector<std::size_t> best;
        for (const auto& [point, merit] : leaders_) {
            if (merit >= reached_ - rounding) best.push_back(point);
        }
        std::sort(best.begin(), best.end());
        return best;
    }

private:
    void consider(std::size_t point) {
        const double merit = judge_.merit(tp_[point], fp_[point]);
        if (merit >= reached_ - rounding && judge_.meets(tp_[point], fp_[point])) {
            reached_ = std::max(reached_, merit);
            leaders_.emplace_back(point, merit);
        }
    }

    double promise(std::size_t first, std::size_t last) const { return judge_.merit(tp_[last], fp_[first]); }

    // Searches the points strictly between `first` and `last`.
    void search(std::size_t first, std::size_t last, double promised) {
        if (promised < reached_ - 2 * rounding || judge_.rules_out(tp_[first], tp_[last], fp_[first])) return;
        if (last - first <= 8) {
            for (std::size_t point = first + 1; point < last; ++point) consider(point);
            return;
        }
        const std::size_t middle = first + (last - first) / 2;
        consider(middle);
        const double left = promise(first, middle), right = promise(middle, last);
        if (left >= right) {
            search(first, middle, left);
            search(middle, last, right);
        } else {
            search(middle, last, right);
            search(first, middle, left);
        }
    }

    Judge judge_;
    const Mass *tp_, *fp_;
    double reached_ = -std::numeric_limits<double>::infinity();
    std::vector<std::pair<std::size_t, double>> leaders_;
};

// Writes the best point and its TP, FP, FN and TN, or NaNs if no point will do.
// Returns false for a near tie that only Python's long integers can settle.
template <class Mass>
bool write_best_point(const Goal& goal, Cells<Mass> cells, Workspace<Mass>& workspace, double* values) {
    const Curve<Mass> curve = workspace.curve_of(cells);
    const std::vector<std::size_t> tied = BestPoints<Mass>(goal, curve).points();
    if (tied.empty()) {
        std::fill_n(values, 5, std::numeric_limits<double>::quiet_NaN());
        return true;
    }
    const Mass *tp = curve.tpr.flagged, *fp = curve.fpr.flagged;
    const auto first_with_most = [&](const auto& value) {
        return *std::max_element(tied.begin(), tied.end(),
                                 [&](std::size_t one, std::size_t other) { return value(one) < value(other); });
    };
    std::size_t best = tied.front();
    if (goal.criterion == Criterion::tnr) best = first_with_most([&](std::size_t point) { return tp[point]; });
    if constexpr (std::is_same_v<Mass, Count>) {
        const bool needs_prevalence = goal.criterion == Criterion::f1 || goal.criterion == Criterion::mcc;
        if (goal.criterion == Criterion::youden) {
            const std::uint64_t positives = tp[cells.size], negatives = fp[cells.size];
            best = first_with_most(
                [&](std::size_t point) { return tp[point] * negatives + (negatives - fp[point]) * positives; });
        } else if (goal.criterion == Criterion::corner || (needs_prevalence && !goal.prevalence.is_fixed())) {
            if (tp[tied.front()] != tp[tied.back()] || fp[tied.front()] != fp[tied.back()]) return false;
        }
    }
    values[0] = static_cast<double>(best);
    write_masses_at(cells, best, values + 1);
    return true;
}

}  // namespace aurocs
