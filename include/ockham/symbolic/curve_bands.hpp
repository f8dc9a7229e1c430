#pragma once

#include <ockham/stats/intervals.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham {

/// Whether a model has the covariance of its formula's numbers, which the bands need.
template <Real T>
bool has_bands(const SymbolicModel<T>& model) {
    const CurveStatistics& statistics = model.statistics();
    return statistics.has_covariance() &&
           std::ssize(statistics.parameter_of_number) == model.parameter_count();
}

/// Where the true curve lies, at each row of `data`.
template <Real T>
Intervals confidence_band(const SymbolicModel<T>& model, const Dataset<T>& data,
                          double level = 0.95);

/// Where a new measurement will lie. Rows without weights are taken to be as noisy as the training
/// rows were on average.
template <Real T>
Intervals prediction_band(const SymbolicModel<T>& model, const Dataset<T>& data,
                          double level = 0.95);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/delta_method.hpp>
#endif
