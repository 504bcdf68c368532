// AUCs within each of many groups, and across them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

#include "pairwise.hpp"
#include "sort.hpp"
#include "vectorise.hpp"

namespace aurocs {

// One class of one group.
template <class Key>
struct Members {
    Key* keys;
    double* masses;  // null where each row has a mass of 1
    std::size_t size;

    double total() const { return masses ? sum_of(masses, size) : static_cast<double>(size); }
    double mass(std::size_t i) const { return masses ? masses[i] : 1.0; }

    void sort() {
        if (masses) return sort_along(keys, masses, size);
        sort_keys(keys, size);
    }

    // Divides the masses by a power of two near their total, which is exact and keeps their products finite.
    void normalise() {
        const int exponent = std::ilogb(total());
        if (std::abs(exponent) < 200) return;
        for (std::size_t i = 0; i < size; ++i) masses[i] = std::scalbn(masses[i], -exponent);
    }
};

// One class's rows of a run of groups, put in order of group.
template <class Key>
class ByGroup {
public:
    // `group_of(row)` is from 0 to `groups` - 1.
    template <class GroupOf>
    ByGroup(const Key* keys, const double* masses, std::size_t size, std::size_t groups, GroupOf group_of)
        : starts_(groups + 2), keys_(size), masses_(masses ? size : 0) {
        std::uint32_t* const next = starts_.data() + 1;
        for (std::size_t row = 0; row < size; ++row) ++next[group_of(row) + 1];
        for (std::size_t group = 1; group < groups; ++group) next[group] += next[group - 1];
        for (std::size_t row = 0; row < size; ++row) {
            const std::size_t place = next[group_of(row)]++;
            keys_[place] = keys[row];
            if (masses) masses_[place] = masses[row];
        }
    }

    Members<Key> operator[](std::size_t group) {
        const std::size_t start = starts_[group];
        return {keys_.data() + start, masses_.empty() ? nullptr : masses_.data() + start, starts_[group + 1] - start};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<Key> keys_;
    std::vector<double> masses_;
};

// These give twice the mass of the pairs in which the key of `own` is the higher. A tie is half higher.

template <class Key>
double twice_higher_pair_by_pair(Members<Key> own, Members<Key> other) {
    if (!own.masses) {
        std::uint64_t twice = 0;
        for (std::size_t i = 0; i < own.size; ++i) {
            for (std::size_t j = 0; j < other.size; ++j) {
                twice += (own.keys[i] > other.keys[j]) + (own.keys[i] >= other.keys[j]);
            }
        }
        return static_cast<double>(twice);
    }
    double twice = 0;
    for (std::size_t i = 0; i < own.size; ++i) {
        double twice_below = 0;
        for (std::size_t j = 0; j < other.size; ++j) {
            twice_below += other.masses[j] * ((own.keys[i] > other.keys[j]) + (own.keys[i] >= other.keys[j]));
        }
        twice += own.masses[i] * twice_below;
    }
    return twice;
}

template <class Key>
double twice_higher_in_order(Members<Key> own, Members<Key> other) {
    std::size_t lower = 0, not_higher = 0;
    double below = 0, up_to = 0;
    return pairwise_sum(0, own.size, [&](std::size_t i) {
        for (; lower < other.size && other.keys[lower] < own.keys[i]; ++lower) below += other.mass(lower);
        for (; not_higher < other.size && other.keys[not_higher] <= own.keys[i]; ++not_higher) {
            up_to += other.mass(not_higher);
        }
        return own.mass(i) * (below + up_to);
    });
}

// The chance that a positive's key is the higher, or NaN for one class. It may reorder and rescale the members.
template <class Key>
double auc_within(Members<Key> positives, Members<Key> negatives) {
    const std::size_t pairs = positives.size * negatives.size;
    if (pairs == 0) return std::numeric_limits<double>::quiet_NaN();
    const bool is_small = pairs <= 16 * (positives.size + negatives.size);
    if (!is_small) {
        positives.sort();
        negatives.sort();
    }
    const auto twice_higher = [is_small](Members<Key> own, Members<Key> other) {
        return is_small ? twice_higher_pair_by_pair(own, other) : twice_higher_in_order(own, other);
    };
    if (!positives.masses) return twice_higher(positives, negatives) / (2 * static_cast<double>(pairs));
    positives.normalise();
    negatives.normalise();
    // Each kind is summed by itself, so that a perfect ranking gives exactly 1.
    const double won = twice_higher(positives, negatives), lost = twice_higher(negatives, positives);
    return won / (won + lost);
}

// The cells of all groups' tallies, in one order of score.
struct GroupCells {
    const std::uint8_t* opens;  // whether the cell's score differs from the one before
    const std::int64_t* groups;
    const double* positives;  // shares of the group's class
    const double* negatives;
    std::size_t size;
};

// For the negatives of `count` groups from `first`, adds their AUC against each group's positives to their row.
inline void add_cross_aucs(GroupCells cells, std::size_t groups, std::size_t first, std::size_t count, double* rows) {
    std::vector<double> flagged(groups);
    double* const ahead = flagged.data();
    for (std::size_t start = 0, end = 0; start < cells.size; start = end) {
        for (end = start + 1; end < cells.size && !cells.opens[end];) ++end;
        // Tied positives are half ahead of these negatives, and wholly ahead of the later ones.
        const auto advance_half = [&] {
            for (std::size_t cell = start; cell < end; ++cell) ahead[cells.groups[cell]] += cells.positives[cell] / 2;
        };
        advance_half();
        for (std::size_t cell = start; cell < end; ++cell) {
            const std::size_t row = static_cast<std::size_t>(cells.groups[cell]) - first;
            if (row >= count || cells.negatives[cell] == 0) continue;
            vectorise([ahead, groups, share = cells.negatives[cell], aucs = rows + row * groups] {
                const double negatives = share;  // a copy, which no store to `aucs` can change
                for (std::size_t group = 0; group < groups; ++group) aucs[group] += negatives * ahead[group];
            });
        }
        advance_half();
    }
}

}  // namespace aurocs
