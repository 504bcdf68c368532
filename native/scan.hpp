// Input checks that read every row once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>

#include "keys.hpp"
#include "threads.hpp"
#include "vectorise.hpp"

namespace aurocs {

// True when scan(begin, end) is true for any part.
template <class Scan>
bool any_part(std::size_t size, std::size_t threads, const Scan& scan) {
    std::vector<char> found(threads);
    for_each_part(size, threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        found[part] = scan(begin, end);
    });
    return std::find(found.begin(), found.end(), 1) != found.end();
}

template <class Value>
bool is_finite(const Value* values, std::size_t size, std::size_t threads) {
    using Bits = KeyOf<Value>;
    constexpr Bits lowest_exponent = Bits{1} << (std::numeric_limits<Value>::digits - 1);
    return !any_part(size, threads, [=](std::size_t begin, std::size_t end) {
        Bits carried = 0;
        vectorise([&] {
            Bits seen = 0;
            for (std::size_t i = begin; i < end; ++i) {
                Bits bits;
                std::memcpy(&bits, values + i, sizeof bits);
                // Only an exponent of all ones carries into the sign's place.
                seen |= (bits & (~Bits{0} >> 1)) + lowest_exponent;
            }
            carried = seen;
        });
        return carried >> (8 * sizeof(Bits) - 1) != 0;
    });
}

// Marks the labels that are 1. Returns false if any label is neither 0 nor 1.
template <class Label>
bool mark_ones(const Label* labels, std::size_t size, std::size_t threads, std::uint8_t* ones) {
    return !any_part(size, threads, [=](std::size_t begin, std::size_t end) {
        Label all_bits = 0;
        vectorise([&] {
            const Label* in = labels;
            std::uint8_t* out = ones;
            Label seen = 0;
            for (std::size_t i = begin, last = end; i < last; ++i) {
                seen |= in[i];
                out[i] = static_cast<std::uint8_t>(in[i]);
            }
            all_bits = seen;
        });
        return (all_bits & ~Label{1}) != 0;
    });
}

}  // namespace aurocs
