#pragma once

#include <ockham/stats/detail/quantile.hpp>
#include <ockham/trees/boosting_options.hpp>
#include <ockham/trees/detail/targets.hpp>

namespace ockham::detail {

/// A loss's negative gradient and its curvature, up to a common factor.
struct Slope {
    double gradient = 0, curvature = 0;

    void add(double weight, const Slope& row) {
        gradient += weight * row.gradient;
        curvature += weight * row.curvature;
    }
};

/// A loss as a function of a row's target y and its *fit*. The fit is the residual r = y - f for a
/// sum of leaves f, or under a log link the mean μ = exp(f), so that a leaf updates it in one step.
struct Loss {
    static constexpr double least_mean = 1e-150;  // keeps y² / μ finite

    BoostingLoss kind;
    double quantile;  // a half for the absolute loss

    bool squared() const { return kind == BoostingLoss::squared; }
    bool log_link() const { return kind == BoostingLoss::poisson || kind == BoostingLoss::gamma; }
    bool by_quantiles() const { return !squared() && !log_link(); }

    /// The fit of a row whose prediction is `predicted`.
    double fit(double y, double predicted) const { return log_link() ? predicted : y - predicted; }

    /// The fit once a leaf's value is added.
    double after(double fit, double value) const {
        return log_link() ? std::max(fit * std::exp(value), least_mean) : fit - value;
    }

    /// The same for some rows of one leaf.
    void add(double value, std::span<const Entry> rows, double* fits) const {
        if (log_link()) {
            const double factor = std::exp(value);
            for (const Entry row : rows) fits[row] = std::max(fits[row] * factor, least_mean);
        } else {
            for (const Entry row : rows) fits[row] -= value;
        }
    }

    /// Under a log link it is the unit deviance (McCullagh and Nelder, 1989).
    double operator()(double y, double fit) const {
        if (squared()) return fit * fit;
        if (kind == BoostingLoss::absolute || kind == BoostingLoss::relative) return std::abs(fit);
        if (kind == BoostingLoss::quantile) return std::max(quantile * fit, (quantile - 1) * fit);
        if (kind == BoostingLoss::gamma) return 2 * (y / fit - 1 - std::log(y / fit));
        return 2 * ((y > 0 ? y * std::log(y / fit) : 0) - y + fit);
    }

    /// With respect to f. The gamma loss has its expected curvature, and a residual within
    /// `rounding` of 0 has no sign.
    Slope slope(double y, double fit, double rounding) const {
        if (squared()) return {fit, 1};
        if (kind == BoostingLoss::poisson) return {y - fit, fit};
        if (kind == BoostingLoss::gamma) return {y / fit - 1, 1};
        return {quantile * (fit > rounding) + (quantile - 1) * (fit < -rounding), 1};
    }

    /// The leaf value that minimises a smooth loss on rows with these total slopes. Under a log
    /// link that is log(Σ y / Σ μ) or log(mean of y / μ), which for a leaf of zeros needs a floor.
    double best_step(const Slope& sums) const {
        const double ratio = sums.curvature > 0 ? sums.gradient / sums.curvature : 0;
        return log_link() ? std::log1p(std::max(ratio, -0.9)) : ratio;
    }

    /// A loss of targets that were measured in `unit`, in the user's units.
    double rescaled(double loss, double unit) const {
        if (kind == BoostingLoss::gamma) return loss;
        return squared() ? loss * unit * unit : loss * unit;
    }
};

}  // namespace ockham::detail
