// Bindings of the sums along a sequence of rows.
#include "../earlier.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

void weigh_earlier_rows(Flags opens, In<int64_t> ranks, size_t rank_count, In<double> weights, bool backwards,
                        Out<double> scratch, Out<double> ahead, Out<double> level) {
    static_assert(sizeof(BandedRow) == 2 * sizeof(double));
    const size_t rows = opens.size();
    require_countable(rows);
    require(rank_count <= rows, "there are more ranks than rows");
    require_length("ranks", ranks.size(), rows);
    require_length("weights", weights.size(), rows);
    require_length("scratch", scratch.size(), 2 * rows);
    require_length("ahead", ahead.size(), rows);
    require_length("level", level.size(), rows);
    require_indices("ranks", ranks.data(), rows, rank_count);
    weigh_earlier({opens.data(), ranks.data(), weights.data(), rows, rank_count, backwards},
                  reinterpret_cast<BandedRow*>(scratch.data()), ahead.data(), level.data());
}

}  // namespace

void bind_sequences(nb::module_& module) { bind(module, "weigh_earlier", weigh_earlier_rows); }

}  // namespace aurocs
