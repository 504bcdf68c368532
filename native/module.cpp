// The Python bindings. Callers allocate every output and check every size; see _native.pyi.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/tuple.h>

#include "cells.hpp"
#include "few.hpp"
#include "merge.hpp"
#include "pairs.hpp"
#include "resample.hpp"
#include "scan.hpp"
#include "sort.hpp"
#include "split.hpp"

namespace nb = nanobind;
using namespace aurocs;
using std::int64_t;
using std::size_t;

namespace {

template <class T>
using Out = nb::ndarray<T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
template <class T>
using In = Out<const T>;
using Flags = In<std::uint8_t>;
using Row = std::uint32_t;

template <size_t>
nb::arg exact_argument() { return nb::arg(); }

template <class Function, size_t... index>
void bind_exact(nb::module_& module, const char* name, Function function, std::index_sequence<index...>) {
    module.def(name, function, exact_argument<index>().noconvert()...,
               nb::call_guard<nb::gil_scoped_release>());
}

// Binds without the GIL and without implicit casts, which could round a score or copy an output.
template <class Result, class... Args>
void bind(nb::module_& module, const char* name, Result (*function)(Args...)) {
    bind_exact(module, name, function, std::index_sequence_for<Args...>{});
}

// Turns a block's ranges into slots of (range, class), negatives first.
void add_classes(const std::uint8_t* positive, size_t count, std::uint32_t* slots) {
    vectorise([=] {
        for (size_t i = 0; i < count; ++i) slots[i] = 2 * slots[i] + (positive ? positive[i] != 0 : 0);
    });
}

// Deals the keys by score range and class. Without `positive`, every row is a negative.
template <class Score, class Carry>
void split(In<Score>& scores, const std::uint8_t* positive, bool descending, size_t threads,
           Out<KeyOf<Score>>& keys, Out<int64_t>& starts, Carry carry) {
    const KeyCodec<Score> codec(descending);
    const size_t slots = starts.size() - 1;
    const Ranges<Score> ranges(scores.data(), scores.size(), slots / 2, codec);
    const auto assign = [&](size_t first, const KeyOf<Score>* block, size_t count, std::uint32_t* slot_of) {
        ranges.find(block, count, slot_of);
        add_classes(positive ? positive + first : nullptr, count, slot_of);
    };
    deal(scores.data(), scores.size(), codec, slots, threads, assign, carry, keys.data(), starts.data());
}

constexpr auto carry_nothing = [](size_t, size_t) {};
constexpr auto one = [](size_t) { return std::uint64_t{1}; };

template <class Score>
struct ForScores {
    using Key = KeyOf<Score>;

    static std::tuple<std::uint64_t, std::uint64_t> count_small(In<Score> scores, Flags positive) {
        return count_pairs_directly(scores.data(), positive.data(), scores.size());
    }

    static void split_classes(In<Score> scores, Flags positive, bool descending, size_t threads,
                              Out<Key> keys, Out<int64_t> starts) {
        split(scores, positive.data(), descending, threads, keys, starts, carry_nothing);
    }

    static void split_weighted(In<Score> scores, Flags positive, In<double> weights, size_t threads,
                               Out<Key> keys, Out<int64_t> starts, Out<double> moved) {
        split(scores, positive.data(), false, threads, keys, starts,
              [in = weights.data(), out = moved.data()](size_t row, size_t place) {
                  prefetch_after(out + place);
                  out[place] = in[row];
              });
    }

    // With no flags, every row is a negative.
    static void split_rows(In<Score> scores, Flags positive, bool descending, size_t threads, Out<Key> keys,
                           Out<int64_t> starts, Out<Row> rows) {
        split(scores, positive.size() ? positive.data() : nullptr, descending, threads, keys, starts,
              [out = rows.data()](size_t row, size_t place) {
                  prefetch_after(out + place);
                  out[place] = static_cast<Row>(row);
              });
    }

    static size_t fill_few(In<Score> scores, Flags positive, bool descending, size_t threads,
                           Out<Score> distinct, Out<int64_t> positives, Out<int64_t> negatives) {
        const KeyCodec<Score> codec(descending);
        const auto found = count_few(scores.data(), positive.data(), scores.size(), codec, threads, distinct.size());
        for (size_t cell = 0; cell < found.size(); ++cell) {
            distinct(cell) = codec.decode(found[cell].key);
            negatives(cell) = found[cell].counts[0];
            positives(cell) = found[cell].counts[1];
        }
        return found.size();
    }

    static void split_groups(In<Score> scores, Flags positive, In<int64_t> groups, bool descending,
                             size_t threads, Out<Key> keys, Out<int64_t> starts) {
        const auto assign = [&](size_t first, const Key*, size_t count, std::uint32_t* slot_of) {
            transform(groups.data() + first, count, slot_of, [](int64_t group) { return group; });
            add_classes(positive.data() + first, count, slot_of);
        };
        deal(scores.data(), scores.size(), KeyCodec<Score>(descending), starts.size() - 1, threads, assign,
             carry_nothing, keys.data(), starts.data());
    }

    static void fill_cells(In<Key> positive, In<Key> negative, bool descending, Out<Score> scores,
                           Out<int64_t> positives, Out<int64_t> negatives) {
        merge_classes(positive.data(), positive.size(), negative.data(), negative.size(),
                      [codec = KeyCodec<Score>(descending), s = scores.data(), p = positives.data(),
                       n = negatives.data()](size_t cell, Key key, int64_t cell_p, int64_t cell_n) {
                          s[cell] = codec.decode(key), p[cell] = cell_p, n[cell] = cell_n;
                      });
    }

    static void number_rows(In<Key> keys, In<Row> rows, bool descending, size_t first_cell,
                            Out<Score> scores, Out<int64_t> cell_of_row) {
        merge_classes(keys.data(), keys.size(), keys.data(), 0,
                      [=, codec = KeyCodec<Score>(descending), row = rows.data(), s = scores.data(),
                       out = cell_of_row.data()](size_t cell, Key key, int64_t, int64_t) mutable {
                          s[first_cell + cell] = codec.decode(key);
                          out[*row++] = static_cast<int64_t>(first_cell + cell);
                      });
    }

    static void add_to(nb::module_& module) {
        bind(module, "count_small", count_small);
        bind(module, "split_classes", split_classes);
        bind(module, "split_weighted", split_weighted);
        bind(module, "split_rows", split_rows);
        bind(module, "split_groups", split_groups);
        bind(module, "fill_cells", fill_cells);
        bind(module, "fill_few", fill_few);
        bind(module, "number_rows", number_rows);
    }
};

template <class Key>
struct ForKeys {
    static void sort(Out<Key> keys) { sort_keys(keys.data(), keys.size()); }

    template <class Value>
    static void sort_with(Out<Key> keys, Out<Value> values) { sort_along(keys.data(), values.data(), keys.size()); }

    static size_t count_cells(In<Key> positive, In<Key> negative) {
        return merge_classes(positive.data(), positive.size(), negative.data(), negative.size(),
                             [](size_t, Key, int64_t, int64_t) {});
    }

    static std::tuple<std::uint64_t, std::uint64_t> count_pairs(In<Key> sorted, In<Key> other) {
        return SortedClass<Key, std::uint64_t>(sorted.data(), sorted.size(), other.size(), one)
            .compare(other.data(), other.size(), one);
    }

    static void place_rows(In<Key> sorted, In<Key> other, In<Row> rows, std::uint64_t before, Out<double> ahead) {
        SortedClass<Key, std::uint64_t>(sorted.data(), sorted.size(), other.size(), one)
            .place(other.data(), other.size(),
                   [=, row = rows.data(), out = ahead.data()](size_t first, size_t count, const auto* twice_below) {
                       for (size_t i = 0; i < count; ++i) {
                           out[row[first + i]] = static_cast<double>(static_cast<int64_t>(2 * before + twice_below[i]));
                       }
                   });
    }

    static std::tuple<double, double> weigh_pairs(In<Key> sorted, In<double> sorted_weights, In<Key> other,
                                                  In<double> other_weights) {
        const auto reader = [](In<double>& in) { return [at = in.data()](size_t i) { return at[i]; }; };
        return SortedClass<Key, double>(sorted.data(), sorted.size(), other.size(), reader(sorted_weights))
            .compare(other.data(), other.size(), reader(other_weights));
    }

    static void add_to(nb::module_& module) {
        bind(module, "sort", sort);
        bind(module, "sort_with", sort_with<double>);
        bind(module, "sort_with", sort_with<Row>);
        bind(module, "count_cells", count_cells);
        bind(module, "count_pairs", count_pairs);
        bind(module, "place_rows", place_rows);
        bind(module, "weigh_pairs", weigh_pairs);
    }
};

template <class Value>
bool is_finite_in(In<Value> values, size_t threads) {
    return is_finite(values.data(), values.size(), threads);
}

template <class Label>
bool mark_ones_in(In<Label> labels, size_t threads, Out<std::uint8_t> ones) {
    return mark_ones(labels.data(), labels.size(), threads, ones.data());
}

std::tuple<std::uint64_t, std::uint64_t> count_pairs_of_cells(In<int64_t> positives, In<int64_t> negatives) {
    return count_cell_pairs({positives.data(), negatives.data(), positives.size()});
}

double scatter_of_cells(In<int64_t> own, In<int64_t> other, double centre) {
    return scatter(own.data(), other.data(), own.size(), centre);
}

double largest_gap_of_cells(In<int64_t> positives, In<int64_t> negatives, double all_positives, double all_negatives) {
    return largest_gap({positives.data(), negatives.data(), positives.size()}, all_positives, all_negatives);
}

void draw_rows_into(In<std::uint32_t> slot_of_row, std::uint64_t key, Out<int64_t> hits) {
    draw_rows(slot_of_row.data(), slot_of_row.size(), key, hits.data());
}

}  // namespace

NB_MODULE(_native, module) {
    ForScores<double>::add_to(module);
    ForScores<float>::add_to(module);
    ForScores<int64_t>::add_to(module);
    ForScores<std::int32_t>::add_to(module);
    ForScores<std::uint64_t>::add_to(module);
    ForKeys<std::uint64_t>::add_to(module);
    ForKeys<std::uint32_t>::add_to(module);
    bind(module, "is_finite", is_finite_in<double>);
    bind(module, "is_finite", is_finite_in<float>);
    bind(module, "mark_ones", mark_ones_in<int64_t>);
    bind(module, "mark_ones", mark_ones_in<std::int32_t>);
    bind(module, "count_cell_pairs", count_pairs_of_cells);
    bind(module, "scatter", scatter_of_cells);
    bind(module, "largest_gap", largest_gap_of_cells);
    bind(module, "draw_rows", draw_rows_into);
}
