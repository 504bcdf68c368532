// Bindings that make the statistics which a replicate can be measured by.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <initializer_list>
#include <string>
#include <vector>

#include "../bootstrap/areas.hpp"
#include "../bootstrap/band.hpp"
#include "../bootstrap/threshold.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

using PrevalenceArgument = std::tuple<double, double, double>;

Prevalence prevalence_of(PrevalenceArgument argument) {
    return {std::get<0>(argument), std::get<1>(argument), std::get<2>(argument)};
}

std::vector<double> copy_of(const In<double>& values) { return {values.data(), values.data() + values.size()}; }

// `names` are those of the enumeration's members, in order.
template <class Enumeration>
Enumeration member_named(const std::string& name, std::initializer_list<const char*> names) {
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end()) throw std::invalid_argument("the kernel does not know " + name);
    return static_cast<Enumeration>(found - names.begin());
}

template <class Measure>
Statistic one_value(Measure measure) {
    return {1, [measure = std::move(measure)](auto cells, auto& workspace, double* value) {
                *value = measure(cells, workspace);
                return true;
            }};
}

Statistic auc_statistic() {
    return one_value([](auto cells, auto&) { return auc(cells); });
}

Statistic ks_statistic() {
    return one_value([](auto cells, auto& workspace) { return ks(cells, workspace); });
}

Statistic average_precision_statistic(PrevalenceArgument argument) {
    return one_value([prevalence = prevalence_of(argument)](auto cells, auto& workspace) {
        return average_precision(cells, workspace, prevalence);
    });
}

Statistic equal_error_statistic() {
    return one_value([](auto cells, auto& workspace) { return equal_error_rate(workspace.curve_of(cells)); });
}

Statistic precision_statistic(double recall, PrevalenceArgument argument) {
    return one_value([recall, prevalence = prevalence_of(argument)](auto cells, auto& workspace) {
        return precision_at(cells, workspace, recall, prevalence);
    });
}

Statistic partial_area_statistic(bool along_fpr, double low, double high, std::string scale) {
    return one_value(
        PartialArea{along_fpr, low, high, member_named<PartialArea::Scale>(scale, {"raw", "mean", "mcclish"})});
}

Statistic rates_statistic(bool reads_tpr, In<double> at) {
    return {at.size(), [reads_tpr, at = copy_of(at)](auto cells, auto& workspace, double* rates) {
                const auto curve = workspace.curve_of(cells);
                for (const double given : at) *rates++ = reads_tpr ? tpr_at(curve, given) : fpr_at(curve, given);
                return true;
            }};
}

Statistic masses_statistic(size_t point) {
    return {4, [point](auto cells, auto&, double* matrix) {
                write_masses_at(cells, point, matrix);
                return true;
            }};
}

Statistic gap_statistic(In<double> x, In<double> y, double up, double across) {
    require(x.size() > 0, "x has length 0");
    require_length("y", y.size(), x.size());
    return one_value(LargestGap{copy_of(x), copy_of(y), up, across});
}

Statistic best_point_statistic(std::string criterion, double cost_fp, double cost_fn,
                               std::vector<std::pair<std::string, double>> limits, PrevalenceArgument prevalence) {
    Goal goal{member_named<Criterion>(criterion, {"youden", "corner", "mcc", "f1", "cost", "tpr", "tnr"}), cost_fp,
              cost_fn, {}, prevalence_of(prevalence)};
    for (const auto& [name, limit] : limits) {
        goal.limits.emplace_back(
            member_named<Constraint>(name, {"max_fpr", "min_tpr", "min_ppv", "min_npv", "max_flag_rate"}), limit);
    }
    return {5, [goal](auto cells, auto& workspace, double* values) {
                return write_best_point(goal, cells, workspace, values);
            }};
}

}  // namespace

void bind_statistics(nb::module_& module) {
    nb::class_<Statistic>(module, "Statistic")
        .def_prop_ro("width", &Statistic::width)
        .def_static("auc", auc_statistic)
        .def_static("ks", ks_statistic)
        .def_static("average_precision", average_precision_statistic)
        .def_static("equal_error_rate", equal_error_statistic)
        .def_static("precision_at", precision_statistic)
        .def_static("partial_area", partial_area_statistic)
        .def_static("rates_at", rates_statistic)
        .def_static("masses_at", masses_statistic)
        .def_static("largest_gap", gap_statistic)
        .def_static("best_point", best_point_statistic);
}

}  // namespace aurocs
