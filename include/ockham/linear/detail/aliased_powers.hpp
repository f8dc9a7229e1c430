#pragma once

#include <ockham/detail/linalg/least_squares.hpp>
#include <ockham/prepare/detail/chebyshev.hpp>

namespace ockham::detail {

/// Rewrites a fit in a Chebyshev basis so that the raw power of each aliased term has coefficient
/// 0.
///
/// Suppose that total = a + b. The solver drops T₁(total) but keeps T₂(total), which expands into
/// both `total^2` and `total`. Since total - a - b is 0 at every row, a multiple of it can be
/// subtracted to cancel `total` again. The result is what least squares on the raw powers would
/// give.
///
/// That difference is only 0 to rounding, so no multiple may exceed `largest_multiple` times the
/// coefficients. If one would, the fit stays as it is, and the raw power keeps its coefficient.
inline Solution without_aliased_powers(Solution fit, const ChebyshevBasis& basis,
                                       double largest_multiple) {
    const List<List<double>> null_vectors = std::exchange(fit.null_vectors, {});
    if (null_vectors.empty()) return fit;
    const Index terms = fit.terms();
    const Frame& frame = fit.frame;
    // For each aliased power, the terms whose expansion holds it, with its coefficient there in the
    // frame.
    List<List<std::pair<Index, double>>> holders(terms);
    basis.expand([&](Index term, Index power, DoubleDouble factor) {
        if (power >= 0 && !fit.kept(power) && factor.high != 0)
            holders[power].emplace_back(term, factor.high * frame.scale[term]);
    });

    // Each row of L⁻¹ is a function of the terms, and the last is the residual. A null vector
    // brings in lower powers, so the highest goes first.
    List<List<double>> inverse = fit.inverse;
    for (const List<double>& null_vector : null_vectors | std::views::reverse) {
        const Index power = null_vector.size() - 1;
        if (holders[power].empty() || holders[power].front().first != power) continue;
        for (Index row = power + 1; row <= terms; ++row) {
            double multiple = 0;
            for (const auto& [term, factor] : holders[power])
                multiple += term < inverse[row].size() ? factor * inverse[row][term] : 0;
            multiple /= holders[power].front().second;
            if (multiple == 0) continue;
            double largest = 0;
            for (const double entry : fit.inverse[row])
                largest = std::max(largest, std::abs(entry));
            if (!(std::abs(multiple) <= largest_multiple * largest)) return fit;
            subtract_multiple(inverse[row].data(), multiple, null_vector.data(), power + 1);
        }
    }
    for (Index k = 0; k < terms; ++k) {
        const DoubleDouble change = DoubleDouble(fit.inverse[terms][k], -inverse[terms][k]) *
                                    (frame.scale[k] / frame.scale[terms]);
        fit.coefficients[k + 1] += change;
        fit.coefficients[0] -= change * (fit.means[k] / frame.scale[k] + frame.centre[k]);
    }
    fit.inverse = std::move(inverse);
    return fit;
}

}  // namespace ockham::detail
