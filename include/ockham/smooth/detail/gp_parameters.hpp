#pragma once

// The numbers that the search for a prior varies.

#include <ockham/smooth/detail/gp_prior.hpp>

namespace ockham::detail::kriging {

/// The `noise` is the log of its ratio, and it changes with the prediction at the rate `tilt`. An
/// axis's log scale is the `common` one plus its own `scale`, so that the latter can be shrunk
/// towards 0, as shears and warps are.
enum class Role { noise, tilt, common, scale, shear, warp };

inline constexpr int role_count = 6;

struct Parameter {
    Role role = Role::noise;
    /// Which axis or shear, and which step of the axis's warp.
    Index owner = 0;
    Index step = 0;
    double value = 0;
    /// Before the rows are seen it is normal about `centre`, with a deviation of `unit` times that
    /// of its role.
    double centre = 0;
    double unit = 1;

    /// How far it may go in the direction of a step.
    double room(double change) const {
        if (role == Role::tilt) return std::max(1.5 - (change < 0 ? -value : value), 0.0);
        if (role == Role::noise && change < 0)
            return std::max(value - std::log(least_noise_ratio), 0.0);
        return infinity;
    }
};

/// Every list of parameters starts with these.
inline constexpr Index noise_parameter = 0, tilt_parameter = 1, common_parameter = 2;

/// A prior, with the parameters that it follows from.
struct Setting {
    Prior prior = {};
    List<Parameter> parameters = {};
    /// Whether the noise stays at its least.
    bool noiseless = false;
    /// For each role. Those of the last three are learnt.
    double deviations[role_count] = {8, 1, 2, 1, 0.1, 0.1};

    double precision(const Parameter& parameter) const {
        const double deviation = parameter.unit * deviations[static_cast<int>(parameter.role)];
        return 1 / (deviation * deviation);
    }

    /// The negative log density of the parameters of `other`, but for a constant.
    double penalty(const Setting& other) const {
        double sum = 0;
        for (const Parameter& parameter : other.parameters) {
            const double gap = parameter.value - parameter.centre;
            sum += precision(parameter) * gap * gap / 2;
        }
        return sum;
    }

    /// Brings the prior up to date.
    void apply() {
        prior.noise_ratio = std::exp(parameters[noise_parameter].value);
        const double common = std::exp(parameters[common_parameter].value);
        for (Axis& axis : prior.axes) axis.scale = common;
        for (const auto& [role, owner, step, value, centre, unit] : parameters) {
            if (role == Role::scale) prior.axes[owner].scale *= std::exp(value);
            if (role == Role::shear) prior.shears[owner].amount = value;
            if (role == Role::warp) prior.axes[owner].warp[step].height = value;
        }
    }

    /// Takes away all shears, or all warps.
    void remove(Role role) {
        std::erase_if(parameters, [&](const Parameter& one) { return one.role == role; });
        if (role == Role::shear) prior.shears.clear();
        for (Axis& axis : prior.axes) {
            if (role == Role::warp) axis.warp.clear();
        }
    }
};

}  // namespace ockham::detail::kriging
