// Bindings that deal rows into slots: one for each class of each score range, or of each run of groups.
#include "../ranges.hpp"
#include "../split.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

// Checks what every split needs, and returns the number of slots.
size_t checked_slots(size_t rows, size_t threads, size_t keys, size_t starts) {
    require_countable(rows);
    require_countable(starts);
    require_threads(threads);
    require_length("keys", keys, rows);
    require(starts % 2 == 1, "starts needs two places for each range, and one more");
    return starts - 1;
}

// Moves each row's tag and weight along with its key, where there is an array to move them to.
// The tag is its group, or without groups its own number.
Carry carrier(size_t rows, const int64_t* groups, const std::optional<In<double>>& given_weights,
              const std::optional<Out<Row>>& moved_tags, const std::optional<Out<double>>& moved_weights) {
    const double* const weights = data_or_null("weights", given_weights, rows);
    Row* const tag_at = data_or_null("tags", moved_tags, rows);
    double* const weight_at = data_or_null("moved", moved_weights, rows);
    require(given_weights.has_value() == moved_weights.has_value(), "weights and moved go together");
    return [=](size_t first, size_t count, const std::uint32_t* places) {
        if (tag_at) {
            for (size_t i = 0; i < count; ++i) {
                put_and_prefetch(tag_at + places[i], groups ? static_cast<Row>(groups[first + i]) : Row(first + i));
            }
        }
        if (weight_at) {
            for (size_t i = 0; i < count; ++i) put_and_prefetch(weight_at + places[i], weights[first + i]);
        }
    };
}

template <class Key>
void deal_into_ranges(const KeyReader<Key>& scores, const std::uint8_t* positive, size_t slots, size_t threads,
                      const Carry& carry, Key* keys, int64_t* starts) {
    require(slots > 0 && slots / 2 <= Ranges<Key>::most, "starts has room for no range, or for too many");
    const Ranges<Key> ranges(scores, slots / 2);
    const auto find_slots = [&](size_t first, const Key* block, size_t count, std::uint32_t* slot_of) {
        ranges.find_slots(block, positive ? positive + first : nullptr, count, slot_of);
    };
    deal<Key>(scores, find_slots, slots, threads, carry, keys, starts);
}

template <class Key>
void deal_into_groups(const KeyReader<Key>& scores, const std::uint8_t* positive, const int64_t* groups,
                      unsigned shift, size_t slots, size_t threads, const Carry& carry, Key* keys, int64_t* starts) {
    require(shift < 32, "shift is 32 or more");
    const auto find_slots = [=](size_t first, const Key*, size_t count, std::uint32_t* slot_of) {
        require_indices("groups", groups + first, count, slots / 2 << shift);
        transform(groups + first, count, slot_of, [shift](int64_t group) { return 2 * (group >> shift); });
        add_classes(positive + first, count, slot_of);
    };
    deal<Key>(scores, find_slots, slots, threads, carry, keys, starts);
}

// Without `positive`, every row is a negative.
template <class Score>
void split_ranges(In<Score> scores, std::optional<Flags> positive, std::optional<In<double>> weights, bool descending,
                  size_t threads, Out<KeyOf<Score>> keys, Out<int64_t> starts, std::optional<Out<Row>> rows,
                  std::optional<Out<double>> moved) {
    const size_t slots = checked_slots(scores.size(), threads, keys.size(), starts.size());
    deal_into_ranges(keys_of(scores, descending), data_or_null("positive", positive, scores.size()), slots, threads,
                     carrier(scores.size(), nullptr, weights, rows, moved), keys.data(), starts.data());
}

// A range is a run of 2^shift groups.
template <class Score>
void split_groups(In<Score> scores, Flags positive, std::optional<In<double>> weights, In<int64_t> groups,
                  unsigned shift, bool descending, size_t threads, Out<KeyOf<Score>> keys, Out<int64_t> starts,
                  std::optional<Out<Row>> moved_groups, std::optional<Out<double>> moved) {
    const size_t slots = checked_slots(scores.size(), threads, keys.size(), starts.size());
    require_length("positive", positive.size(), scores.size());
    require_length("groups", groups.size(), scores.size());
    deal_into_groups(keys_of(scores, descending), positive.data(), groups.data(), shift, slots, threads,
                     carrier(scores.size(), groups.data(), weights, moved_groups, moved), keys.data(), starts.data());
}

}  // namespace

void bind_splitting(nb::module_& module) {
    for_each_score_type([&](auto score) {
        using Score = decltype(score);
        bind(module, "split_ranges", split_ranges<Score>);
        bind(module, "split_groups", split_groups<Score>);
    });
}

}  // namespace aurocs
