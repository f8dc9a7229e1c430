#pragma once

// What the likelihood's second-order expansion says: where to step, how strongly to shrink, and
// whether a kind of parameter is worth having (MacKay, 1992).

#include <ockham/smooth/detail/gp_likelihood.hpp>

#include <numeric>

namespace ockham::detail::kriging {

/// A setting, and the likelihood near it.
struct Trial {
    Setting setting = {};
    Expansion at = {};
};

/// The normal distribution of the parameters, given the expansion and their own prior.
struct Laplace {
    /// From the setting to the mode.
    List<double> step = {};
    List<double> variances = {};
    /// The log likelihood with the parameters integrated out, but for a constant.
    double evidence = -infinity;

    /// Any `damping` is added to the curvature's diagonal.
    explicit Laplace(const Trial& trial, const List<double>& damping = {})
        : step(trial.at.gradient.size(), 0.0), variances(step) {
        const auto& [setting, at] = trial;
        const Index size = step.size();
        PanelMatrix factor;
        factor.reshape_upper(size);
        factor.set_zero();
        List<double> descent(size);
        double log_precisions = 0;
        for (Index q = 0; q < size; ++q) {
            const Parameter& parameter = setting.parameters[q];
            const double precision = setting.precision(parameter);
            double* column = factor.column(q);
            for (Index p = 0; p <= q; ++p) column[p * panel_width] = at.curvature(p, q);
            factor(q, q) += precision + (damping.empty() ? 0 : damping[q]);
            descent[q] = -at.gradient[q] - precision * (parameter.value - parameter.centre);
            log_precisions += std::log(precision);
        }
        if (setting.noiseless) factor(noise_parameter, noise_parameter) = 1e30;  // holds it still
        if (!factor_cholesky(factor)) return;
        step = solve_cholesky(factor, descent);
        variances = inverse_diagonal(factor, size);
        evidence = (std::inner_product(step.begin(), step.end(), descent.begin(), 0.0) +
                    log_precisions - log_determinant(factor)) /
                       2 -
                   setting.penalty(setting);
    }
};

/// The most that one step may change a parameter of each role.
inline constexpr double step_limits[role_count] = {4, 1, 1.2, 1.5, 1, 1};

/// Moves each role's deviation towards the one of most evidence, ‖θ‖² / γ, where γ counts the
/// parameters that the rows decide. One imagined parameter of the usual size keeps it from 0. The
/// move is a short one, since far from the mode the expansion is too poor to trust.
inline void learn_deviations(Trial& trial) {
    const Laplace mode(trial);
    Setting& setting = trial.setting;
    double squares[role_count] = {}, decided[role_count] = {};
    for (Index p = 0; const Parameter& one : setting.parameters) {
        const auto role = static_cast<int>(one.role);
        const double step = std::clamp(mode.step[p], -step_limits[role], step_limits[role]);
        squares[role] += std::pow((one.value + step - one.centre) / one.unit, 2);
        decided[role] += std::max(0.0, 1 - mode.variances[p++] * setting.precision(one));
    }
    const Setting usual;
    for (auto role = static_cast<int>(Role::scale); role < role_count; ++role) {
        const double imagined = usual.deviations[role] * usual.deviations[role];
        const double best = std::sqrt((squares[role] + imagined) / (decided[role] + 1));
        double& deviation = setting.deviations[role];
        const double pace = role == static_cast<int>(Role::scale) ? 1.25 : 1.6;
        deviation = std::min(std::clamp(best, deviation / pace, deviation * pace), 3.0);
    }
    setting.prior.freedom = std::accumulate(decided, decided + role_count, 0.0);
}

/// The curvature after a step, by the update of Broyden, Fletcher, Goldfarb and Shanno.
inline RowMatrix<double> updated_curvature(const Expansion& from, const Expansion& to,
                                           const List<double>& step, double share) {
    const Index size = step.size();
    List<double> expected(size), seen(size);
    for (Index p = 0; p < size; ++p) {
        expected[p] = dot_product(from.curvature.data() + p * size, step.data(), size);
        seen[p] = (to.gradient[p] - from.gradient[p]) / share;
    }
    const double before = dot_product(step.data(), expected.data(), size);
    const double after = dot_product(step.data(), seen.data(), size);
    RowMatrix<double> curvature = from.curvature;
    for (Index p = 0; p < size && before > 0 && after > before / 5; ++p) {
        for (Index q = 0; q < size; ++q)
            curvature(p, q) += seen[p] * seen[q] / after - expected[p] * expected[q] / before;
    }
    return curvature;
}

struct NewtonStep {
    List<double> change = {};
    /// The objective's slope along it, and what the expansion says that it will gain.
    double slope = 0;
    double gain = 0;
};

/// Newton's step, with each parameter damped until it is within `trust` times its limit.
inline NewtonStep newton_step(const Trial& trial, double trust) {
    const auto& [setting, at] = trial;
    const Index size = setting.parameters.size();
    List<double> damping(size, 0.0);
    NewtonStep step{List<double>(size)};
    bool within = false;
    for (int round = 0; round < 6 && !within; ++round) {
        const Laplace mode(trial, damping);
        within = true;
        for (Index p = 0; p < size; ++p) {
            const Parameter& one = setting.parameters[p];
            const double limit =
                std::min(trust * step_limits[static_cast<int>(one.role)], one.room(mode.step[p]));
            step.change[p] = std::clamp(mode.step[p], -limit, limit);
            const double excess = std::abs(mode.step[p]) / (limit + 1e-9) - 1;
            if (excess > 0) damping[p] += excess / mode.variances[p];
            within = within && excess < 0.1;
        }
    }
    double bend = 0;
    for (Index p = 0; p < size; ++p) {
        const Parameter& one = setting.parameters[p];
        const double change = step.change[p], precision = setting.precision(one);
        step.slope += change * (at.gradient[p] + precision * (one.value - one.centre));
        bend += change * change * (at.curvature(p, p) + precision) / 2;
        for (Index q = p + 1; q < size; ++q) bend += change * at.curvature(p, q) * step.change[q];
    }
    step.gain = -step.slope - bend;
    return step;
}

}  // namespace ockham::detail::kriging
