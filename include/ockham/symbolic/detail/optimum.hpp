#pragma once

#include <ockham/symbolic/detail/canonical_solution.hpp>
#include <ockham/symbolic/detail/global_search.hpp>

namespace ockham::detail::symbolic::curve {

/// A finished fit.
struct Optimum : Solution {
    /// The rows with the weights that it was fitted at.
    Observations rows = {};
    /// The lower error of another minimum, which was passed over for the one at the given values.
    double passed_over = not_a_number;
};

/// The minimum nearest to `values`, to the last digit.
inline Solution polish(const Curve& curve, const Observations& rows, const Vector& values,
                       const Budget& budget) {
    VariableProjection problem(curve, rows);
    const auto proceed = [&](double error) { return budget.take_step(rows.mean_square(error)); };
    return levenberg_marquardt(problem, problem.solve(values),
                               {.steps = rows.size() > 2000 ? 150 : 500, .proceed = proceed});
}

inline Solution canonical(const Curve& curve, const Observations& rows, Solution found,
                          const Vector& given) {
    if (!found.finite()) return found;
    VariableProjection problem(curve, rows);
    return CanonicalSolution(problem, std::move(found), given)();
}

/// Whether a descent ended where no nonlinear parameter has a standard error above its own size.
inline bool is_well_determined(const Curve& curve, const Observations& rows, const Solution& end) {
    if (!end.converged) return false;
    const ThinQr qr(VariableProjection(curve, rows).linearise(end.values).r);
    const double deviation = std::sqrt(end.error / static_cast<double>(rows.size()));
    Vector variances = Vector::Zero(qr.size());
    for (Index j = 0; j < qr.size(); ++j) {
        if (!qr.independent(j)) return false;
        const Vector column = qr.inverse_column(j, deviation);
        for (Index k = 0; k <= j; ++k) variances[k] += column[k] * column[k];
    }
    for (Index j = 0; const Index k : curve.nonlinear()) {
        if (std::sqrt(variances[j++]) > std::abs(end.values[k]) && curve.inside(k, end.values[k]))
            return false;
    }
    return true;
}

/// Whether `local` fits a feature that `lowest` leaves in its residuals r: rᵀ(r − r_local) > 25 σ².
/// σ² comes from differences of neighbouring residuals, which a smooth feature hardly affects.
inline bool explains_another_feature(const Solution& local, const Solution& lowest) {
    const Vector& r = lowest.residuals;
    double variance = 0;
    for (Index i = 1; i < r.size(); ++i) variance += std::pow(r[i] - r[i - 1], 2);
    variance /= static_cast<double>(2 * (r.size() - 1));
    return local.converged && r.dot(r) - r.dot(local.residuals) > 25 * variance;
}

/// The best fit to sorted rows. `given` has a value to start from, or NaN, for each parameter.
///
/// Given values may be meant to pick one feature, such as the smaller of two peaks, and then their
/// minimum is kept. If it is merely a worse account of the same data, the lowest is taken.
inline Optimum find_optimum(const Curve& curve, const Observations& rows, const Vector& given,
                            const Budget& budget, Random& generator) {
    const auto search = [&](const Vector& start) {
        const Solution found = search_globally(curve, rows, start, budget, generator);
        return found.finite() ? polish(curve, rows, found.values, budget) : found;
    };
    const auto beyond_doubt = [&](const Solution& end) {
        // A pattern in the residuals takes many rows to show.
        return rows.size() >= 100 && is_well_determined(curve, rows, end) &&
               !is_autocorrelated(end.residuals);
    };
    Solution best = search(given);
    double passed_over = not_a_number;
    if (open_in(curve, given) != curve.nonlinear() && !budget.stopped() && !beyond_doubt(best)) {
        Solution other = search(Vector::Constant(given.size(), not_a_number));
        const bool lower = other.error + std::pow(16 * rows.rounding(), 2) < 0.9999 * best.error;
        if (lower && explains_another_feature(best, other)) {
            passed_over = other.error;
        } else if (lower || (other.converged && !best.converged)) {
            best = std::move(other);
        }
    }
    return {canonical(curve, rows, std::move(best), given), rows, passed_over};
}

}  // namespace ockham::detail::symbolic::curve
