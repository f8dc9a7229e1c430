#pragma once

#include <ockham/core/types.hpp>

namespace ockham {

/// Predictions as a constant and one effect for each column.
struct ShapleyValues {
    /// The mean prediction for the training rows.
    double base = 0;
    /// For each row and column. A row's effects add up to its prediction less `base`.
    RowMatrix<double> effects = {};
};

}  // namespace ockham
