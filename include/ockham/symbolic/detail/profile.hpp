#pragma once

// Profile confidence intervals (Bates and Watts, 1988, section 6.1). With one parameter held at v
// and the others refitted, τ(v) = √(S(v) − Ŝ) / σ. The interval is where τ is below Student's t.

#include <ockham/symbolic/curve_statistics.hpp>
#include <ockham/symbolic/detail/optimum.hpp>

namespace ockham::detail::symbolic::curve {

/// Follows the profile of one parameter to one side.
class Profile {
public:
    /// `slope` is how all parameters move with parameter k, as far as the curve is linear.
    Profile(const Curve& curve, const Optimum& fit, Index k, Vector slope, double side)
        : curve_(curve),
          fit_(fit),
          k_(k),
          side_(side),
          room_(std::abs((side > 0 ? curve.high() : curve.low())[k] - fit.values[k])),
          inner_{0, 0, fit.values},
          slope_(std::move(slope)) {}

    /// The value at which √(S − Ŝ) reaches `rise`, looked for from the distance `guess`. It is the
    /// parameter's bound, which may be infinite, if the error never rises that far.
    double end(double rise, double guess) {
        double distance = std::min(guess / 2, room_);
        Place outer{infinity};
        for (int step = 0; step < 60; ++step) {
            Place here = refit(distance);
            if (std::abs(here.rise / rise - 1) < 1e-6) return value_at(distance);
            const double secant = distance + (rise - here.rise) * (distance - inner_.distance) /
                                                 (here.rise - inner_.rise);
            if (here.rise < rise) {
                if (distance >= std::min(room_, 1e6 * guess)) break;
                slope_ = here.values - inner_.values;
                slope_ *= side_ / (distance - inner_.distance);
                inner_ = std::move(here);
            } else {
                outer = std::move(here);
            }
            // Until the end is bracketed, steps are short enough to stay in the same valley.
            const double near = inner_.distance, far = std::min(outer.distance, 4 * distance);
            const double fallback = outer.distance < infinity ? (near + far) / 2 : far;
            const bool trusted = near < secant && secant < far && (step < 8 || step % 2 == 0);
            distance = std::min(trusted ? secant : fallback, room_);
            if (outer.distance - near < 1e-7 * near) break;
        }
        return outer.distance < infinity ? value_at(distance)
                                         : (side_ > 0 ? curve_.high() : curve_.low())[k_];
    }

private:
    struct Place {
        double distance = 0;
        double rise = 0;
        Vector values = {};
    };

    double value_at(double distance) const { return fit_.values[k_] + side_ * distance; }

    Place refit(double distance) const {
        Vector ahead = inner_.values + side_ * (distance - inner_.distance) * slope_;
        Vector level = inner_.values;
        ahead[k_] = level[k_] = value_at(distance);
        const Curve held = curve_.holding({1, k_}, level);
        VariableProjection problem(held, fit_.rows);
        Solution start = problem.solve(held.clamped(ahead)), other = problem.solve(level);
        if (other.error < start.error) start = std::move(other);
        const double tolerance = 1e-8 / static_cast<double>(fit_.rows.size());
        Solution end = levenberg_marquardt(problem, std::move(start), {50, tolerance});
        return {distance, std::sqrt(std::max(end.error - fit_.error, 0.0)), std::move(end.values)};
    }

    const Curve& curve_;
    const Optimum& fit_;
    Index k_;
    double side_, room_;
    Place inner_;  // the furthest that is known to be inside the interval
    Vector slope_;
};

/// An interval for each parameter of a fit that has a covariance.
inline std::vector<ParameterInterval> profile_intervals(const Curve& curve, const Optimum& fit,
                                                        const CurveStatistics& statistics,
                                                        double level) {
    const double t = statistics.critical_value(level);
    const double rise = t * statistics.deviation / fit.rows.unit;
    const Matrix root = statistics.covariance_root;
    List<ParameterInterval> intervals(curve.size());
    parallel_for(curve.size(), [&](Index k) {
        const double value = fit.values[k], error = statistics.parameters.data()[k].standard_error;
        const ParameterStatus status = statistics.status.data()[k];
        if (status == ParameterStatus::undetermined) return;
        // A fit that is exact to rounding has no profile to follow, and is linear that near.
        if (status == ParameterStatus::fixed || rise < 1e5 * fit.rows.rounding()) {
            intervals[k] = {value - t * error, value + t * error};
            return;
        }
        Vector slope =
            product(root, Vector(statistics.covariance_root.row(k).transpose()) / error) / error;
        double guess = t * error;
        if (status == ParameterStatus::at_bound) {
            Jacobian jacobian(curve.customs());
            jacobian.evaluate(curve.at(fit.values, {1, k}), *fit.rows.x, curve.size());
            guess = rise / length_of(jacobian.by(k).cwiseProduct(fit.rows.root_weight));
            slope.setZero();
        }
        if (!std::isnormal(guess)) return;
        intervals[k] = {Profile(curve, fit, k, slope, -1).end(rise, guess),
                        Profile(curve, fit, k, slope, 1).end(rise, guess)};
    });
    return intervals;
}

}  // namespace ockham::detail::symbolic::curve
