#pragma once

#include <ockham/core/random.hpp>
#include <ockham/evolve/fitness.hpp>

namespace ockham::detail {

/// Standard normal numbers by Marsaglia's polar method, which is several times as fast as
/// `Random::normal`: one logarithm gives two numbers, and there is no cosine.
inline void fill_normal(List<double>& values, Random& generator) {
    for (Index i = 0; i < values.size();) {
        const std::uint64_t bits = generator.bits();
        const double u = (static_cast<std::int32_t>(bits) + 0.5) * 0x1p-31;
        const double v = (static_cast<std::int32_t>(bits >> 32) + 0.5) * 0x1p-31;
        const double square = u * u + v * v;
        if (square >= 1) continue;
        const double factor = std::sqrt(-2 * std::log(square) / square);
        values[i++] = u * factor;
        if (i < values.size()) values[i++] = v * factor;
    }
}

/// sum += factor × term.
inline void add_multiple(double* OCKHAM_RESTRICT sum, double factor,
                         const double* OCKHAM_RESTRICT term, Index size) {
    for (Index i = 0; i < size; ++i) sum[i] += factor * term[i];
}

inline double sum_of_squares_of(const double* values, Index size) {
    double sum = 0;
    for (Index i = 0; i < size; ++i) sum += values[i] * values[i];
    return sum;
}

/// Sets `order` to the positions of `scores` from best to worst. Only equal scores are ties.
inline void rank_exactly(const List<Fitness>& scores, List<Index>& order) {
    order.resize(scores.size());
    for (Index i = 0; i < order.size(); ++i) order[i] = i;
    std::sort(order.begin(), order.end(), [&](Index i, Index j) {
        return i < j ? !outranks(scores[j], scores[i]) : outranks(scores[i], scores[j]);
    });
}

}  // namespace ockham::detail
