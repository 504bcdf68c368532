// Drawing a replicate's masses, with replacement, from a counter-based generator.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "../vectorise.hpp"

namespace aurocs {

// SplitMix64 (Steele, Lea and Flood 2014): word `counter` of the stream that `key` names.
inline std::uint64_t random_word(std::uint64_t key, std::uint64_t counter) {
    std::uint64_t word = key + counter * 0x9E3779B97F4A7C15ull;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9ull;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBull;
    return word ^ (word >> 31);
}

// Calls hit(case) for as many draws as there are cases. Each half of a word is one draw.
template <class Hit>
void draw_cases(std::uint32_t cases, std::uint64_t key, Hit hit) {
    const auto pick = [cases](std::uint64_t half) { return static_cast<std::uint32_t>(half * cases >> 32); };
    const std::size_t words = cases / 2;
    std::uint32_t by_high_half[block_size], by_low_half[block_size];
    for (std::size_t first = 0; first < words; first += block_size) {
        const std::size_t count = std::min(block_size, words - first);
        // Whole vectors are quicker than a remainder, so a few words more are made than are used.
        const std::size_t padded = (count + 15) / 16 * 16;
        vectorise([&, pick, key, first, padded] {
            for (std::size_t i = 0; i < padded; ++i) {
                const std::uint64_t word = random_word(key, first + i);
                by_high_half[i] = pick(word >> 32);
                by_low_half[i] = pick(word & 0xFFFFFFFFu);
            }
        });
        for (std::size_t i = 0; i < count; ++i) {
            hit(by_high_half[i]);
            hit(by_low_half[i]);
        }
    }
    if (cases % 2) hit(pick(random_word(key, words) >> 32));
}

// Cases that are drawn from, each of which belongs to a unit: a cell, a row or a cluster.
struct Urn {
    static constexpr std::uint32_t most_in_cache = 1 << 17;

    const std::uint32_t* unit_of_case;  // null where each unit has one case
    std::uint32_t cases;
    std::size_t units;

    // Sets how often each unit is drawn.
    template <class Count>
    void draw(std::uint64_t key, Count* hits) const {
        std::fill_n(hits, units, Count{0});
        if (cases > most_in_cache) {
            // A byte for each case keeps more of them in the cache. The odds of 256 hits on one are under 1e-490.
            std::vector<std::uint8_t> by_case(cases);
            draw_cases(cases, key, [counts = by_case.data()](std::uint32_t drawn) { ++counts[drawn]; });
            for (std::size_t i = 0; i < by_case.size(); ++i) hits[unit_of_case ? unit_of_case[i] : i] += by_case[i];
        } else if (unit_of_case) {
            draw_cases(cases, key, [hits, unit_of = unit_of_case](std::uint32_t drawn) { ++hits[unit_of[drawn]]; });
        } else {
            draw_cases(cases, key, [hits](std::uint32_t drawn) { ++hits[drawn]; });
        }
    }
};

// The rows through which the units' hits reach a model's cells.
template <class Mass>
struct DrawnRows {
    const std::uint32_t* unit_of_row;  // null where the rows are the units
    const Mass* mass_of_row;
    std::size_t size;

    // Adds each row to its slot, as often as its unit was hit.
    void add_up(const std::uint32_t* hits, const std::uint32_t* slot_of_row, Mass* masses) const {
        const DrawnRows rows = *this;
        if (rows.unit_of_row) {
            for (std::size_t row = 0; row < rows.size; ++row) {
                masses[slot_of_row[row]] += hits[rows.unit_of_row[row]] * rows.mass_of_row[row];
            }
        } else {
            for (std::size_t row = 0; row < rows.size; ++row) {
                masses[slot_of_row[row]] += hits[row] * rows.mass_of_row[row];
            }
        }
    }
};

}  // namespace aurocs
