// What all bindings share: the array types, the checks of their arguments, and how a function is bound.
//
// Python allocates every output. A binding checks each length and index that its loops rely on, so a
// wrong call raises ValueError and never reads or writes outside an array.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

#include "../keys.hpp"
#include "../vectorise.hpp"

namespace aurocs {

namespace nb = nanobind;
using std::int64_t;
using std::size_t;

template <class T>
using Out = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <class T>
using In = Out<const T>;
using Flags = In<std::uint8_t>;
using Row = std::uint32_t;

inline void require(bool holds, const char* problem) {
    if (!holds) throw std::invalid_argument(problem);
}

inline void require_length(const char* name, size_t length, size_t wanted) {
    if (length == wanted) return;
    throw std::invalid_argument(std::string(name) + " has length " + std::to_string(length) + ", not " +
                                std::to_string(wanted));
}

// The data of an array that may be None, which gives null.
template <class Array>
auto data_or_null(const char* name, const std::optional<Array>& array, size_t wanted) {
    if (array) require_length(name, array->size(), wanted);
    return array ? array->data() : nullptr;
}

template <class Score>
KeyReader<KeyOf<Score>> keys_of(const In<Score>& scores, bool descending) {
    return {scores.data(), scores.size(), descending};
}

// Rows, and places among them, are held in 32 bits.
inline void require_countable(size_t rows) {
    require(rows <= std::numeric_limits<Row>::max(), "there are 2^32 rows or more");
}

inline void require_threads(size_t threads) {
    require(threads > 0 && threads <= 1u << 16, "threads is 0, or too many");
}

// Each index must be from 0 to `limit` - 1.
template <class Index>
void require_indices(const char* name, const Index* indices, size_t count, size_t limit) {
    using Unsigned = std::make_unsigned_t<Index>;  // which makes a negative index a huge one
    Unsigned largest = 0;
    vectorise([&] {
        Unsigned most = 0;
        for (size_t i = 0; i < count; ++i) {
            const auto index = static_cast<Unsigned>(indices[i]);
            most = index > most ? index : most;
        }
        largest = most;
    });
    if (count == 0 || largest < limit) return;
    throw std::invalid_argument(std::string(name) + " has an index that is not under " + std::to_string(limit));
}

template <size_t>
nb::arg unnamed_argument() { return nb::arg(); }

template <class Function, size_t... index>
void bind_exact(nb::module_& module, const char* name, Function function, std::index_sequence<index...>) {
    module.def(name, function, unnamed_argument<index>().noconvert()..., nb::call_guard<nb::gil_scoped_release>());
}

// Binds without the GIL and without implicit casts, which could round a score or copy an output.
template <class Result, class... Args>
void bind(nb::module_& module, const char* name, Result (*function)(Args...)) {
    bind_exact(module, name, function, std::index_sequence_for<Args...>{});
}

// Calls use(Score{}) for each type that Python widens scores to. Overloads are tried in this order.
template <class Use>
void for_each_score_type(const Use& use) {
    use(double{});
    use(float{});
    use(std::int64_t{});
    use(std::int32_t{});
    use(std::uint64_t{});
}

template <class Use>
void for_each_key_type(const Use& use) {
    use(std::uint64_t{});
    use(std::uint32_t{});
}

}  // namespace aurocs
