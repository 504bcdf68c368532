// Bindings of the input checks.
#include "../scan.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

template <class Value>
bool is_finite_in(In<Value> values, size_t threads) {
    require_threads(threads);
    return is_finite(values.data(), values.size(), threads);
}

template <class Label>
bool mark_ones_in(In<Label> labels, size_t threads, Out<std::uint8_t> ones) {
    require_threads(threads);
    require_length("ones", ones.size(), labels.size());
    return mark_ones(labels.data(), labels.size(), threads, ones.data());
}

}  // namespace

void bind_scans(nb::module_& module) {
    bind(module, "is_finite", is_finite_in<double>);
    bind(module, "is_finite", is_finite_in<float>);
    bind(module, "is_finite", is_finite_in<Half>);
    bind(module, "mark_ones", mark_ones_in<int64_t>);
    bind(module, "mark_ones", mark_ones_in<std::int32_t>);
}

}  // namespace aurocs
