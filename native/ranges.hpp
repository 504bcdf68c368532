// Cuts the scores into ordered ranges of about equal count, judged from a sample.
// Equal scores always share a range; a poor sample costs only speed.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include "keys.hpp"
#include "sort.hpp"
#include "vectorise.hpp"

namespace aurocs {

// Moves each positive from a negative's slot to the next one.
inline void add_classes(const std::uint8_t* positive, std::size_t count, std::uint32_t* slots) {
    vectorise([=] {
        const std::uint8_t* const flags = positive;  // copies, which no store to `slots` can change
        std::uint32_t* const out = slots;
        for (std::size_t i = 0, end = count; i < end; ++i) out[i] += flags[i] != 0;
    });
}

// Keeps keys in order, but spaces them by the logarithm of their distance from a pivot. That spreads out
// scores that crowd towards it, as a confident model's probabilities do towards 1.
template <class Key>
struct AroundPivot {
    Key pivot;

    std::uint32_t operator()(Key key) const {
        constexpr std::uint32_t sign_bit = 1u << 31, bits_of_one = 127u << 23;
        // Halved to fit a signed number, and made odd so that it is never 0.
        const auto distance = static_cast<float>(static_cast<std::make_signed_t<Key>>((key / 2 - pivot / 2) | 1));
        std::uint32_t bits;
        std::memcpy(&bits, &distance, sizeof bits);
        const std::uint32_t logarithm = (bits & ~sign_bit) - bits_of_one;  // a float's bits rise as that does
        return bits & sign_bit ? sign_bit - logarithm : sign_bit + logarithm;
    }
};

template <class Key>
class Ranges {
public:
    static constexpr std::size_t most = std::size_t{1} << 15;

    Ranges(const KeyReader<Key>& scores, std::size_t count) : count_(count) {
        if (count == 1 || scores.size() == 0) {
            first_slots_.push_back(first_slot(0));
            return;
        }
        const std::vector<Key> sample = sorted_sample(scores);
        bins_ = bins_for(sample);
        if (const std::size_t crowd = largest_crowd(sample, bins_); crowd > 2 * per_range) {
            const AroundPivot<Key> spacing{densest(sample)};
            std::vector<std::uint32_t> spaced(sample.size());
            std::transform(sample.begin(), sample.end(), spaced.begin(), spacing);
            const SpacedBins bins{spacing, bins_for(spaced)};
            if (2 * largest_crowd(sample, bins) < crowd) {
                spaced_bins_ = bins;
                cut(spaced, bins.bins);
                return;
            }
        }
        cut(sample, bins_);
    }

    // Each range has a slot for its negatives, and then one for its positives. Without flags, all are negatives.
    void find_slots(const Key* keys, const std::uint8_t* positive, std::size_t count, std::uint32_t* slots) const {
        if (spaced_bins_) {
            transform(keys, count, slots, *spaced_bins_);
        } else {
            transform(keys, count, slots, bins_);
        }
        const std::uint16_t* const first_slots = first_slots_.data();
        for (std::size_t i = 0; i < count; ++i) slots[i] = first_slots[slots[i]];
        if (positive) add_classes(positive, count, slots);
    }

private:
    static constexpr std::size_t per_range = 16;

    static std::uint16_t first_slot(std::size_t range) { return static_cast<std::uint16_t>(2 * range); }

    struct SpacedBins {
        AroundPivot<Key> spacing;
        Bins<std::uint32_t> bins;

        std::size_t operator()(Key key) const { return bins(spacing(key)); }
    };

    // Gives each bin its range.
    template <class Value>
    void cut(const std::vector<Value>& sample, const Bins<Value>& bins) {
        first_slots_.reserve(bins.size());
        for (std::size_t range = 1; range < count_; ++range) {
            first_slots_.resize(bins(sample[range * per_range]), first_slot(range - 1));
        }
        first_slots_.resize(bins.size(), first_slot(count_ - 1));
    }

    std::vector<Key> sorted_sample(const KeyReader<Key>& scores) const {
        std::vector<Key> sample(count_ * per_range);
        for (std::size_t i = 0; i < sample.size(); ++i) {
            // An odd multiplier scatters the picks, so a pattern in the rows does not bias them.
            scores.read((i * 0x9E3779B97F4A7C15ull >> 11) % scores.size(), 1, &sample[i]);
        }
        sort_keys(sample.data(), sample.size());
        return sample;
    }

    // Few bins if they part the sample well enough, since their table then stays in the cache.
    template <class Value>
    Bins<Value> bins_for(const std::vector<Value>& sample) const {
        const Value low = sample[per_range / 2], high = sample[sample.size() - per_range / 2];
        for (const std::size_t bins_per_range : {16, 128}) {
            const Bins<Value> bins(low, high, count_ * bins_per_range);
            if (largest_crowd(sample, bins) <= per_range) return bins;
        }
        return {low, high, count_ * 1024};
    }

    // The most distinct keys of the sample that share a bin, and so cannot be parted.
    template <class Value, class BinOf>
    static std::size_t largest_crowd(const std::vector<Value>& sample, const BinOf& bins) {
        std::size_t largest = 1, crowd = 1;
        for (std::size_t i = 1; i < sample.size(); ++i) {
            crowd = bins(sample[i]) == bins(sample[i - 1]) ? crowd + (sample[i] != sample[i - 1]) : 1;
            largest = std::max(largest, crowd);
        }
        return largest;
    }

    // Where a range's worth of distinct keys lie closest together.
    static Key densest(std::vector<Key> sample) {
        sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
        std::size_t best = 0;
        for (std::size_t i = 1; i + per_range < sample.size(); ++i) {
            if (sample[i + per_range] - sample[i] < sample[best + per_range] - sample[best]) best = i;
        }
        return sample[best + per_range / 2];
    }

    std::size_t count_;
    Bins<Key> bins_{0, 0, 1};
    std::optional<SpacedBins> spaced_bins_;  // in their place, where the scores crowd
    std::vector<std::uint16_t> first_slots_;  // by bin
};

}  // namespace aurocs
