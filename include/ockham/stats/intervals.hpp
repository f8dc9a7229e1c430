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
    /// The `prediction_band` of a fitted curve that has no held-out errors.
    band
};

}  // namespace ockham
