#pragma once

// What the likelihood's second-order expansion says: where to step, how strongly to shrink, and
// whether a kind of parameter is worth having (MacKay, 1992).

#include <ockham/smooth/detail/gp_likelihood.hpp>

#include <numeric>

namespace ockham::detail::kriging {

/// The normal distribution of the parameters, given the expansion and their own prior.
struct Laplace {
    /// From the setting to the mode.
    List<double> step = {};
    List<double> variances = {};
    /// The log likelihood with the parameters integrated out, but for a constant.
    double evidence = -infinity;

    /// `damping` is added to the curvature's diagonal.
    Laplace(const Setting& setting, const Expansion& at, const List<double>& damping)
        : step(damping.size(), 0.0), variances(damping.size(), 0.0) {
        const Index size = damping.size();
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
            factor(q, q) += precision + damping[q];
            descent[q] = -at.gradient[q] - precision * (parameter.value - parameter.centre);
            log_precisions += std::log(precision);
        }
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
inline constexpr double step_limits[role_count] = {4, 1, 1.5, 1, 1};

/// A damping that holds the noise still if it is `fixed`, and leaves all else free.
inline List<double> free_parameters(const Setting& setting, bool fixed_noise) {
    List<double> damping(setting.parameters.size(), 0.0);
    if (fixed_noise) damping[noise_parameter] = 1e30;
    return damping;
}

/// Moves each role's deviation towards the one of most evidence, ‖θ‖² / γ, where γ counts the
/// parameters that the rows decide. One imagined parameter of the usual size keeps it from 0.
inline void learn_deviations(Setting& setting, const Expansion& at, bool fixed_noise) {
    const Laplace mode(setting, at, free_parameters(setting, fixed_noise));
    double squares[role_count] = {}, decided[role_count] = {};
    for (Index p = 0; const Parameter& one : setting.parameters) {
        const auto role = static_cast<int>(one.role);
        const double step = std::clamp(mode.step[p], -step_limits[role], step_limits[role]);
        squares[role] += std::pow((one.value + step - one.centre) / one.unit, 2);
        decided[role] += std::max(0.0, 1 - mode.variances[p++] * setting.precision(one));
    }
    const Setting usual;
    const double nu = 1;
    for (auto role = static_cast<int>(Role::scale); role < role_count; ++role) {
        const double imagined = usual.deviations[role] * usual.deviations[role];
        setting.deviations[role] =
            std::sqrt((squares[role] + nu * imagined) / (decided[role] + nu));
    }
    setting.prior.freedom = std::accumulate(decided, decided + role_count, 0.0);
}

struct NewtonStep {
    List<double> change = {};
    /// The objective's slope along it, and what the expansion says that it will gain.
    double slope = 0;
    double gain = 0;
};

/// Newton's step, with each parameter damped until it is within `trust` times its limit.
inline NewtonStep newton_step(const Setting& setting, const Expansion& at, double trust,
                              bool fixed_noise) {
    const Index size = setting.parameters.size();
    const double room = setting.parameters[noise_parameter].value - std::log(least_noise_ratio);
    List<double> damping = free_parameters(setting, fixed_noise);
    NewtonStep step{List<double>(size)};
    bool within = false;
    for (int round = 0; round < 6 && !within; ++round) {
        const Laplace mode(setting, at, damping);
        within = true;
        for (Index p = 0; p < size; ++p) {
            double limit = trust * step_limits[static_cast<int>(setting.parameters[p].role)];
            if (p == noise_parameter && mode.step[p] < 0) limit = std::clamp(room, 0.0, limit);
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
