// Input checks that read every row once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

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

// A float16, which C++17 has no type for, comes as its bits.
using Half = std::uint16_t;

template <class Value>
bool is_finite(const Value* values, std::size_t size, std::size_t threads) {
    constexpr bool is_half = std::is_same_v<Value, Half>;
    using Bits = std::conditional_t<is_half, Half, KeyOf<Value>>;
    constexpr Bits lowest_exponent = Bits{1} << (is_half ? 10 : std::numeric_limits<Value>::digits - 1);
    constexpr Bits magnitude = std::numeric_limits<Bits>::max() / 2;
    return !any_part(size, threads, [=](std::size_t begin, std::size_t end) {
        Bits carried = 0;
        vectorise([&] {
            Bits seen = 0;
            for (std::size_t i = begin; i < end; ++i) {
                Bits bits;
                std::memcpy(&bits, values + i, sizeof bits);
                // Only an exponent of all ones carries into the sign's place.
                seen |= static_cast<Bits>((bits & magnitude) + lowest_exponent);
            }
            carried = seen;
        });
        return carried > magnitude;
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
