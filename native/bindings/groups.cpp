// Bindings of the AUCs within and across groups.
#include "../groups.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

// The rows are those of one run of groups from `first_group`, as dealt, with the negatives first.
template <class Key>
void fill_group_aucs(In<Key> keys, In<Row> groups, std::optional<In<double>> masses, size_t negatives,
                     size_t first_group, Out<double> positive_totals, Out<double> negative_totals, Out<double> aucs) {
    const size_t count = aucs.size();
    require_countable(keys.size());
    require_length("groups", groups.size(), keys.size());
    require_length("positive_totals", positive_totals.size(), count);
    require_length("negative_totals", negative_totals.size(), count);
    require(negatives <= keys.size(), "negatives is past the end of keys");
    const double* const mass_of = data_or_null("masses", masses, keys.size());
    const auto by_group = [&](size_t first, size_t size) {
        const auto group_of = [=, group = groups.data() + first](size_t row) {
            const size_t own = group[row] - first_group;
            require(own < count, "groups has an index outside this run");
            return own;
        };
        return ByGroup<Key>(keys.data() + first, mass_of ? mass_of + first : nullptr, size, count, group_of);
    };
    ByGroup<Key> negative_rows = by_group(0, negatives), positive_rows = by_group(negatives, keys.size() - negatives);
    for (size_t group = 0; group < count; ++group) {
        positive_totals(group) = positive_rows[group].total();
        negative_totals(group) = negative_rows[group].total();
        aucs(group) = auc_within(positive_rows[group], negative_rows[group]);
    }
}

void add_cross_aucs_to(Flags opens, In<int64_t> groups, In<double> positives, In<double> negatives,
                       size_t group_count, size_t first_group, Out<double> rows) {
    const size_t size = opens.size();
    require_length("groups", groups.size(), size);
    require_length("positives", positives.size(), size);
    require_length("negatives", negatives.size(), size);
    require_indices("groups", groups.data(), size, group_count);
    require(group_count > 0 && rows.size() % group_count == 0, "the length of rows is no multiple of the groups");
    add_cross_aucs({opens.data(), groups.data(), positives.data(), negatives.data(), size}, group_count, first_group,
                   rows.size() / group_count, rows.data());
}

}  // namespace

void bind_groups(nb::module_& module) {
    for_each_key_type([&](auto key) { bind(module, "fill_group_aucs", fill_group_aucs<decltype(key)>); });
    bind(module, "add_cross_aucs", add_cross_aucs_to);
}

}  // namespace aurocs
