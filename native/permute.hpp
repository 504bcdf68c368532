// Venkatraman and Begg's (1996) distance between two paired curves, once some cases have swapped their two ranks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace aurocs {

// For each rank, the first model's and then the second's.
struct PairedRanks {
    const std::uint8_t* labels;
    const std::uint32_t* cases;
    std::size_t ranks;
};

// `swapped` is by case, and `reversed` by rank: it orders the two holders of a rank where they land in one list.
inline std::uint64_t permuted_distance(PairedRanks paired, const std::uint8_t* swapped, const std::uint8_t* reversed) {
    std::vector<std::int8_t> lists(4 * paired.ranks);
    std::int8_t* const first = lists.data();
    std::int8_t* const second = first + 2 * paired.ranks;
    std::size_t in_first = 0, in_second = 0;
    for (std::size_t place = 0; place < 2 * paired.ranks; ++place) {
        const std::size_t holder = place ^ (reversed[place / 2] != 0);
        const bool goes_first = (swapped[paired.cases[holder]] != 0) == (holder % 2 == 1);
        // Written to both and kept by one, since a branch would be mispredicted half of the time.
        first[in_first] = second[in_second] = paired.labels[holder] != 0;
        in_first += goes_first;
        in_second += !goes_first;
    }
    std::int64_t lead = 0;
    std::uint64_t distance = 0;
    for (std::size_t rank = 0; rank < paired.ranks; ++rank) {
        lead += first[rank] - second[rank];
        distance += static_cast<std::uint64_t>(std::abs(lead));
    }
    return 2 * distance;
}

}  // namespace aurocs
