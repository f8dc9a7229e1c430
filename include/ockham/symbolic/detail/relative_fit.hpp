#pragma once

#include <ockham/core/detail/order.hpp>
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

/// Whether the target spans two full decades, and is quieter on its smaller half. Differences of
/// neighbouring residuals show the noise even where an absolute fit has neglected the small rows.
inline bool may_be_relative(const Optimum& absolute) {
    const Vector sizes = absolute.rows.y.cwiseAbs();
    if (!absolute.finite() || sizes.maxCoeff() < 100 * sizes.minCoeff()) return false;
    const Index gaps = sizes.size() - 1;
    const Vector jumps =
        (absolute.residuals.head(gaps) - absolute.residuals.tail(gaps)).cwiseAbs2();
    List<Index> order = first_indices(gaps);
    sort_by(order, [&](Index i) { return sizes[i] + sizes[i + 1]; });
    double small = 0;
    for (Index k = 0; k < gaps / 2; ++k) small += jumps[order[k]];
    return gaps < 32 || small < jumps.sum() / 4;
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
