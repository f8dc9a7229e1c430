#pragma once

#include <ockham/core/types.hpp>

namespace ockham {

/// Estimates, each with a lower and an upper bound.
struct Intervals {
    Eigen::VectorXd estimate = {};
    Eigen::VectorXd lower = {};
    Eigen::VectorXd upper = {};
};

/// Where prediction intervals come from.
enum class IntervalMethod {
    none,
    /// Student's t with each row's leverage: for least squares whose terms the target did not
    /// choose, and whose held-out errors do not speak against its assumptions.
    exact,
    conformal,
    /// A model's own, where there are no held-out errors: the `prediction_band` of a fitted curve,
    /// or the intervals of a Gaussian process on many or dependent rows.
    band,
    /// A multiple of a Gaussian process's deviation, which its own held-out errors set.
    posterior
};

}  // namespace ockham
