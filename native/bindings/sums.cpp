// Bindings of the sums over a tally's cells.
#include "../cells.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

template <class Mass>
Cells<Mass> cells_of(const In<Mass>& positives, const In<Mass>& negatives) {
    require_length("negatives", negatives.size(), positives.size());
    return {positives.data(), negatives.data(), positives.size()};
}

std::tuple<std::uint64_t, std::uint64_t> count_pairs_of_cells(In<int64_t> positives, In<int64_t> negatives) {
    return count_cell_pairs(cells_of(positives, negatives));
}

std::tuple<double, double, double> weigh_pairs_of_cells(In<double> positives, In<double> negatives) {
    return weigh_cell_pairs(cells_of(positives, negatives));
}

std::tuple<double, double> weigh_placements_of_cells(In<double> positives, In<double> negatives,
                                                     In<double> positive_squares, In<double> negative_squares,
                                                     double auc) {
    require_length("positive_squares", positive_squares.size(), positives.size());
    const TwoSums sums =
        weigh_placements(cells_of(positives, negatives), cells_of(positive_squares, negative_squares), auc);
    return {sums.first, sums.second};
}

double scatter_of_cells(In<int64_t> own, In<int64_t> other, double centre) {
    require_length("other", other.size(), own.size());
    return scatter(own.data(), other.data(), own.size(), centre);
}

std::tuple<double, double> gap_range_of_cells(In<int64_t> positives, In<int64_t> negatives, double all_positives,
                                              double all_negatives) {
    return gap_range(cells_of(positives, negatives), all_positives, all_negatives);
}

template <class Mass>
double sum_precisions_of_cells(In<Mass> positives, In<Mass> negatives, double positive_scale, double negative_scale,
                               int64_t tp_before, int64_t fp_before) {
    return sum_precisions(cells_of(positives, negatives), positive_scale, negative_scale, static_cast<Mass>(tp_before),
                          static_cast<Mass>(fp_before));
}

template <class Mass>
void sum_products_by_range(In<Mass> masses, In<double> values, In<int64_t> starts, Out<double> sums) {
    require_length("values", values.size(), masses.size());
    require_length("sums", sums.size(), starts.size());
    require_indices("starts", starts.data(), starts.size(), masses.size() + 1);
    for (size_t range = 0; range < starts.size(); ++range) {
        const auto first = static_cast<size_t>(starts(range));
        const size_t end = range + 1 < starts.size() ? static_cast<size_t>(starts(range + 1)) : masses.size();
        sums(range) = first < end ? sum_products(masses.data() + first, values.data() + first, end - first) : 0;
    }
}

}  // namespace

void bind_sums(nb::module_& module) {
    bind(module, "count_cell_pairs", count_pairs_of_cells);
    bind(module, "weigh_cell_pairs", weigh_pairs_of_cells);
    bind(module, "weigh_placements", weigh_placements_of_cells);
    bind(module, "scatter", scatter_of_cells);
    bind(module, "gap_range", gap_range_of_cells);
    bind(module, "sum_precisions", sum_precisions_of_cells<int64_t>);
    bind(module, "sum_precisions", sum_precisions_of_cells<double>);
    bind(module, "sum_products", sum_products_by_range<int64_t>);
    bind(module, "sum_products", sum_products_by_range<double>);
}

}  // namespace aurocs
