// Deals rows into pieces that fit a cache, so that each can be sorted and counted on its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "keys.hpp"
#include "threads.hpp"
#include "vectorise.hpp"

namespace aurocs {

// Hundreds of slots fill at once, which is more streams than the processor follows by itself.
inline void prefetch_after([[maybe_unused]] const void* place) {
#ifdef __GNUC__
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(place) + 64), 1, 2);
#endif
}

// A stable counting sort of the scores' keys into `slots`, which also writes where each slot starts.
// assign(first_row, keys, count, slots) names a block's slots, and carry(row, place) moves what goes along.
template <class Score, class Assign, class Carry>
void deal(const Score* scores, std::size_t size, KeyCodec<Score> codec, std::size_t slots, std::size_t threads,
          const Assign& assign, const Carry& shared_carry, KeyOf<Score>* dealt, std::int64_t* starts) {
    const auto for_each_block = [&](std::size_t begin, std::size_t end, const auto& use) {
        KeyOf<Score> keys[block_size];
        std::uint32_t slot_of[block_size];
        for (std::size_t first = begin; first < end; first += block_size) {
            const std::size_t count = std::min(block_size, end - first);
            transform(scores + first, count, keys, [codec](Score score) { return codec.encode(score); });
            assign(first, keys, count, slot_of);
            use(first, keys, count, slot_of);
        }
    };
    std::vector<std::vector<std::size_t>> places(threads);
    for_each_part(size, threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        places[part].resize(slots);
        std::size_t* counts = places[part].data();
        for_each_block(begin, end, [=](std::size_t, auto*, std::size_t count, auto* slot_of) {
            for (std::size_t i = 0; i < count; ++i) ++counts[slot_of[i]];
        });
    });
    std::size_t place = 0;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        starts[slot] = static_cast<std::int64_t>(place);
        for (auto& part : places) place += std::exchange(part[slot], place);
    }
    starts[slots] = static_cast<std::int64_t>(place);
    for_each_part(size, threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        for_each_block(begin, end, [&](std::size_t first, auto* keys, std::size_t count, auto* slot_of) {
            const Carry carry = shared_carry;  // copies stay in registers
            std::size_t* const next = places[part].data();
            auto* const out = dealt;
            const std::size_t last = size - 1;
            for (std::size_t i = 0; i < count; ++i) {
                // The bound holds even if another thread changes the input between the two passes.
                const std::size_t to = std::min(next[slot_of[i]]++, last);
                prefetch_after(out + to);
                out[to] = keys[i];
                carry(first + i, to);
            }
        });
    });
}

// Cuts the scores into ordered ranges of about equal count, judged from a sample.
// Equal scores always share a range; a poor sample costs only speed.
template <class Score>
class Ranges {
public:
    using Key = KeyOf<Score>;

    static constexpr std::size_t most = std::size_t{1} << 16;

    Ranges(const Score* scores, std::size_t size, std::size_t count, KeyCodec<Score> codec) {
        if (count > 1 && size > 0) {
            std::vector<Key> sample(count * per_range);
            for (std::size_t i = 0; i < sample.size(); ++i) {
                // An odd multiplier scatters the picks, so a pattern in the rows does not bias them.
                sample[i] = codec.encode(scores[(i * 0x9E3779B97F4A7C15ull >> 11) % size]);
            }
            std::sort(sample.begin(), sample.end());
            bins_ = {sample[per_range / 2], sample[sample.size() - per_range / 2], count * 1024};
            table_.reserve(bins_.size());
            for (std::size_t range = 1; range < count; ++range) {
                table_.resize(bins_(sample[range * per_range]), static_cast<std::uint16_t>(range - 1));
            }
        }
        table_.resize(bins_.size(), static_cast<std::uint16_t>(count - 1));
    }

    void find(const Key* keys, std::size_t count, std::uint32_t* ranges) const {
        if (table_.size() == 1) return vectorise([=, only = table_[0]] { std::fill(ranges, ranges + count, only); });
        transform(keys, count, ranges, bins_);
        const std::uint16_t* table = table_.data();
        for (std::size_t i = 0; i < count; ++i) ranges[i] = table[ranges[i]];
    }

private:
    static constexpr std::size_t per_range = 16;
    Bins<Key> bins_{0, 0, 1};
    std::vector<std::uint16_t> table_;
};

}  // namespace aurocs
