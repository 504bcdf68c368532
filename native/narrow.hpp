// Counting without sorting, for scores of at most 16 bits: each pattern of bits has a counter for each class.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "threads.hpp"
#include "vectorise.hpp"

namespace aurocs {

// Of wider scores only the highest 16 bits may be used, as in a float32 that was made from a bfloat16.
template <class Bits>
constexpr unsigned unused_bits = sizeof(Bits) > 2 ? 8 * sizeof(Bits) - 16 : 0;

template <class Bits>
constexpr std::size_t pattern_slots = std::size_t{2} << (8 * sizeof(Bits) - unused_bits<Bits>);

// Each thread adds to its own `pattern_slots` of `counts`: a pattern's negatives, and then its positives.
// Returns false if any score has a bit that must be unused.
template <class Bits>
bool count_patterns(const Bits* scores, const std::uint8_t* positive, std::size_t size, std::size_t threads,
                    std::uint32_t* counts) {
    constexpr std::uint32_t unused = (std::uint32_t{1} << unused_bits<Bits>) - 1;
    std::atomic<bool> is_narrow{true};
    for_each_part(size, threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        std::uint32_t* const own = counts + part * pattern_slots<Bits>;
        std::uint32_t slots[block_size];
        for (std::size_t first = begin; first < end && is_narrow; first += block_size) {
            const std::size_t count = std::min(block_size, end - first);
            vectorise([&, bits = scores + first, flags = positive + first, count] {
                std::uint32_t seen = 0;
                for (std::size_t i = 0; i < count; ++i) {
                    seen |= bits[i];
                    slots[i] = 2 * (std::uint32_t{bits[i]} >> unused_bits<Bits>) + (flags[i] != 0);
                }
                if (seen & unused) is_narrow = false;
            });
            for (std::size_t i = 0; i < count; ++i) ++own[slots[i]];
        }
    });
    return is_narrow;
}

}  // namespace aurocs
