#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/detail/linalg/max_terms.hpp>

namespace ockham::detail {

/// The `FitCost` of a family that solves normal equations. Indicators are sparse, so a row costs by
/// its columns and not its terms, and a factorisation by the lesser of the terms and the rows.
struct LinearCost {
    double per_row = 0;
    /// For each row and column; for each row and pair of columns; for each triple of terms.
    double per_cell = 0;
    double per_pair = 0;
    double per_triple = 0;
    /// The factor on the work for each row where a time order makes tuning refit its folds.
    double if_timed = 1;

    /// The rows that about two seconds buy.
    template <Real T>
    double operator()(const Dataset<T>& data) const {
        const double terms = encoded_width(data.schema()),
                     columns = static_cast<double>(data.cols());
        if (terms > max_terms) return 0;
        const auto nanoseconds = [&](double rows) {
            const double each =
                1 + per_row + columns * (per_cell + per_pair * std::min(columns, rows));
            return rows * each * (data.times().empty() ? 1 : if_timed) +
                   per_triple * std::pow(std::min(terms, rows), 3);
        };
        double low = 0, high = 0x1p31;
        while (high - low > 1)
            (nanoseconds((low + high) / 2) > 2e9 ? high : low) = (low + high) / 2;
        return low;
    }
};

}  // namespace ockham::detail
