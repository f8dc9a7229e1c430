#pragma once

#include <ockham/core/dataset.hpp>

namespace ockham {

/// Predictions for some rows of a table, each by a model that was fitted without that row.
template <Real T = double>
struct HeldOut {
    /// The whole table, with its groups or time order.
    Dataset<T> data;
    /// The position in `data` of each prediction's row.
    std::vector<Index> rows = {};
    Eigen::VectorXd predictions = {};

    /// The target less each prediction. One that is not finite counts as infinitely wrong.
    Eigen::ArrayXd errors() const {
        detail::require(std::ssize(rows) == predictions.size(), "there are ", predictions.size(),
                        " held-out predictions for ", rows.size(), " rows");
        Eigen::ArrayXd found(predictions.size());
        for (Index i = 0; const Index row : rows) {
            detail::require(row >= 0 && row < data.rows(), "the held-out row ", row,
                            " is out of range: the data has ", data.rows(), " rows");
            const double error = data.target()[row] - predictions[i];
            found[i++] = std::isnan(error) ? detail::infinity : error;
        }
        return found;
    }
};

}  // namespace ockham
