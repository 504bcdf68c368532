// Bindings that draw replicates and measure them.
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

#include "../bootstrap/draw.hpp"
#include "../bootstrap/replica.hpp"
#include "../permute.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

using Indices = In<std::uint32_t>;
using UrnArgument = std::tuple<std::optional<Indices>, size_t, In<std::uint64_t>>;  // unit_of_case, units, keys
using ModelArgument = std::tuple<Indices, size_t>;                                  // slot_of_row, cells

Urn checked_urn(const std::optional<Indices>& unit_of_case, size_t units) {
    require_countable(units);
    if (!unit_of_case) return {nullptr, static_cast<std::uint32_t>(units), units};
    require_countable(unit_of_case->size());
    require_indices("unit_of_case", unit_of_case->data(), unit_of_case->size(), units);
    return {unit_of_case->data(), static_cast<std::uint32_t>(unit_of_case->size()), units};
}

void draw_rows(Indices unit_of_case, std::uint64_t key, Out<int64_t> hits) {
    checked_urn(unit_of_case, hits.size()).draw(key, hits.data());
}

// Urns whose units lie end to end, each with a key for each replicate.
class Urns {
public:
    Urns(const std::vector<UrnArgument>& arguments, size_t replicates) {
        for (const auto& [unit_of_case, units, keys] : arguments) {
            require_length("keys", keys.size(), replicates);
            urns_.push_back({checked_urn(unit_of_case, units), keys.data()});
            hits_.resize(hits_.size() + units);
        }
    }

    size_t units() const { return hits_.size(); }

    const Count* draw(size_t replicate) {
        Count* hits = hits_.data();
        for (const auto& [urn, keys] : urns_) {
            urn.draw(keys[replicate], hits);
            hits += urn.units;
        }
        return hits_.data();
    }

private:
    std::vector<std::pair<Urn, const std::uint64_t*>> urns_;
    std::vector<Count> hits_;
};

// The positives' masses come first, and then the negatives'.
template <class Mass>
Cells<Mass> halves_of(const Mass* masses, size_t slots) {
    require(slots % 2 == 0, "the masses of the two classes differ in length");
    return {masses, masses + slots / 2, slots / 2};
}

template <class Mass>
bool measure_masses(const Statistic& statistic, In<Mass> masses, Out<double> values) {
    require_length("values", values.size(), statistic.width());
    Workspace<Mass> workspace;
    return statistic.measure(halves_of(masses.data(), masses.size()), workspace, values.data());
}

// The units are the slots of one tally, so their hits are its masses.
void measure_cell_draws(const Statistic& statistic, const std::vector<UrnArgument>& arguments, Out<double> values,
                        Out<bool> settled) {
    Urns urns(arguments, settled.size());
    require_length("values", values.size(), settled.size() * statistic.width());
    Workspace<Count> workspace;
    for (size_t replicate = 0; replicate < settled.size(); ++replicate) {
        const Cells<Count> cells = halves_of(urns.draw(replicate), urns.units());
        settled(replicate) = statistic.measure(cells, workspace, values.data() + replicate * statistic.width());
    }
}

// The units are rows or clusters, and all models share each draw of them.
template <class Mass>
void measure_row_draws(const Statistic& statistic, const std::vector<UrnArgument>& arguments,
                       const std::optional<Indices>& unit_of_row, In<Mass> mass_of_row,
                       const std::vector<ModelArgument>& models, Out<double> values, Out<bool> settled) {
    Urns urns(arguments, settled.size());
    const DrawnRows<Mass> rows{unit_of_row ? unit_of_row->data() : nullptr, mass_of_row.data(), mass_of_row.size()};
    require_length("mass_of_row", rows.size, unit_of_row ? unit_of_row->size() : urns.units());
    if (unit_of_row) require_indices("unit_of_row", rows.unit_of_row, rows.size, urns.units());
    for (const auto& [slot_of_row, cells] : models) {
        require_countable(cells);
        require_length("slot_of_row", slot_of_row.size(), rows.size);
        require_indices("slot_of_row", slot_of_row.data(), rows.size, 2 * cells);
    }
    require_length("values", values.size(), settled.size() * models.size() * statistic.width());

    Workspace<Mass> workspace;
    std::vector<Mass> masses;
    double* next_values = values.data();
    for (size_t replicate = 0; replicate < settled.size(); ++replicate) {
        const Count* const hits = urns.draw(replicate);
        settled(replicate) = true;
        for (const auto& [slot_of_row, cells] : models) {
            masses.clear();
            masses.resize(2 * cells);
            rows.add_up(hits, slot_of_row.data(), masses.data());
            if (!statistic.measure(halves_of(masses.data(), masses.size()), workspace, next_values)) {
                settled(replicate) = false;
            }
            next_values += statistic.width();
        }
    }
}

std::uint64_t permuted_distance_of(Flags labels, Indices cases, Flags swapped, Flags reversed) {
    const size_t ranks = swapped.size();
    require_length("labels", labels.size(), 2 * ranks);
    require_length("cases", cases.size(), 2 * ranks);
    require_length("reversed", reversed.size(), ranks);
    require_indices("cases", cases.data(), cases.size(), ranks);
    return permuted_distance({labels.data(), cases.data(), ranks}, swapped.data(), reversed.data());
}

}  // namespace

void bind_resampling(nb::module_& module) {
    bind(module, "draw_rows", draw_rows);
    bind(module, "permuted_distance", permuted_distance_of);
    bind(module, "measure_masses", measure_masses<Count>);
    bind(module, "measure_masses", measure_masses<double>);
    bind(module, "measure_cell_draws", measure_cell_draws);
    bind(module, "measure_row_draws", measure_row_draws<Count>);
    bind(module, "measure_row_draws", measure_row_draws<double>);
}

}  // namespace aurocs
