// The extension module. Each file in bindings/ adds the functions of one topic, which _native.pyi lists.
#include <nanobind/nanobind.h>

namespace aurocs {

void bind_groups(nanobind::module_& module);
void bind_pairs(nanobind::module_& module);
void bind_resampling(nanobind::module_& module);
void bind_scans(nanobind::module_& module);
void bind_sequences(nanobind::module_& module);
void bind_splitting(nanobind::module_& module);
void bind_statistics(nanobind::module_& module);
void bind_sums(nanobind::module_& module);
void bind_tallies(nanobind::module_& module);

}  // namespace aurocs

NB_MODULE(_native, module) {
    aurocs::bind_groups(module);
    aurocs::bind_pairs(module);
    aurocs::bind_resampling(module);
    aurocs::bind_scans(module);
    aurocs::bind_sequences(module);
    aurocs::bind_splitting(module);
    aurocs::bind_statistics(module);
    aurocs::bind_sums(module);
    aurocs::bind_tallies(module);
}
