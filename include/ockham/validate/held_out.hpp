#pragma once

#include <ockham/core/concepts.hpp>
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

    /// Takes the predictions of `model`, which was fitted with these rows, if even those are worse.
    /// A search may find better formulas in its folds than on all rows, and the folds' errors would
    /// then flatter the one that is kept. At most 2,000 evenly spaced rows decide.
    template <Model<T> M>
    void allow_for(const M& model) {
        const Eigen::ArrayXd held = errors();
        detail::List<Index> some;
        double squares = 0;
        for (Index i = 0; i < held.size(); i += detail::divide_up(held.size(), 2000)) {
            some.push_back(rows.data()[i]);
            squares += held[i] * held[i];
        }
        const Dataset<T> sample = data.select_rows(some);
        const Eigen::VectorXd own = sample.target().template cast<double>() -
                                    detail::predict_all(model, sample).template cast<double>();
        if (own.squaredNorm() > squares)
            predictions =
                detail::predict_all(model, data.select_rows(rows)).template cast<double>();
    }
};

}  // namespace ockham
