#pragma once

#include <ockham/core/concepts.hpp>
#include <ockham/core/limits.hpp>
#include <ockham/linear/linear_model.hpp>

namespace ockham {

/// A linear model that was fitted under a penalty.
template <Real T>
class PenalizedModel : public LinearModel<T> {
public:
    /// A linear function, with the record of its fit.
    PenalizedModel(LinearModel<T> function, double strength, double parameters, StopReason reason)
        : LinearModel<T>(std::move(function)),
          penalty_(strength),
          parameters_(parameters),
          reason_(reason) {}

    /// The penalty that it was fitted under.
    double penalty() const { return penalty_; }
    /// The intercept and the effective slopes: the hat matrix's trace, or the lasso's nonzeros.
    double parameter_count() const { return parameters_; }
    /// Why the fit stopped.
    StopReason stop_reason() const { return reason_; }

private:
    double penalty_;
    double parameters_;
    StopReason reason_;
};

}  // namespace ockham
