#pragma once

#include <ockham/core/dataset.hpp>

namespace ockham {

/// The rough cost of one tuned fit, in nanoseconds of a present-day core, as a function of the
/// table's shape. It is work and not a clock, so the same rows are sampled on every machine.
struct FitCost {
    double per_row = 0;
    /// For each row and column, where a column is split whole however many labels it has.
    double per_cell = 0;
    /// For each row and one-hot term; for each row and pair of terms; for each triple of terms.
    double per_term = 0;
    double per_pair = 0;
    double per_triple = 0;
    /// The factor where a time order rules out the shortcuts that tuning takes.
    double if_timed = 1;

    /// The rows that about two seconds buy.
    template <Real T>
    double operator()(const Dataset<T>& data) const {
        const Schema& schema = data.schema();
        const double budget = data.times().empty() ? 2e9 : 2e9 / if_timed;
        const double terms = detail::encoded_width(schema);
        const double left = std::max(0.0, budget - per_triple * terms * terms * terms);
        return left / (1 + per_row + per_cell * static_cast<double>(schema.size()) +
                       terms * (per_term + per_pair * terms));
    }
};

}  // namespace ockham
