// Deals rows into pieces that fit a cache, so that each can be sorted and counted on its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "keys.hpp"
#include "threads.hpp"
#include "vectorise.hpp"

namespace aurocs {

// Hundreds of slots fill at once, which is more streams than the processor follows by itself.
inline void prefetch_after(const void* place) { prefetch(place, 64); }

template <class Value>
void put_and_prefetch(Value* place, Value value) {
    prefetch_after(place);
    *place = value;
}

// Called with a block's first row, its keys and their number, to fill in their slots.
template <class Key>
using FindSlots = std::function<void(std::size_t, const Key*, std::size_t, std::uint32_t*)>;

// Called with a block's first row, its number of rows and their new places, to move what goes with the keys.
using Carry = std::function<void(std::size_t, std::size_t, const std::uint32_t*)>;

// Calls use(first, keys, count, slots) for each block of the rows from `begin` to `end`.
template <class Key, class Use>
void for_each_block(const KeyReader<Key>& scores, const FindSlots<Key>& find_slots, std::size_t begin, std::size_t end,
                    const Use& use) {
    Key keys[block_size];
    std::uint32_t slots[block_size];
    for (std::size_t first = begin; first < end; first += block_size) {
        const std::size_t count = std::min(block_size, end - first);
        scores.read(first, count, keys);
        find_slots(first, keys, count, slots);
        use(first, keys, count, slots);
    }
}

// A stable counting sort of the keys into `slots`, which also writes where each slot starts.
template <class Key>
void deal(const KeyReader<Key>& scores, const FindSlots<Key>& find_slots, std::size_t slots, std::size_t threads,
          const Carry& carry, Key* dealt, std::int64_t* starts) {
    std::vector<std::vector<std::uint32_t>> places(threads);
    for_each_part(scores.size(), threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        places[part].resize(slots);
        std::uint32_t* const counts = places[part].data();
        for_each_block(scores, find_slots, begin, end, [=](std::size_t, auto*, std::size_t count, auto* slot_of) {
            for (std::size_t i = 0; i < count; ++i) ++counts[slot_of[i]];
        });
    });
    std::uint32_t place = 0;
    for (std::size_t slot = 0; slot < slots; ++slot) {
        starts[slot] = place;
        for (auto& part : places) place += std::exchange(part[slot], place);
    }
    starts[slots] = place;
    const auto last = static_cast<std::uint32_t>(scores.size() - 1);
    for_each_part(scores.size(), threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        std::uint32_t* const next = places[part].data();
        const auto move = [=, &carry](std::size_t first, const Key* keys, std::size_t count, const auto* slot_of) {
            std::uint32_t place_of[block_size];
            for (std::size_t i = 0; i < count; ++i) {
                scores.look_ahead(first + i);
                // The bound holds even if another thread changes the input between the two passes.
                place_of[i] = std::min(next[slot_of[i]]++, last);
                put_and_prefetch(dealt + place_of[i], keys[i]);
            }
            carry(first, count, place_of);
        };
        for_each_block(scores, find_slots, begin, end, move);
    });
}

// Some of one slot's keys, at most `block_size` of them.
template <class Key>
struct Chunk {
    const Key* keys;
    std::size_t size;
};

template <class Key>
using Chunks = std::vector<Chunk<Key>>;

// The keys that `deal_into_chunks` needs room for: each thread leaves one chunk of each slot unfilled.
inline std::size_t room_for_chunks(std::size_t rows, std::size_t slots, std::size_t threads) {
    return rows + threads * slots * block_size;
}

// Each slot's keys. A slot takes chunks of `pool` as it fills, which saves `deal`'s pass to count them.
template <class Key>
std::vector<Chunks<Key>> deal_into_chunks(const KeyReader<Key>& scores, const FindSlots<Key>& find_slots,
                                          std::size_t slots, std::size_t threads, Key* pool) {
    std::vector<std::vector<Chunks<Key>>> parts(threads, std::vector<Chunks<Key>>(slots));
    for_each_part(scores.size(), threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        Key* const own = pool + room_for_chunks(begin, slots, part);
        std::vector<Chunks<Key>>& chunks = parts[part];
        std::vector<std::size_t> places(slots);
        for (std::size_t slot = 0; slot < slots; ++slot) places[slot] = slot * block_size;
        std::size_t* const next = places.data();
        std::size_t unused = slots * block_size;
        const auto move = [&, scores, own, next](std::size_t first, auto* keys, std::size_t count, auto* slot_of) {
            for (std::size_t i = 0; i < count; ++i) {
                scores.look_ahead(first + i);
                const std::uint32_t slot = slot_of[i];
                std::size_t place = next[slot];
                put_and_prefetch(own + place, keys[i]);
                if (++place % block_size == 0) {
                    chunks[slot].push_back({own + place - block_size, block_size});
                    place = std::exchange(unused, unused + block_size);
                }
                next[slot] = place;
            }
        };
        for_each_block(scores, find_slots, begin, end, move);
        for (std::size_t slot = 0; slot < slots; ++slot) {
            const std::size_t size = next[slot] % block_size;
            if (size > 0) chunks[slot].push_back({own + next[slot] - size, size});
        }
    });
    for (std::size_t part = 1; part < threads; ++part) {
        for (std::size_t slot = 0; slot < slots; ++slot) {
            parts[0][slot].insert(parts[0][slot].end(), parts[part][slot].begin(), parts[part][slot].end());
        }
    }
    return std::move(parts[0]);
}

}  // namespace aurocs
