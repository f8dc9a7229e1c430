#pragma once

#include <ockham/symbolic/detail/variable_projection.hpp>

namespace ockham::detail::symbolic::curve {

/// When a descent ends.
struct Stopping {
    Index steps = 500;
    /// It has converged once a Gauss-Newton step is predicted to gain less than this share of the
    /// error.
    double tolerance = 1e-22;
    /// It gives up once it is converging to an error above this.
    double rival = infinity;
    /// Is told the error before each step, and returns whether to take it.
    std::function<bool(double)> proceed = {};
};

/// The damped Gauss-Newton steps from one point. They are found as z = Dd, where D holds the
/// lengths of the Jacobian's columns, so that the parameters' units do not matter (Moré, 1978).
class Steps {
public:
    /// Updates `scale`, which is D. It shrinks only slowly, lest a parameter that has little effect
    /// for the moment be flung far away.
    Steps(VariableProjection& problem, const Solution& from, Vector& scale)
        : curve_(problem.curve()),
          from_(from),
          local_(problem.linearise(from.values)),
          scale_(scale),
          low_(scale.size()),
          high_(scale.size()),
          gradient_(transposed_product(local_.q, from.residuals)) {
        for (Index j = 0; const Index k : curve_.nonlinear()) {
            scale[j] = std::max({length_of(local_.r.col(j)), scale[j] / 2, 1e-300});
            local_.r.col(j) /= scale[j];
            low_[j] = (curve_.low()[k] - from.values[k]) * scale[j];
            high_[j] = (curve_.high()[k] - from.values[k]) * scale[j];
            ++j;
        }
    }

    /// Minimises ‖r − Jz‖² + damping ‖z‖² within the bounds.
    Vector step(double damping) const { return towards(gradient_, damping); }

    /// The step z, corrected for the curvature that it met: the residuals r are replaced by r(z) +
    /// Jz. Like geodesic acceleration (Transtrum and Sethna, 2012) this follows a curved valley,
    /// but it needs no second derivative.
    Vector corrected(const Vector& z, const Solution& reached, double damping) const {
        return towards(transposed_product(local_.q, reached.residuals) + product(local_.r, z),
                       damping);
    }

    /// The fall in the error that the linearisation predicts.
    double predicted_gain(const Vector& z) const {
        const Vector change = product(local_.r, z);
        return change.dot(Vector(gradient_ + gradient_ - change));
    }

    Vector values_after(const Vector& z) const {
        Vector values = from_.values;
        for (Index j = 0; const Index k : curve_.nonlinear()) {
            values[k] += z[j] / scale_[j];
            if (z[j] <= low_[j]) values[k] = curve_.low()[k];
            if (z[j] >= high_[j]) values[k] = curve_.high()[k];
            ++j;
        }
        return curve_.clamped(values);
    }

private:
    Vector towards(const Vector& projected, double damping) const {
        const Index count = projected.size();
        Matrix a = Matrix::Zero(2 * count, count);
        Vector b = Vector::Zero(2 * count);
        for (Index j = 0; j < count; ++j) {
            for (Index i = 0; i < count; ++i) a(i, j) = local_.r(i, j);
            a(count + j, j) = std::sqrt(damping);
            b[j] = projected[j];
        }
        return bounded_least_squares(a, b, low_, high_);
    }

    const Curve& curve_;
    const Solution& from_;
    Linearisation local_;
    const Vector& scale_;
    Vector low_, high_, gradient_;
};

/// Takes one step, with more damping until the error falls; nothing if no step lowers it. A change
/// in the error below `rounding_error` cannot be measured, so a step that is predicted to gain no
/// more is accepted unless it does harm.
inline std::optional<Solution> damped_step(VariableProjection& problem, const Steps& steps,
                                           const Solution& from, double rounding_error,
                                           double& damping) {
    for (int failures = 0; damping < 1e40; ++failures) {
        const Vector z = steps.step(damping);
        const double predicted_gain = steps.predicted_gain(z);
        Solution next = problem.solve(steps.values_after(z));
        if (predicted_gain <= rounding_error) {
            damping = std::max(damping / 100, 1e-30);
            if (next.error <= from.error + rounding_error) return next;
            break;
        }
        if (next.finite() && from.error - next.error < predicted_gain / 2) {
            const Vector bent = steps.corrected(z, next, damping);
            if ((bent - z).norm() < z.norm()) {
                Solution other = problem.solve(steps.values_after(bent));
                if (other.error < next.error) next = std::move(other);
            }
        }
        const double gain = (from.error - next.error) / predicted_gain;
        if (gain > 0) {
            const double factor = gain > 0.9 ? 0.05 : gain > 0.6 ? 0.3 : gain > 0.25 ? 1 : 3;
            damping = std::max(damping * factor, 1e-30);
            return next;
        }
        damping = std::max(damping, 1e-18) * std::ldexp(3, failures);
    }
    return std::nullopt;
}

/// Descends from `best` to the nearest minimum. Convergence is judged by the predicted gain of an
/// undamped step, since in a narrow valley the damped steps are tiny long before the minimum.
inline Solution levenberg_marquardt(VariableProjection& problem, Solution best,
                                    const Stopping& stopping = {}) {
    if (!best.finite()) return best;
    const double rounding = problem.rows().rounding();
    Vector scale = Vector::Zero(problem.curve().nonlinear().size());
    double damping = 1e-3, last_gain = infinity;
    best.converged = false;
    for (Index step = 0, idle = 0; scale.size() > 0; ++step) {
        const Steps steps(problem, best, scale);
        const double predicted_gain = steps.predicted_gain(steps.step(0));
        const double rounding_error = rounding * (2 * std::sqrt(best.error) + rounding);
        if (predicted_gain <= stopping.tolerance * best.error || idle == 30) break;
        if (predicted_gain <= rounding_error && predicted_gain >= last_gain) break;
        if (predicted_gain < 0.01 * best.error && best.error - 10 * predicted_gain > stopping.rival)
            return best;
        if (step == stopping.steps || (stopping.proceed && !stopping.proceed(best.error))) {
            // The criterion of R's `nls`, which is looser than ours, is good enough at a limit.
            if (predicted_gain <= std::max(rounding_error, 1e-10 * best.error)) break;
            return best;
        }
        std::optional<Solution> next = damped_step(problem, steps, best, rounding_error, damping);
        if (!next) break;
        idle = best.error - next->error > rounding_error ? 0 : idle + 1;
        last_gain = predicted_gain;
        best = *std::move(next);
    }
    best.converged = true;
    return best;
}

}  // namespace ockham::detail::symbolic::curve
