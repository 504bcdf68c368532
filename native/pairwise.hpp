// Sums that round as NumPy's do, so that the kernel and its twin agree to the last bit.
#pragma once

#include <cstddef>

namespace aurocs {

// Two sums that are taken in one pass.
struct TwoSums {
    double first = 0, second = 0;
    TwoSums operator+(TwoSums other) const { return {first + other.first, second + other.second}; }
};

constexpr std::size_t lanes = 8, longest_stretch = 128;

// Halves the terms until each stretch is short, as `numpy.sum` does. Calls sum_stretch(first, count) in order.
template <class SumStretch>
auto sum_in_halves(std::size_t first, std::size_t count, SumStretch&& sum_stretch)
    -> decltype(sum_stretch(first, count)) {
    if (count <= longest_stretch) return sum_stretch(first, count);
    const std::size_t half = count / 2 / lanes * lanes;
    const auto left = sum_in_halves(first, half, sum_stretch);
    return left + sum_in_halves(first + half, count - half, sum_stretch);
}

// The sum of term(first) to term(first + count - 1), which are called once each and in order.
template <class Term>
auto pairwise_sum(std::size_t first, std::size_t count, Term&& term) {
    using Sum = decltype(term(first));
    return sum_in_halves(first, count, [&term](std::size_t start, std::size_t size) {
        Sum part[lanes] = {};
        std::size_t done = 0;
        for (; done + lanes <= size; done += lanes) {
            for (std::size_t lane = 0; lane < lanes; ++lane) part[lane] = part[lane] + term(start + done + lane);
        }
        Sum sum = ((part[0] + part[1]) + (part[2] + part[3])) + ((part[4] + part[5]) + (part[6] + part[7]));
        for (; done < size; ++done) sum = sum + term(start + done);
        return sum;
    });
}

inline double sum_of(const double* values, std::size_t count) {
    return pairwise_sum(0, count, [=](std::size_t i) { return values[i]; });
}

}  // namespace aurocs
