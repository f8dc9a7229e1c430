#pragma once

#include <ockham/symbolic/detail/gram_matrix.hpp>

namespace ockham::detail::symbolic {

/// When a fit of numbers stops.
struct FitLimits {
    Index steps = 0;
    /// Stop when a step is predicted to gain less than this share of the error.
    double tolerance = 1e-3;
    /// Give up when a step is not predicted to bring the error below this.
    double abandon_above = infinity;
    /// An error that counts as none.
    double floor = 0;
    double damping = 1e-5;
};

struct Fit {
    double error = infinity;
    /// One for each term; 0 for a term that the earlier ones explain.
    List<double> coefficients = {};
    /// The Gram matrix at the fitted numbers.
    Square<double> gram = Square<double>();
    /// Whether it stopped for want of progress, and not of steps.
    bool converged = true;
};

/// The Cholesky factor of a Gram matrix, whose diagonal from `first_damped` on is multiplied by 1 +
/// damping. A column that depends on the earlier ones, to the precision of `S`, is left out.
template <Real S>
Cholesky<double> factor(const Square<double>& gram, Index first_damped = 0, double damping = 0) {
    constexpr double resolution = std::same_as<S, float> ? 1e-9 : 1e-14;
    Square<double> damped = gram;
    for (Index j = first_damped; j + 1 < gram.size(); ++j) damped[j][j] *= 1 + damping;
    return {std::move(damped), [&](Index j, double left, const double* /*combination*/) {
                return !(left > resolution * gram[j][j]);
            }};
}

/// Fits the numbers of expressions by Levenberg-Marquardt. The terms' coefficients are solved for
/// exactly at every step, which is variable projection (Golub and Pereyra, 1973; Kaufman, 1975).
///
/// A search makes millions of these fits, so this works on the normal equations. The curve fit has
/// its own descent, by QR, since it needs bounds and every digit.
template <Real S>
class Fitter {
public:
    explicit Fitter(const Customs& customs) : gram_(customs) {}

    /// Leaves the best numbers that it finds in `forest`.
    Fit operator()(Expression& forest, const Sample<S>& sample, Form form,
                   const FitLimits& limits) {
        const List<FittedNumber> unknowns =
            limits.steps > 0 ? fitted_numbers_of(forest) : List<FittedNumber>();
        const Index parameters = parameters_in(unknowns);
        double damping = limits.damping;
        Point best = solve(gram_(forest, unknowns, sample, form), parameters, damping);
        for (Index step = 0; parameters > 0 && std::isfinite(best.fit.error); ++step) {
            if (best.predicted_error > limits.abandon_above || best.fit.error <= limits.floor ||
                best.fit.error - best.predicted_error <= limits.tolerance * best.fit.error) {
                break;
            }
            best.fit.converged = step < limits.steps;
            if (!best.fit.converged) break;
            trial_ = forest;
            for (const FittedNumber& unknown : unknowns) {
                // Each derivative is that of its own term, before the term's coefficient.
                const double scale = form == Form::terms ? best.fit.coefficients[unknown.tree] : 1;
                if (scale != 0) trial_[unknown.node].value += best.steps[unknown.parameter] / scale;
            }
            Point next = solve(gram_(trial_, unknowns, sample, form), parameters, damping / 10);

            if (next.fit.error < best.fit.error && has_finite_numbers(trial_)) {
                damping /= 10;
                best = std::move(next);
                std::swap(forest, trial_);
            } else {
                damping = std::max(30 * damping, 1e-8);
                best = solve(std::move(best.fit.gram), parameters, damping);
            }
        }
        return std::move(best.fit);
    }

    double work() const { return gram_.work(); }

private:
    struct Point {
        Fit fit = {};
        List<double> steps = {};
        /// The error after those steps, if the expression were linear in its numbers.
        double predicted_error = infinity;
    };

    static Point solve(Square<double> gram, Index parameters, double damping) {
        const Index last = gram.size() - 1, terms = last - parameters;
        Point point;
        for (Index j = 0; j <= last; ++j) {
            if (!std::isfinite(gram[j][j])) return point;
        }
        const Cholesky<double> factors = factor<S>(gram, terms, damping);
        // The factor's leading block is that of the terms alone.
        const double* explained = factors.lower()[last];
        point.fit.error = std::max(gram[last][last] - dot(explained, explained, terms), 0.0);
        point.fit.coefficients.resize(terms);
        for (Index j = 0; j < terms; ++j) {
            subtract_multiple(point.fit.coefficients.data(), -explained[j], factors.inverse()[j],
                              j + 1);
        }
        point.steps.resize(parameters);
        for (Index j = 0; j < parameters; ++j) point.steps[j] = factors.slope(terms + j);
        point.predicted_error = factors.residual_norm() * factors.residual_norm();
        point.fit.gram = std::move(gram);
        return point;
    }

    GramMatrix<S> gram_;
    Expression trial_;
};

}  // namespace ockham::detail::symbolic
