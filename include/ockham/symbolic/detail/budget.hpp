#pragma once

#include <ockham/core/limits.hpp>

namespace ockham::detail::symbolic::curve {

/// The user's limits, which count the steps of all descents together.
struct StepCounter {
    Monitor monitor;
    std::optional<StopReason> reason = {};
};

/// How much a fit may do.
struct Budget {
    /// The most starts of a global search.
    Index starts = 256;
    /// Multiplies the work that a global search may do, and the starts that must agree.
    double effort = 1;
    StepCounter* counter = nullptr;

    bool stopped() const { return counter != nullptr && counter->reason.has_value(); }

    /// Records a step that starts at this mean squared error. False if a limit had been reached.
    bool take_step(double error) const {
        if (stopped()) return false;
        if (counter != nullptr) counter->reason = counter->monitor.record(error);
        return true;
    }

    Budget scaled(double share) const { return {starts, effort * share, counter}; }
};

}  // namespace ockham::detail::symbolic::curve
