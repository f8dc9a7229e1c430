#pragma once

#include <algorithm>
#include <cmath>

namespace ockham {

/// The weighted sums from which every metric follows. Those of disjoint rows add and subtract.
struct ErrorSums {
    double weight = 0;
    double absolute = 0;       ///< Σ w |truth - predicted|
    double squared = 0;        ///< Σ w (truth - predicted)²
    double truth = 0;          ///< Σ w (truth - origin), for an origin that all rows share
    double truth_squared = 0;  ///< Σ w (truth - origin)²

    /// Adds one row, given by its error and its truth less the origin.
    void add(double error, double centred_truth, double row_weight) {
        if (row_weight == 0) return;
        weight += row_weight;
        absolute += row_weight * std::abs(error);
        squared += row_weight * error * error;
        truth += row_weight * centred_truth;
        truth_squared += row_weight * centred_truth * centred_truth;
    }

    /// Adds the sums of other rows.
    void merge(const ErrorSums& other) {
        *this = {weight + other.weight, absolute + other.absolute, squared + other.squared,
                 truth + other.truth, truth_squared + other.truth_squared};
    }

    /// The sums without a part of their rows.
    ErrorSums without(const ErrorSums& part) const {
        return {weight - part.weight, std::max(absolute - part.absolute, 0.0),
                std::max(squared - part.squared, 0.0), truth - part.truth,
                truth_squared - part.truth_squared};
    }
};

}  // namespace ockham
