// Sums that round as NumPy's do, so that the kernel and its twin agree to the last bit.
#pragma once

#include <cstddef>

namespace aurocs {

// Two sums that are taken in one pass.
struct TwoSums {
    double first = 0, second = 0;
    TwoSums operator+(TwoSums other) const { return {first + other.first, second + other.second}; }
};

// The sum of term(first) to term(first + count - 1), which are called once each and in order.
// A short stretch is added up in eight lanes, and a longer one in halves, as `numpy.sum` does.
template <class Term>
auto pairwise_sum(std::size_t first, std::size_t count, Term&& term) -> decltype(term(first)) {
    using Sum = decltype(term(first));
    constexpr std::size_t lanes = 8, longest_stretch = 128;
    if (count > longest_stretch) {
        const std::size_t half = count / 2 / lanes * lanes;
        const Sum left = pairwise_sum(first, half, term);
        return left + pairwise_sum(first + half, count - half, term);
    }
    Sum part[lanes] = {};
    std::size_t done = 0;
    for (; done + lanes <= count; done += lanes) {
        for (std::size_t lane = 0; lane < lanes; ++lane) part[lane] = part[lane] + term(first + done + lane);
    }
    Sum sum = ((part[0] + part[1]) + (part[2] + part[3])) + ((part[4] + part[5]) + (part[6] + part[7]));
    for (; done < count; ++done) sum = sum + term(first + done);
    return sum;
}

inline double sum_of(const double* values, std::size_t count) {
    return pairwise_sum(0, count, [=](std::size_t i) { return values[i]; });
}

}  // namespace aurocs
