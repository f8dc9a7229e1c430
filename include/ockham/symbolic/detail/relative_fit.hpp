#pragma once

#include <ockham/symbolic/detail/optimum.hpp>

namespace ockham::detail::curve {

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
        if ((fit.rows.root_weight.array() / before.array() - 1).abs().maxCoeff() < 1e-9) break;
    }
    return fit;
}

/// Whether the target spans two full decades, and an absolute fit leaves what relative noise would:
/// larger residuals on the larger half of the targets, or a pattern where it neglected the small.
inline bool may_be_relative(const Optimum& absolute) {
    const Vector sizes = absolute.rows.y.cwiseAbs();
    if (!absolute.finite() || sizes.maxCoeff() < 100 * sizes.minCoeff()) return false;
    List<Index> order = first_indices(absolute.rows.size());
    sort_by(order, [&](Index i) { return sizes[i]; });
    double small = 0;
    for (Index k = 0; k < order.size() / 2; ++k) small += std::pow(absolute.residuals[order[k]], 2);
    return small < absolute.error / 3 || order.size() < 32 || is_patterned(absolute.residuals);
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
        return gp::negative_log_likelihood(rows.y, fitted_by(curve, fit), scale);
    };
    const ErrorScale scale = second.converged
                                 ? gp::likelier_scale(nats(first, absolute), nats(second, relative))
                                 : absolute;
    return {scale == relative ? std::move(second) : std::move(first), scale};
}

}  // namespace ockham::detail::curve
