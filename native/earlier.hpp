// For each row of a sequence, the weight of the earlier rows that rank ahead of it, and level with it.
//
// One Fenwick tree over all ranks would miss the cache at every step. So the ranks are cut into bands: a
// small tree counts across bands while the rows are dealt into them, and each band then has its own tree.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "split.hpp"

namespace aurocs {

class FenwickTree {
public:
    explicit FenwickTree(std::size_t size) : sums_(size + 1) {}

    void add(std::size_t index, double weight) {
        for (std::size_t node = index + 1; node < sums_.size(); node += node & (0 - node)) sums_[node] += weight;
    }

    double sum_before(std::size_t index) const {
        double sum = 0;
        for (std::size_t node = index; node > 0; node &= node - 1) sum += sums_[node];
        return sum;
    }

    void clear() { std::fill(sums_.begin(), sums_.end(), 0.0); }

private:
    std::vector<double> sums_;
};

// Rows in runs. Those of one run are not earlier than each other.
struct Sequence {
    const std::uint8_t* opens;  // whether each row is the first of its run
    const std::int64_t* ranks;
    const double* weights;
    std::size_t size;
    std::size_t rank_count;
    bool backwards;

    std::size_t row_at(std::size_t turn) const { return backwards ? size - 1 - turn : turn; }
    bool starts_run(std::size_t turn) const { return turn == 0 || opens[backwards ? size - turn : turn]; }
};

// A row in its band. The answers take the place of what they are found from.
union BandedRow {
    struct {
        std::uint32_t run, rank;
        double weight;
    } given;
    struct {
        double ahead, level;
    } found;
};

class Bands {
public:
    explicit Bands(const Sequence& rows) : rows_(rows) {
        constexpr std::size_t most_bands = 512;
        while ((rows.rank_count >> shift_) >= most_bands) ++shift_;
        starts_.assign((rows.rank_count >> shift_) + 2, 0);
        for (std::size_t row = 0; row < rows.size; ++row) ++starts_[band_of(row) + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    }

    // Deals the rows in turn, and gives each the earlier weight in the bands ahead of its own.
    void deal(BandedRow* banded, double* ahead) const {
        FenwickTree tree(count());
        std::vector<std::size_t> next(starts_);
        std::size_t run_start = 0;
        for (std::size_t turn = 0; turn < rows_.size; ++turn) {
            for (; rows_.starts_run(turn) && run_start < turn; ++run_start) {
                const std::size_t done = rows_.row_at(run_start);
                if (rows_.weights[done] != 0) tree.add(band_of(done), rows_.weights[done]);
            }
            const std::size_t row = rows_.row_at(turn), band = band_of(row);
            const auto rank_in_band = static_cast<std::uint32_t>(rows_.ranks[row] & (width() - 1));
            ahead[row] = tree.sum_before(band);
            prefetch_after(banded + next[band]);
            banded[next[band]++].given = {static_cast<std::uint32_t>(run_start), rank_in_band, rows_.weights[row]};
        }
    }

    void weigh_within(BandedRow* banded) const {
        FenwickTree tree(width());
        std::vector<double> at_rank(width());
        std::vector<BandedRow> run;
        for (std::size_t band = 0; band < count(); ++band) {
            tree.clear();
            std::fill(at_rank.begin(), at_rank.end(), 0.0);
            run.clear();
            for (std::size_t place = starts_[band]; place < starts_[band + 1]; ++place) {
                const BandedRow row = banded[place];
                if (!run.empty() && run.back().given.run != row.given.run) {
                    for (const BandedRow& done : run) {
                        tree.add(done.given.rank, done.given.weight);
                        at_rank[done.given.rank] += done.given.weight;
                    }
                    run.clear();
                }
                if (row.given.weight != 0) run.push_back(row);
                banded[place].found = {tree.sum_before(row.given.rank), at_rank[row.given.rank]};
            }
        }
    }

    // Takes the answers back out in the order in which the rows were dealt.
    void collect(const BandedRow* banded, double* ahead, double* level) const {
        std::vector<std::size_t> next(starts_);
        for (std::size_t turn = 0; turn < rows_.size; ++turn) {
            const std::size_t row = rows_.row_at(turn);
            const BandedRow* answer = banded + next[band_of(row)]++;
            prefetch_after(answer);
            ahead[row] += answer->found.ahead;
            level[row] = answer->found.level;
        }
    }

private:
    std::size_t band_of(std::size_t row) const { return static_cast<std::size_t>(rows_.ranks[row]) >> shift_; }
    std::size_t count() const { return starts_.size() - 1; }
    std::size_t width() const { return std::size_t{1} << shift_; }

    Sequence rows_;
    unsigned shift_ = 0;
    std::vector<std::size_t> starts_;
};

// `banded` is scratch room for one item to a row.
inline void weigh_earlier(const Sequence& rows, BandedRow* banded, double* ahead, double* level) {
    const Bands bands(rows);
    bands.deal(banded, ahead);
    bands.weigh_within(banded);
    bands.collect(banded, ahead, level);
}

}  // namespace aurocs
