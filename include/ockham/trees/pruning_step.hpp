#pragma once

#include <ockham/validate/criterion.hpp>

namespace ockham {

/// One tree on the cost-complexity path.
struct PruningStep {
    /// The least SSE a leaf at which this tree minimises SSE + penalty × leaves.
    double penalty = 0;
    Index leaves = 0;
    /// Over the training rows.
    double sse = 0;
    /// The cross-validated MSE; NaN where there is none.
    Score validation = {};
};

}  // namespace ockham
