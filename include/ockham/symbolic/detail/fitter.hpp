#pragma once

#include <ockham/symbolic/detail/moments.hpp>

namespace ockham::detail::symbolic {

/// How hard to try.
struct Effort {
    Index steps = 0;
    /// Stop when a step promises less than this share of the error.
    double tolerance = 1e-3;
    /// Stop when a step does not promise to get below this error.
    double hopeless = infinity;
    /// An error that counts as none.
    double floor = 0;
    double damping = 1e-5;
};

struct Fit {
    double error = infinity;
    /// One for each term; 0 for a term that the earlier ones explain.
    List<double> coefficients = {};
    /// Those of the fitted expression.
    Square<double> moments = Square<double>();
    /// Whether it stopped for want of progress, and not of steps.
    bool converged = true;
};

/// Factors `moments`. A column that the earlier ones explain to the rounding of `S` is left out.
template <Real S>
Cholesky<double> factor(const Square<double>& moments, Index first_damped = 0, double damping = 0) {
    constexpr double resolution = std::same_as<S, float> ? 1e-9 : 1e-14;
    Square<double> damped = moments;
    for (Index j = first_damped; j + 1 < moments.size(); ++j) damped[j][j] *= 1 + damping;
    return {std::move(damped), [&](Index j, double left, const double* /*combination*/) {
                return !(left > resolution * moments[j][j]);
            }};
}

/// Fits the numbers of expressions by Levenberg-Marquardt. The terms' coefficients are solved for
/// exactly at every step, which is variable projection (Golub and Pereyra, 1973; Kaufman, 1975).
template <Real S>
class Fitter {
public:
    explicit Fitter(const Customs& customs) : moments_(customs) {}

    /// Leaves the best numbers that it finds in `forest`.
    Fit operator()(Expression& forest, const Sample<S>& sample, Form form, const Effort& effort) {
        const List<Unknown> unknowns = effort.steps > 0 ? unknowns_of(forest) : List<Unknown>();
        const Index parameters = parameters_in(unknowns);
        double damping = effort.damping;
        Point best = solve(moments_(forest, unknowns, sample, form), parameters, damping);
        for (Index step = 0; parameters > 0 && std::isfinite(best.fit.error); ++step) {
            if (best.promise > effort.hopeless || best.fit.error <= effort.floor ||
                best.fit.error - best.promise <= effort.tolerance * best.fit.error) {
                break;
            }
            best.fit.converged = step < effort.steps;
            if (!best.fit.converged) break;
            trial_ = forest;
            for (const Unknown& unknown : unknowns) {
                // Each derivative is that of its own term, before the term's coefficient.
                const double scale = form == Form::terms ? best.fit.coefficients[unknown.tree] : 1;
                if (scale != 0) trial_[unknown.node].value += best.steps[unknown.parameter] / scale;
            }
            Point next = solve(moments_(trial_, unknowns, sample, form), parameters, damping / 10);

            if (next.fit.error < best.fit.error && has_finite_numbers(trial_)) {
                damping /= 10;
                best = std::move(next);
                std::swap(forest, trial_);
            } else {
                damping = std::max(30 * damping, 1e-8);
                best = solve(std::move(best.fit.moments), parameters, damping);
            }
        }
        return std::move(best.fit);
    }

    double work() const { return moments_.work(); }

private:
    struct Point {
        Fit fit = {};
        List<double> steps = {};
        /// The error after those steps, if the expression were linear in its numbers.
        double promise = infinity;
    };

    static Point solve(Square<double> moments, Index parameters, double damping) {
        const Index last = moments.size() - 1, terms = last - parameters;
        Point point;
        for (Index j = 0; j <= last; ++j) {
            if (!std::isfinite(moments[j][j])) return point;
        }
        const Cholesky<double> factors = factor<S>(moments, terms, damping);
        // The factor's leading block is that of the terms alone.
        const double* explained = factors.lower()[last];
        point.fit.error = std::max(moments[last][last] - dot(explained, explained, terms), 0.0);
        point.fit.coefficients.resize(terms);
        for (Index j = 0; j < terms; ++j) {
            subtract_multiple(point.fit.coefficients.data(), -explained[j], factors.inverse()[j],
                              j + 1);
        }
        point.steps.resize(parameters);
        for (Index j = 0; j < parameters; ++j) point.steps[j] = factors.slope(terms + j);
        point.promise = factors.residual_norm() * factors.residual_norm();
        point.fit.moments = std::move(moments);
        return point;
    }

    Moments<S> moments_;
    Expression trial_;
};

}  // namespace ockham::detail::symbolic
