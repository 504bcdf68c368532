// Counting without sorting, for scores that take few distinct values, as grades and scorecards do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "keys.hpp"
#include "threads.hpp"

namespace aurocs {

// An open-addressed table of keys with their counts by class. It stays sparse, so most probes hit at once.
template <class Key>
class FewKeys {
public:
    struct Entry {
        Key key;
        std::uint32_t counts[2];  // the negatives, then the positives
        bool is_used() const { return (counts[0] | counts[1]) != 0; }
    };

    explicit FewKeys(std::size_t limit) : room_(limit), entries_(std::size_t{1} << bits) {}

    // False once there are more distinct keys than the limit.
    bool add(Key key, bool is_positive, std::uint32_t count) {
        std::size_t slot = (key ^ key >> (4 * sizeof(Key))) * 0x9E3779B97F4A7C15ull >> (64 - bits);
        for (; entries_[slot].key != key || !entries_[slot].is_used(); slot = (slot + 1) % (1u << bits)) {
            if (entries_[slot].is_used()) continue;
            if (room_ == 0) return false;
            --room_;
            entries_[slot].key = key;
            break;
        }
        entries_[slot].counts[is_positive] += count;
        return true;
    }

    std::vector<Entry> sorted() const {
        std::vector<Entry> used;
        for (const Entry& entry : entries_) {
            if (entry.is_used()) used.push_back(entry);
        }
        std::sort(used.begin(), used.end(), [](const Entry& a, const Entry& b) { return a.key < b.key; });
        return used;
    }

    static constexpr unsigned bits = 13;
    static constexpr std::size_t largest_limit = (std::size_t{1} << bits) / 8;

private:
    std::size_t room_;
    std::vector<Entry> entries_;
};

// The distinct keys in order with their counts, or nothing if there are more than `limit` of them.
template <class Score>
auto count_few(const Score* scores, const std::uint8_t* positive, std::size_t size, KeyCodec<Score> codec,
               std::size_t threads, std::size_t limit) {
    using Table = FewKeys<KeyOf<Score>>;
    using Entries = std::vector<typename Table::Entry>;
    limit = std::min(limit, Table::largest_limit);
    const auto count = [=](std::size_t begin, std::size_t end) {
        Table table(limit);
        for (std::size_t row = begin; row < end; ++row) {
            if (!table.add(codec.encode(scores[row]), positive[row] != 0, 1)) return Entries();
        }
        return table.sorted();
    };
    if (count(0, std::min(size, 2 * limit)).empty()) return Entries();  // most scores fail before any thread starts
    std::vector<Entries> parts(threads);
    for_each_part(size, threads, [&](std::size_t part, std::size_t begin, std::size_t end) {
        parts[part] = count(begin, end);
    });
    Table whole(limit);
    for (const Entries& part : parts) {
        if (part.empty()) return Entries();
        for (const auto& entry : part) {
            for (const bool side : {false, true}) {
                if (entry.counts[side] && !whole.add(entry.key, side, entry.counts[side])) return Entries();
            }
        }
    }
    return whole.sorted();
}

}  // namespace aurocs
