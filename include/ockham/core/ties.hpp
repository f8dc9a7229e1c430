#pragma once

#include <algorithm>
#include <cmath>

namespace ockham {

/// Distances, gains and scores that differ by less than this share of their size are
/// ties, and go to the lowest index. Otherwise a change of units would reorder them by rounding.
inline constexpr double tie_tolerance = 1e-10;

namespace detail {

/// Whether `a` is lower than `b` by more than a tie. NaN ranks after every number.
inline bool clearly_lower(double a, double b) {
    if (std::isnan(b)) return !std::isnan(a);
    return b - a > tie_tolerance * std::min(std::abs(a), std::abs(b)) ||
           (a < b && std::isinf(b - a));
}

}  // namespace detail
}  // namespace ockham
