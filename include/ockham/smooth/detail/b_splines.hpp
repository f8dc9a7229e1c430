#pragma once

// Cubic B-splines whose end knots are repeated, so that k knots carry k + 2 of them.

#include <ockham/core/types.hpp>

#include <algorithm>
#include <cmath>
#include <span>

namespace ockham::detail::additive {

/// The stretch of an axis's coefficients that one cell reads, and the weight of each.
struct Band {
    double weights[4] = {1, 0, 0, 0};
    int first = 0;
    /// 4 on a spline, and 1 for a label or a missing value.
    int count = 1;
};

/// Knot i, or the nearest that there is.
inline double knot_at(std::span<const double> knots, Index i) {
    return knots.data()[std::clamp<Index>(i, 0, std::ssize(knots) - 1)];
}

/// The k for which x lies between knots k and k + 1. The last knot is in the last interval.
inline Index interval_of(std::span<const double> knots, double x) {
    Index k = 0;
    for (Index left = std::ssize(knots) - 1; left > 1; left -= left / 2)
        k += knots.data()[k + left / 2] <= x ? left / 2 : 0;
    return k;
}

/// The four B-splines that are not 0 at x, which is within the knots, or else their derivatives.
/// The recurrence is de Boor's (1972), which raises the degree by one at each step.
template <bool Derivatives = false>
Band b_splines(std::span<const double> knots, double x) {
    const Index k = interval_of(knots, x);
    // The distances from x to the three knots on each side.
    const double l0 = x - knot_at(knots, k), r0 = knot_at(knots, k + 1) - x;
    const double l1 = x - knot_at(knots, k - 1), r1 = knot_at(knots, k + 2) - x;
    const double l2 = x - knot_at(knots, k - 2), r2 = knot_at(knots, k + 3) - x;
    // Each is a B-spline of degree 0, 1 or 2 over the width of its support.
    const double flat = 1 / (l0 + r0);
    const double line[] = {r0 * flat / (l1 + r0), l0 * flat / (l0 + r1)};
    const double arc[] = {r0 * line[0] / (l2 + r0), (l1 * line[0] + r1 * line[1]) / (l1 + r1),
                          l0 * line[1] / (l0 + r2)};
    const auto first = static_cast<int>(k);
    if constexpr (Derivatives)
        return {{-3 * arc[0], 3 * (arc[0] - arc[1]), 3 * (arc[1] - arc[2]), 3 * arc[2]}, first, 4};
    return {
        {r0 * arc[0], l2 * arc[0] + r1 * arc[1], l1 * arc[1] + r2 * arc[2], l0 * arc[2]}, first, 4};
}

/// Greville's abscissa of B-spline j: the coefficients that make the spline equal to x.
inline double greville(std::span<const double> knots, Index j) {
    const double middle = knot_at(knots, j - 1);
    return middle + ((knot_at(knots, j - 2) - middle) + (knot_at(knots, j) - middle)) / 3;
}

/// What a cell reads along a `TermAxis`. Beyond the knots, that is what the nearest one reads.
template <class Axis>
Band band_at(const Axis& axis, double x) {
    if (std::isnan(x)) return {.first = static_cast<int>(axis.size() - 1)};
    if (!axis.is_spline()) return {.first = axis.levels > 0 ? static_cast<int>(x) : 0};
    return b_splines(axis.knots, std::clamp(x, axis.knots.front(), axis.knots.back()));
}

/// The cell that coefficient j of a `TermAxis` stands for.
template <class Axis>
double cell_of(const Axis& axis, Index j) {
    if (j == axis.size() - 1) return not_a_number;
    return axis.levels > 0 ? static_cast<double>(j) : greville(axis.knots, j);
}

/// Σ weight × `coefficient(j)`, for weights that add up to `total`. It is taken about one of the
/// coefficients, so that equal ones give a stretch that is exactly level.
template <std::invocable<Index> Coefficient>
double combine(const Band& band, const Coefficient& coefficient, double total = 1) {
    const Index j = band.first;
    if (band.count == 1) return total * coefficient(j);
    const double anchor = coefficient(j + 1);
    return total * anchor + (band.weights[0] * (coefficient(j) - anchor) +
                             band.weights[2] * (coefficient(j + 2) - anchor) +
                             band.weights[3] * (coefficient(j + 3) - anchor));
}

}  // namespace ockham::detail::additive
