#pragma once

// Linear fits that wild targets cannot drag far. Wild features still can.

#include <ockham/core/limits.hpp>
#include <ockham/linear/linear_model.hpp>

namespace ockham {

/// A linear model from `LeastAbsolute` or `Huber`.
template <Real T>
class RobustModel : public LinearModel<T> {
public:
    /// A linear function, with the record of its fit.
    RobustModel(LinearModel<T> function, Index parameters, double spread, StopReason reason)
        : LinearModel<T>(std::move(function)),
          parameters_(parameters),
          scale_(spread),
          reason_(reason) {}

    /// The intercept and the terms that are not aliased.
    Index parameter_count() const { return parameters_; }
    /// The mean absolute residual of `LeastAbsolute`, or `Huber`'s estimate of σ.
    double scale() const { return scale_; }
    /// Why the fit stopped.
    StopReason stop_reason() const { return reason_; }

private:
    Index parameters_;
    double scale_;
    StopReason reason_;
};

/// Minimises Σ weight × |residual| exactly. Where many fits tie, it returns one that passes through
/// as many rows as it has coefficients.
struct LeastAbsolute {
    /// An iteration is one simplex step, and the error is the mean absolute residual.
    Limits limits = {};
    ProgressCallback progress = {};

    /// Walks from vertex to vertex until none is better.
    template <Real T>
    RobustModel<T> fit(const Dataset<T>& data) const;
};

/// Huber's (1964) M-estimate: residuals count by their squares up to `threshold` × σ, and by their
/// size beyond. σ is the median absolute residual / 0.6745, re-estimated as in R's `MASS::rlm`.
struct Huber {
    /// Lower resists outliers more. The default is 95% as efficient as least squares on normal
    /// noise.
    double threshold = 1.345;
    /// An iteration is one reweighted fit, 1000 at most by default, and the error is σ.
    Limits limits = {};
    ProgressCallback progress = {};

    /// Reweights and refits until the residuals settle.
    template <Real T>
    RobustModel<T> fit(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/robust_fit.hpp>
#endif
