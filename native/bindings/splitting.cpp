// Bindings that deal rows into slots: one for each class of each score range, or of each group.
#include "../split.hpp"
#include "binding.hpp"

namespace aurocs {
namespace {

// Turns a block's ranges into slots of (range, class), negatives first.
void add_classes(const std::uint8_t* positive, size_t count, std::uint32_t* slots) {
    vectorise([=] {
        for (size_t i = 0; i < count; ++i) slots[i] = 2 * slots[i] + (positive ? positive[i] != 0 : 0);
    });
}

// Checks what every split needs, and returns the number of slots.
size_t checked_slots(size_t rows, size_t threads, size_t keys, size_t starts) {
    require_countable(rows);
    require_countable(starts);
    require_threads(threads);
    require_length("keys", keys, rows);
    require(starts % 2 == 1, "starts needs two places for each range, and one more");
    return starts - 1;
}

// Deals the keys by score range and class. Without `positive`, every row is a negative.
template <class Score, class Carry>
void split(In<Score>& scores, const std::uint8_t* positive, bool descending, size_t threads,
           Out<KeyOf<Score>>& keys, Out<int64_t>& starts, Carry carry) {
    const size_t slots = checked_slots(scores.size(), threads, keys.size(), starts.size());
    require(slots > 0 && slots / 2 <= Ranges<Score>::most, "starts has room for no range, or for too many");
    const KeyCodec<Score> codec(descending);
    const Ranges<Score> ranges(scores.data(), scores.size(), slots / 2, codec);
    const auto assign = [&](size_t first, const KeyOf<Score>* block, size_t count, std::uint32_t* slot_of) {
        ranges.find(block, count, slot_of);
        add_classes(positive ? positive + first : nullptr, count, slot_of);
    };
    deal(scores.data(), scores.size(), codec, slots, threads, assign, carry, keys.data(), starts.data());
}

constexpr auto carry_nothing = [](size_t, size_t) {};

template <class Score>
void split_classes(In<Score> scores, Flags positive, bool descending, size_t threads, Out<KeyOf<Score>> keys,
                   Out<int64_t> starts) {
    require_length("positive", positive.size(), scores.size());
    split(scores, positive.data(), descending, threads, keys, starts, carry_nothing);
}

template <class Score>
void split_weighted(In<Score> scores, Flags positive, In<double> weights, size_t threads, Out<KeyOf<Score>> keys,
                    Out<int64_t> starts, Out<double> moved) {
    require_length("positive", positive.size(), scores.size());
    require_length("weights", weights.size(), scores.size());
    require_length("moved", moved.size(), scores.size());
    split(scores, positive.data(), false, threads, keys, starts,
          [in = weights.data(), out = moved.data()](size_t row, size_t place) {
              prefetch_after(out + place);
              out[place] = in[row];
          });
}

// With no flags, every row is a negative.
template <class Score>
void split_rows(In<Score> scores, Flags positive, bool descending, size_t threads, Out<KeyOf<Score>> keys,
                Out<int64_t> starts, Out<Row> rows) {
    const bool has_classes = positive.size() > 0;
    if (has_classes) require_length("positive", positive.size(), scores.size());
    require_length("rows", rows.size(), scores.size());
    split(scores, has_classes ? positive.data() : nullptr, descending, threads, keys, starts,
          [out = rows.data()](size_t row, size_t place) {
              prefetch_after(out + place);
              out[place] = static_cast<Row>(row);
          });
}

template <class Score>
void split_groups(In<Score> scores, Flags positive, In<int64_t> groups, bool descending, size_t threads,
                  Out<KeyOf<Score>> keys, Out<int64_t> starts) {
    const size_t slots = checked_slots(scores.size(), threads, keys.size(), starts.size());
    require_length("positive", positive.size(), scores.size());
    require_length("groups", groups.size(), scores.size());
    const auto assign = [&](size_t first, const KeyOf<Score>*, size_t count, std::uint32_t* slot_of) {
        require_indices("groups", groups.data() + first, count, slots / 2);
        transform(groups.data() + first, count, slot_of, [](int64_t group) { return group; });
        add_classes(positive.data() + first, count, slot_of);
    };
    deal(scores.data(), scores.size(), KeyCodec<Score>(descending), slots, threads, assign, carry_nothing,
         keys.data(), starts.data());
}

}  // namespace

void bind_splitting(nb::module_& module) {
    for_each_score_type([&](auto score) {
        using Score = decltype(score);
        bind(module, "split_classes", split_classes<Score>);
        bind(module, "split_weighted", split_weighted<Score>);
        bind(module, "split_rows", split_rows<Score>);
        bind(module, "split_groups", split_groups<Score>);
    });
}

}  // namespace aurocs
