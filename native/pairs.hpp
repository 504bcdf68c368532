// Counting the pairs of a positive and a negative by their order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>
#include <tuple>

#include "keys.hpp"
#include "sort.hpp"
#include "vectorise.hpp"

namespace aurocs {

// The mass of every row, where rows have no weights.
struct UnitMass {
    std::uint64_t operator()(std::size_t) const { return 1; }
};

// One class's sorted keys, with bins that take a search straight to the few keys that it must compare.
template <class Key, class Mass>
class SortedClass {
public:
    template <class MassOf>
    SortedClass(const Key* sorted, std::size_t size, std::size_t searches, MassOf mass_of)
        : keys_(new Key[size + window + 1]), below_(new Mass[size + window + 2]) {
        Mass sum = 0;
        std::size_t distinct = 0;
        below_[0] = 0;
        for (std::size_t i = 0; i < size; ++i) {
            keys_[distinct] = sorted[i];
            below_[distinct + 1] = sum += mass_of(i);
            distinct += i + 1 == size || sorted[i + 1] != sorted[i];
        }
        total_ = sum;
        // Massless padding lets a search read a whole window without a bounds check.
        std::fill_n(&keys_[distinct], window + 1, std::numeric_limits<Key>::max());
        std::fill_n(&below_[distinct + 1], window + 1, sum);

        // Spare bins cost time to build, and save it on each search that lands in an empty one.
        bins_ = {keys_[0], keys_[distinct ? distinct - 1 : 0], 1 + std::min(64 * distinct, 3 * distinct + searches)};
        const Bins<Key> bins = bins_;
        starts_.reset(new std::uint32_t[bins.size() + 1]());
        for (std::size_t i = 0; i < distinct; ++i) ++starts_[bins(keys_[i]) + 1];
        std::uint32_t start = 0;
        for (std::size_t bin = 1; bin <= bins.size(); ++bin) starts_[bin] = start += starts_[bin];
    }

    // For each block of other keys, calls use(first, count, twice_below) with twice the mass under each
    // key, where a tie is half under.
    template <class Use>
    void place(const Key* other, std::size_t size, const Use& use) const {
        const std::uint32_t* const starts = starts_.get();
        const Mass* const below = below_.get();
        std::uint32_t bin_of[block_size], unsettled[block_size];
        Mass twice_below[block_size];
        for (std::size_t first = 0; first < size; first += block_size) {
            const std::size_t count = std::min(block_size, size - first);
            transform(other + first, count, bin_of, bins_);
            // An empty bin settles a key's place at once. The other keys are set aside without a branch.
            std::size_t searches = 0;
            for (std::uint32_t i = 0; i < count; ++i) {
                const std::uint32_t* bin = starts + bin_of[i];
                const std::uint32_t begin = bin[0], end = bin[1];
                twice_below[i] = 2 * below[begin];
                unsettled[searches] = i;
                searches += begin != end;
            }
            for (std::size_t search = 0; search < searches; ++search) {
                const std::uint32_t i = unsettled[search];
                twice_below[i] = search_bin(other[first + i], starts + bin_of[i]);
            }
            use(first, count, twice_below);
        }
    }

    // Twice the mass of the pairs in which the other class's key is the higher, and twice that in which
    // it is the lower. A tie goes half to each.
    template <class MassOf>
    std::tuple<Mass, Mass> compare(const Key* other, std::size_t size, MassOf mass_of) const {
        const Mass twice_total = total_ + total_;
        Mass higher = 0, lower = 0;
        place(other, size, [&](std::size_t first, std::size_t count, const Mass* twice_below) {
            Mass block_higher = 0, block_lower = 0;
            for (std::size_t i = 0; i < count; ++i) {
                block_higher += mass_of(first + i) * twice_below[i];
                block_lower += mass_of(first + i) * (twice_total - twice_below[i]);
            }
            higher += block_higher;
            lower += block_lower;
        });
        return {higher, lower};
    }

private:
    Mass search_bin(Key key, const std::uint32_t* bin) const {
        std::size_t first = bin[0];
        for (std::size_t left = bin[1] - first; left > window; left -= left / 2) {
            first += (keys_[first + left / 2 - 1] < key) * (left / 2);
        }
        std::size_t place = first;
        for (std::size_t step = 0; step < window; ++step) place += keys_[first + step] < key;
        return below_[place] + below_[place + (keys_[place] == key)];
    }

    static constexpr std::size_t window = 3;
    std::unique_ptr<Key[]> keys_;
    std::unique_ptr<Mass[]> below_;
    std::unique_ptr<std::uint32_t[]> starts_;
    Bins<Key> bins_{0, 0, 1};
    Mass total_ = 0;
};

// Twice the pairs in which the positive's score is the higher, and twice those in which it is the lower.
// This sorts all rows together, which is quickest for a few thousand.
template <class Score>
std::tuple<std::uint64_t, std::uint64_t> count_pairs_directly(const Score* scores, const std::uint8_t* positive,
                                                              std::size_t size) {
    using Key = KeyOf<Score>;
    const auto rows = sorted_items<Key, std::uint32_t>(size, [=, codec = KeyCodec<Score>(false)](std::size_t i) {
        return Keyed<Key, std::uint32_t>{codec.encode(scores[i]), positive[i] != 0};
    });
    std::uint64_t won = 0, negatives = 0, tied_positives = 0, tied_negatives = 0;
    for (std::size_t i = 0; i < size; ++i) {
        const std::uint64_t is_positive = rows[i].value, is_tied = i > 0 && rows[i].key == rows[i - 1].key;
        tied_positives = tied_positives * is_tied + is_positive;
        tied_negatives = tied_negatives * is_tied + (1 - is_positive);
        negatives += 1 - is_positive;
        won += is_positive * (2 * negatives - tied_negatives) + (1 - is_positive) * tied_positives;
    }
    return {won, 2 * (size - negatives) * negatives - won};
}

}  // namespace aurocs
