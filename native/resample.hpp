// Drawing rows with replacement from a counter-based generator.
#pragma once

#include <cstddef>
#include <cstdint>

namespace aurocs {

// SplitMix64 (Steele, Lea and Flood 2014): word `counter` of the stream that `key` names.
inline std::uint64_t random_word(std::uint64_t key, std::uint64_t counter) {
    std::uint64_t word = key + counter * 0x9E3779B97F4A7C15ull;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ull;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBull;
    return word ^ (word >> 31);
}

// Draws `rows` of the rows and adds one to the slot of each. Each half of a word is one draw.
inline void draw_rows(const std::uint32_t* slot_of_row, std::uint64_t rows, std::uint64_t key,
                      std::int64_t* hits) {
    const auto draw = [=](std::uint64_t half) { ++hits[slot_of_row[half * rows >> 32]]; };
    for (std::uint64_t counter = 0; counter < rows / 2; ++counter) {
        const std::uint64_t word = random_word(key, counter);
        draw(word >> 32);
        draw(word & 0xFFFFFFFFu);
    }
    if (rows % 2) draw(random_word(key, rows / 2) >> 32);
}

}  // namespace aurocs
