// Input checks that read every row once.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "threads.hpp"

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
bool has_nan(const Value* values, std::size_t size, std::size_t threads) {
    return any_part(size, threads, [=](std::size_t begin, std::size_t end) {
        Value found = 0;  // as wide as the values, so that the loop vectorises
        for (std::size_t i = begin; i < end; ++i) found = values[i] != values[i] ? 1 : found;
        return found != 0;
    });
}

// Marks the labels that are 1. Returns false if any label is neither 0 nor 1.
template <class Label>
bool mark_ones(const Label* labels, std::size_t size, std::size_t threads, std::uint8_t* ones) {
    return !any_part(size, threads, [=](std::size_t begin, std::size_t end) {
        const Label* in = labels;
        std::uint8_t* out = ones;
        Label seen = 0;
        for (std::size_t i = begin; i < end; ++i) {
            seen |= in[i];
            out[i] = static_cast<std::uint8_t>(in[i]);
        }
        return (seen & ~Label{1}) != 0;
    });
}

}  // namespace aurocs
