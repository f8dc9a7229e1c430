#pragma once

#include <ockham/core/types.hpp>

#include <algorithm>

namespace ockham::detail {

/// The cumulative L1 penalty of one coefficient (Tsuruoka, Tsujii and Ananiadou, 2009).
///
/// Soft thresholding by each step's own small penalty leaves few coefficients at 0, because one
/// noisy gradient outweighs it. Here what a coefficient does not use up is kept for later steps.
struct L1Credit {
    /// How far the penalty may still move the coefficient down, and up.
    double down = 0;
    double up = 0;

    /// Adds a step's `penalty`, with the credit held to `most`, and moves `value` towards 0.
    double shrink(double value, double penalty, double most = infinity) {
        down = std::min(down + penalty, most);
        up = std::min(up + penalty, most);
        const double taken = std::max(-up, std::min(value, down));
        down -= taken;
        up += taken;
        return value - taken;
    }
};

}  // namespace ockham::detail
