#pragma once

#include <ockham/linear/sgd.hpp>
#include <ockham/stats/detail/quantile.hpp>

namespace ockham::detail {

inline DescentOptions checked_options(const Sgd& learner) {
    require(learner.penalty >= 0 && learner.penalty < infinity, "Sgd.penalty is ", learner.penalty,
            ", but must be finite and at least 0");
    require(learner.l1 >= 0 && learner.l1 < infinity, "Sgd.l1 is ", learner.l1,
            ", but must be finite and at least 0");
    require(learner.threshold.value_or(1) > 0, "Sgd.threshold is ", learner.threshold.value_or(1),
            ", but must be above 0");
    return DescentOptions(learner);
}

/// The short fit by absolute loss from which Huber's threshold is estimated.
inline Sgd pilot_of(const Sgd& learner) {
    return {.epochs = std::min<Index>(learner.epochs, 100),
            .tolerance = 1e-3,
            .seed = learner.seed,
            .loss = Loss::absolute,
            .limits = {.seconds = learner.limits.seconds},
            .standardize = learner.standardize};
}

/// That threshold, from the sizes of its residuals.
inline double huber_threshold(std::span<WeightedValue> sizes) {
    // The median absolute value of a normal is 0.6745 deviations.
    return std::max(1.345 / 0.6745 * weighted_quantile(sizes, 0.5),
                    std::numeric_limits<double>::min());
}

}  // namespace ockham::detail
