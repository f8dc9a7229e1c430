#pragma once

#include <ockham/core/types.hpp>

namespace ockham {

/// Estimates, each with a lower and an upper bound.
struct Intervals {
    Eigen::VectorXd estimate = {};
    Eigen::VectorXd lower = {};
    Eigen::VectorXd upper = {};
};

}  // namespace ockham
