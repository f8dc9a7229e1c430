#pragma once

// The hyperparameters of a Gaussian process. Each row x becomes a point z in three steps:
//
//     tⱼ = the column, centred and scaled, with heavy tails drawn in
//     uⱼ = tⱼ + Σ height × S((tⱼ − centre) / width), for S(v) = v / √(1 + v²)     (the warp)
//     zⱼ = scaleⱼ × (uⱼ + Σ shearⱼₗ uₗ)                                           (the metric)
//
// The kernel is a function of r² = ‖z − z′‖², to which a label adds scale² where it differs.

#include <ockham/core/types.hpp>
#include <ockham/smooth/gp_kernel.hpp>

#include <cmath>

namespace ockham::detail::kriging {

/// A smooth step, which stretches an axis near its centre.
struct WarpStep {
    double centre = 0;
    double width = 1;
    double height = 0;

    double shape(double t) const {
        const double v = (t - centre) / width;
        return v / std::sqrt(1 + v * v);
    }

    double shape_slope(double t) const {
        const double v = (t - centre) / width, square = 1 + v * v;
        return 1 / (width * square * std::sqrt(square));
    }
};

/// A column that is not constant. That of a label has only a scale, and its coordinate is the code.
struct Axis {
    Index column = 0;
    double centre = 0;
    double spread = 1;
    /// With v = (x − centre) / spread, t is asinh(tail × v) / tail, or v if this is 0.
    double tail = 0;
    List<WarpStep> warp = {};
    /// One over the length scale.
    double scale = 1;

    double standardized(double x) const {
        const double v = (x - centre) / spread;
        return tail > 0 ? std::asinh(tail * v) / tail : v;
    }

    double warped(double t) const {
        double u = t;
        for (const WarpStep& step : warp) u += step.height * step.shape(t);
        return u;
    }

    /// du / dx.
    double slope(double x) const {
        const double t = standardized(x);
        double sum = 1;
        for (const WarpStep& step : warp) sum += step.height * step.shape_slope(t);
        return sum / (spread * std::hypot(1.0, tail * (x - centre) / spread));
    }
};

/// The axis `to` gains `amount` times the axis `from`.
struct Shear {
    Index to = 0;
    Index from = 0;
    double amount = 0;
};

struct Prior {
    GpKernel kernel = GpKernel::matern32;
    /// The variance of the noise at a row of weight 1, over that of the function.
    double noise_ratio = 0.1;
    /// The first `numeric` are numbers, and the rest labels.
    List<Axis> axes = {};
    Index numeric = 0;
    List<Shear> shears = {};
    /// The target is `mean` + `unit` × the process. A row's weight counts in `weight_unit`s.
    double mean = 0;
    double unit = 1;
    double weight_unit = 1;
    /// How many numbers the rows effectively decided in choosing all this.
    double freedom = 0;

    Index size() const { return axes.size(); }

    /// From t to u and z.
    void place(const double* t, double* u, double* z) const {
        for (Index j = 0; j < size(); ++j) u[j] = axes[j].warped(t[j]);
        mix(u, z);
    }

    /// From u to z.
    void mix(const double* u, double* z) const {
        std::copy_n(u, size(), z);
        for (const Shear& shear : shears) z[shear.to] += shear.amount * u[shear.from];
        for (Index j = 0; j < numeric; ++j) z[j] *= axes[j].scale;
    }

    /// For each axis, the distance r that a change of 1 in its u makes.
    List<double> rates() const {
        List<double> found;
        for (const Axis& axis : axes) found.push_back(axis.scale);
        for (const auto& [to, from, amount] : shears)
            found[from] = std::hypot(found[from], amount * axes[to].scale);
        return found;
    }

    /// Turns a gradient with respect to the numeric z into one with respect to u.
    void pull_back(const double* by_z, double* by_u) const {
        for (Index j = 0; j < numeric; ++j) by_u[j] = axes[j].scale * by_z[j];
        for (const auto& [to, from, amount] : shears)
            by_u[from] += amount * axes[to].scale * by_z[to];
    }
};

/// Below this noise ratio, rounding would decide whether a covariance matrix can be factored.
inline constexpr double least_noise_ratio = 1e-14;

}  // namespace ockham::detail::kriging
