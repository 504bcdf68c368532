// Sorts keys by dealing them into more bins than there are keys, which leaves few out of order.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "keys.hpp"
#include "vectorise.hpp"

namespace aurocs {

// The key of an item that is only a key.
struct OwnKey {
    template <class Key>
    Key operator()(Key key) const { return key; }
};

// Copies items in order, which is quick if each is near its place. `from` may be `to`.
template <class Item, class KeyOfItem>
void insert_in_order(const Item* from, Item* to, std::size_t size, KeyOfItem key_of) {
    if (size == 0) return;
    // Neighbours are swapped without a branch, so that only the rare longer move is mispredicted.
    Item highest = from[0];
    for (std::size_t i = 1; i < size; ++i) {
        const Item item = from[i];
        const bool is_lower = key_of(item) < key_of(highest);
        const Item lower = is_lower ? item : highest;
        highest = is_lower ? highest : item;
        std::size_t place = i - 1;
        for (; place > 0 && key_of(lower) < key_of(to[place - 1]); --place) to[place] = to[place - 1];
        to[place] = lower;
    }
    to[size - 1] = highest;
}

// Moves `low` and `high` apart until they take in these items' keys.
template <class Item, class KeyOfItem, class Key>
void widen_to_keys(const Item* items, std::size_t size, KeyOfItem key_of, Key& low, Key& high) {
    vectorise([&] {
        Key least = low, most = high;
        for (std::size_t i = 0; i < size; ++i) {
            const Key key = key_of(items[i]);
            least = key < least ? key : least;
            most = key > most ? key : most;
        }
        low = least;
        high = most;
    });
}

// A crowded bin is sorted in the same way. It spans at least four bits fewer, so the time stays linear.
template <class Item, class KeyOfItem>
void sort_by_bins(Item* items, Item* spare, std::size_t size, KeyOfItem key_of) {
    constexpr std::size_t few = 16, most_in_cache = 1 << 16, bins_out_of_cache = 1024;
    if (size <= few) return insert_in_order(items, items, size, key_of);
    using Key = decltype(key_of(*items));
    Key low = key_of(items[0]), high = low;
    widen_to_keys(items, size, key_of, low, high);
    if (low == high) return;

    const Bins<Key> bins(low, high, size <= most_in_cache ? 2 * size : bins_out_of_cache);
    const auto for_each_item = [&](const auto& use) {
        std::uint32_t bin_of[block_size];
        for (std::size_t first = 0; first < size; first += block_size) {
            const std::size_t count = std::min(block_size, size - first);
            transform(items + first, count, bin_of, [=](Item item) { return bins(key_of(item)); });
            for (std::size_t i = 0; i < count; ++i) use(items[first + i], bin_of[i]);
        }
    };
    std::vector<std::uint32_t> places(bins.size());
    std::uint32_t* const next = places.data();
    for_each_item([=](Item, std::uint32_t bin) { ++next[bin]; });
    std::vector<std::pair<std::uint32_t, std::uint32_t>> crowded;
    std::uint32_t start = 0;
    for (std::uint32_t& place : places) {
        const std::uint32_t count = std::exchange(place, start);
        if (count > few) crowded.push_back({+start, +count});
        start += count;
    }
    for_each_item([=](Item item, std::uint32_t bin) { spare[next[bin]++] = item; });
    for (const auto& [first, count] : crowded) sort_by_bins(spare + first, items + first, count, key_of);
    insert_in_order(spare, items, size, key_of);
}

template <class Key>
void sort_keys(Key* keys, std::size_t size) {
    const std::unique_ptr<Key[]> spare(new Key[size]);
    sort_by_bins(keys, spare.get(), size, OwnKey{});
}

template <class Key, class Value>
struct Keyed {
    Key key;
    Value value;
};

// item_at(0) to item_at(size - 1), in the order of their keys.
template <class Key, class Value, class ItemAt>
std::unique_ptr<Keyed<Key, Value>[]> sorted_items(std::size_t size, ItemAt item_at) {
    using Item = Keyed<Key, Value>;
    std::unique_ptr<Item[]> items(new Item[size]), spare(new Item[size]);
    for (std::size_t i = 0; i < size; ++i) items[i] = item_at(i);
    sort_by_bins(items.get(), spare.get(), size, [](const Item& item) { return item.key; });
    return items;
}

// Sorts the keys, and moves each one's value with it.
template <class Key, class Value>
void sort_along(Key* keys, Value* values, std::size_t size) {
    const auto item_at = [=](std::size_t i) { return Keyed<Key, Value>{keys[i], values[i]}; };
    const auto items = sorted_items<Key, Value>(size, item_at);
    for (std::size_t i = 0; i < size; ++i) {
        keys[i] = items[i].key;
        values[i] = items[i].value;
    }
}

}  // namespace aurocs
