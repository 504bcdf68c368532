// Counting pairs without sorting. One class is dealt into bins of about one key, and each key of the other
// is compared with a fixed window from the start of its bin, since the keys of later bins are all higher.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <limits>
#include <tuple>
#include <utility>
#include <vector>

#include "pairs.hpp"
#include "ranges.hpp"
#include "sort.hpp"
#include "split.hpp"

namespace aurocs {

template <class Key>
std::size_t count_keys(const Chunks<Key>& chunks) {
    std::size_t count = 0;
    for (const Chunk<Key>& chunk : chunks) count += chunk.size;
    return count;
}

// Over many windows, twice the number of keys that are below a given one, where a tie is half below.
template <class Key>
class WindowCount {
public:
    static constexpr std::size_t width = 32 / sizeof(Key);

    void add(const Key* window, Key key) {
#ifdef __GNUC__
        Lanes keys;
        std::memcpy(&keys, window, sizeof keys);
        counts_ -= reinterpret_cast<Lanes>((keys < key) + (keys <= key));  // a lane that is true holds -1
#else
        for (std::size_t lane = 0; lane < width; ++lane) counts_[lane] += (window[lane] < key) + (window[lane] <= key);
#endif
    }

    std::uint64_t total() const {
        std::uint64_t sum = 0;
        for (std::size_t lane = 0; lane < width; ++lane) sum += counts_[lane];
        return sum;
    }

private:
#ifdef __GNUC__
    // Compilers do not vectorise so short a loop by themselves.
    typedef Key Lanes __attribute__((vector_size(32)));
#else
    typedef Key Lanes[width];
#endif
    Lanes counts_ = {};
};

// Counts one range after another, in the same memory.
template <class Key>
class PairCounter {
public:
    // Twice the pairs in which the key of `many` is higher than that of `few`. A tie is half higher.
    std::uint64_t twice_higher(const Chunks<Key>& many, const Chunks<Key>& few) {
        const std::size_t size = count_keys(few);
        if (size == 0) return 0;
        keys_.resize(std::max(keys_.size(), size + window));
        if (!fill_bins(few, size)) return by_sorting(many, few, size);
        std::uint64_t total = 0;
        for (std::size_t i = 0; i < many.size(); ++i) {
            total += twice_below(many[i], many[std::min(i + 1, many.size() - 1)].keys);
        }
        return total;
    }

private:
    static constexpr std::size_t window = WindowCount<Key>::width;
    static constexpr Key padding = std::numeric_limits<Key>::max();

    template <class Use>
    void for_each_key(const Chunks<Key>& chunks, Use use) const {
        std::uint32_t bin_of[block_size];
        for (const Chunk<Key> chunk : chunks) {
            transform(chunk.keys, chunk.size, bin_of, bins_);
            for (std::size_t i = 0; i < chunk.size; ++i) use(chunk.keys[i], bin_of[i]);
        }
    }

    // False if bins do not suit these keys, because too many of them tie or crowd together.
    bool fill_bins(const Chunks<Key>& few, std::size_t size) {
        Key low = padding, high = 0;
        for (const Chunk<Key>& chunk : few) widen_to_keys(chunk.keys, chunk.size, OwnKey{}, low, high);
        if (high >= padding - 1) return false;
        past_all_ = high + 1;
        bins_ = {low, high, 2 * size};

        // starts_[bin + 1] is first the bin's count, then its next free place, and so at last its end.
        starts_.assign(bins_.size() + 1, 0);
        std::uint32_t* const next = starts_.data() + 1;
        for_each_key(few, [=](Key, std::uint32_t bin) { ++next[bin]; });
        crowded_.clear();
        std::size_t crowded_keys = 0;
        std::uint32_t start = 0;
        for (std::size_t bin = 0, bins = bins_.size(); bin < bins; ++bin) {
            const std::uint32_t count = std::exchange(next[bin], start);
            if (count > window) {
                crowded_.push_back({+start, +count});
                crowded_keys += count;
            }
            start += count;
        }
        if (crowded_keys > size / 4) return false;

        Key* const keys = keys_.data();
        for_each_key(few, [=](Key key, std::uint32_t bin) { keys[next[bin]++] = key; });
        std::fill_n(keys + size, window, padding);
        for (const auto& [first, count] : crowded_) std::sort(keys + first, keys + first + count);
        return true;
    }

    std::uint64_t twice_below(Chunk<Key> chunk, const Key* upcoming) const {
        std::uint32_t bin_of[block_size];
        transform(chunk.keys, chunk.size, bin_of, bins_);
        std::uint64_t total = 0;
        vectorise([&, chunk, upcoming, keys = keys_.data(), starts = starts_.data(), past_all = past_all_] {
            std::uint64_t outside_windows = 0;
            WindowCount<Key> in_windows;
            for (std::size_t i = 0; i < chunk.size; ++i) {
                prefetch(upcoming, i * sizeof(Key));
                const Key key = std::min(chunk.keys[i], past_all);  // so that it never ties with the padding
                const std::size_t start = starts[bin_of[i]], end = starts[bin_of[i] + 1];
                if (end - start <= window) {
                    outside_windows += 2 * start;
                    in_windows.add(keys + start, key);
                } else {
                    const auto tied = std::equal_range(keys + start, keys + end, key);
                    outside_windows += static_cast<std::size_t>((tied.first - keys) + (tied.second - keys));
                }
            }
            total = outside_windows + in_windows.total();
        });
        return total;
    }

    std::uint64_t by_sorting(const Chunks<Key>& many, const Chunks<Key>& few, std::size_t size) {
        Key* end = keys_.data();
        for (const Chunk<Key>& chunk : few) end = std::copy_n(chunk.keys, chunk.size, end);
        sort_keys(keys_.data(), size);
        const SortedClass<Key, std::uint64_t> sorted(keys_.data(), size, count_keys(many), UnitMass{});
        std::uint64_t total = 0;
        for (const Chunk<Key>& chunk : many) total += std::get<0>(sorted.compare(chunk.keys, chunk.size, UnitMass{}));
        return total;
    }

    Bins<Key> bins_{0, 0, 1};
    Key past_all_ = 0;
    std::vector<Key> keys_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> crowded_;  // each such bin's start and count
};

// Twice the pairs in which the positive's key is the higher, and twice those in which it is the lower.
template <class Key>
std::tuple<std::uint64_t, std::uint64_t> count_pairs_in_ranges(const KeyReader<Key>& scores,
                                                               const std::uint8_t* positive, std::size_t range_count,
                                                               std::size_t threads, Key* pool) {
    const Ranges<Key> ranges(scores, range_count);
    const auto find_slots = [&](std::size_t first, const Key* keys, std::size_t count, std::uint32_t* slots) {
        ranges.find_slots(keys, positive + first, count, slots);
    };
    const std::vector<Chunks<Key>> slots = deal_into_chunks<Key>(scores, find_slots, 2 * range_count, threads, pool);

    std::atomic<std::size_t> next_range{0};
    std::atomic<std::uint64_t> won_within{0};
    for_each_part(threads, threads, [&](std::size_t, std::size_t, std::size_t) {
        PairCounter<Key> counter;
        for (std::size_t range = next_range++; range < range_count; range = next_range++) {
            const Chunks<Key>& negatives = slots[2 * range];
            const Chunks<Key>& positives = slots[2 * range + 1];
            const std::uint64_t p = count_keys(positives), n = count_keys(negatives);
            won_within += n <= p ? counter.twice_higher(positives, negatives)
                                 : 2 * p * n - counter.twice_higher(negatives, positives);
        }
    });
    std::uint64_t won = won_within, negatives = 0;
    for (std::size_t range = 0; range < range_count; ++range) {
        won += 2 * count_keys(slots[2 * range + 1]) * negatives;
        negatives += count_keys(slots[2 * range]);
    }
    return {won, 2 * (scores.size() - negatives) * negatives - won};
}

}  // namespace aurocs
