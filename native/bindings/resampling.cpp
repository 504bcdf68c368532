// Bindings of the bootstrap.
#include "../resample.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

void draw_rows_into(In<std::uint32_t> slot_of_row, std::uint64_t key, Out<int64_t> hits) {
    require_countable(slot_of_row.size());
    require_indices("slot_of_row", slot_of_row.data(), slot_of_row.size(), hits.size());
    draw_rows(slot_of_row.data(), slot_of_row.size(), key, hits.data());
}

}  // namespace

void bind_resampling(nb::module_& module) { bind(module, "draw_rows", draw_rows_into); }

}  // namespace aurocs
