#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/linear/loss.hpp>

namespace ockham::detail {

/// The squared, absolute and Huber losses in one form. For a residual r,
///
///     ψ(r) = clamp(gain × r, ±limit) is its influence, which sets the step, and
///     ρ(r) = cost_scale × c (2 r - c), with c = clamp(r, ±knee), is its cost.
template <Real T>
struct SgdLoss {
    T gain;
    T limit;
    T knee;
    T cost_scale;

    /// Huber's `threshold` is in standardised units.
    static SgdLoss of(Loss kind, double threshold) {
        // Absolute loss is Huber's with a knee at rounding, scaled to slope 1.
        constexpr T sharp = std::numeric_limits<T>::epsilon(), huge = std::numeric_limits<T>::max();
        if (kind == Loss::absolute) return {1 / sharp, 1, sharp, 1 / (2 * sharp)};
        const T bend = kind == Loss::huber && threshold < huge ? static_cast<T>(threshold) : huge;
        return {1, bend, bend, 1};
    }

    /// Replaces a residual r, or each in a vector, by ψ(r).
    template <class V>
    [[OCKHAM_ALWAYS_INLINE]] void to_influence(V& residual) const {
        residual *= gain;
        residual = OCKHAM_SELECT(residual < limit, residual, limit);
        residual = OCKHAM_SELECT(residual > -limit, residual, -limit);
    }

    /// Adds the weighted cost of a residual, or of each in a vector.
    template <class V>
    [[OCKHAM_ALWAYS_INLINE]] void add_cost(V& sum, const V& residual, const V& weight) const {
        V c = OCKHAM_SELECT(residual < knee, residual, knee);
        c = OCKHAM_SELECT(c > -knee, c, -knee);
        sum += weight * (c * cost_scale) * (2 * residual - c);
    }
};

}  // namespace ockham::detail
