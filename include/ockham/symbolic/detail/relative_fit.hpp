#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/detail/optimum.hpp>

namespace ockham::detail::symbolic::curve {

/// Finds the best fit to rows with some weights.
using Optimiser = std::function<Optimum(const Observations&, const Budget&)>;

inline Vector fitted_by(const Curve& curve, const Optimum& fit) {
    return VariableProjection(curve, fit.rows).fitted(fit.values);
}

/// The fit for noise that is a share of the curve. The search divides residuals by the target; they
/// are then divided by the fit itself until it settles (Carroll and Ruppert, 1988).
inline Optimum relative_optimum(const Curve& curve, const Observations& rows,
                                const Optimiser& optimise, const Budget& budget) {
    Optimum fit = optimise(rows.relative_to(rows.y), budget);
    for (int pass = 0; pass < 30 && fit.converged; ++pass) {
        const Vector before = fit.rows.root_weight;
        fit.rows = rows.relative_to(fitted_by(curve, fit));
        static_cast<Solution&>(fit) = polish(curve, fit.rows, fit.values, budget);
        const auto settled = [&](Index i) {
            return std::abs(fit.rows.root_weight[i] / before[i] - 1) < 1e-9;
        };
        if (all_of(first_indices(rows.size()), settled)) break;
    }
    return fit;
}

/// Whether the target spans two full decades, and is quieter on its smaller half. Differences of
/// neighbouring residuals show the noise even where an absolute fit has neglected the small rows.
inline bool may_be_relative(const Optimum& absolute) {
    const Vector sizes = absolute.rows.y.cwiseAbs();
    if (!absolute.finite() || sizes.maxCoeff() < 100 * sizes.minCoeff()) return false;
    List<Index> order = first_indices(sizes.size() - 1);
    sort_by(order, [&](Index i) { return sizes[i] + sizes[i + 1]; });
    double smaller_half = 0, all = 0;
    for (Index k = 0; k < order.size(); ++k) {
        all += std::pow(absolute.residuals[order[k] + 1] - absolute.residuals[order[k]], 2);
        if (k < order.size() / 2) smaller_half = all;
    }
    return order.size() < 32 || smaller_half < all / 4;
}

/// The fit on one of `scales`, or on the likelier of two.
inline std::pair<Optimum, ErrorScale> likeliest_fit(const Curve& curve, const Observations& rows,
                                                    const List<ErrorScale>& scales,
                                                    const Optimiser& optimise,
                                                    const Budget& budget) {
    using enum ErrorScale;
    if (scales[0] == relative) return {relative_optimum(curve, rows, optimise, budget), relative};
    Optimum first = optimise(rows, budget);
    const bool exact = std::sqrt(first.error) <= 16 * rows.rounding();
    if (scales.size() == 1 || exact || budget.stopped() || !may_be_relative(first))
        return {std::move(first), absolute};
    Optimum second = relative_optimum(curve, rows, optimise, budget.scaled(0.4));
    const auto nats = [&](const Optimum& fit, ErrorScale scale) {
        return negative_log_likelihood(rows.y.data(), fitted_by(curve, fit), scale);
    };
    const ErrorScale scale =
        second.converged ? likelier_scale(nats(first, absolute), nats(second, relative)) : absolute;
    return {scale == relative ? std::move(second) : std::move(first), scale};
}

}  // namespace ockham::detail::symbolic::curve
