#pragma once

#include <ockham/core/dataset.hpp>

namespace ockham {

/// A row that a model misses by so much that it sways every score.
struct DominantRow {
    /// Its position, from 0, before any selection.
    Index row = 0;
    /// Its share of the squared leave-one-out error of least squares.
    double share = 0;
    /// The feature or the target in which it lies furthest outside the other rows, with its value
    /// and their range. If it lies outside in none, the target.
    std::string column = {};
    double value = 0;
    double others_low = 0;
    double others_high = 0;
};

/// Up to five rows that dominate the error, the worst first. They are judged by least squares,
/// whose error on a row that it has not seen is residual / (1 - leverage) and needs no refit.
///
/// A row dominates if that error is over five times the RMSE of the rest, and it makes 5% of the
/// squared error, or 1% while it drags the whole fit (Cook's distance above 1). A table with
/// under three rows for each term, or with rows × terms² above 10¹⁰, is not examined.
template <Real T>
std::vector<DominantRow> dominant_rows(const Dataset<T>& given);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/compare/detail/influence.hpp>
#endif
