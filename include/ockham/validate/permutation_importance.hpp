#pragma once

#include <ockham/core/concepts.hpp>
#include <ockham/core/detail/inputs.hpp>
#include <ockham/core/random.hpp>
#include <ockham/stats/metrics.hpp>

namespace ockham {

/// How columns are shuffled for `permutation_importance`.
struct Shuffles {
    /// Shuffles of each column.
    Index repeats = 5;
    std::uint64_t seed = 0;
};

/// How much worse a model scores when one column is shuffled.
struct ColumnImportance {
    std::string name = {};
    /// The mean over the shuffles, in the metric's units. Above 0 is worse, whatever its direction.
    double loss = 0;
    /// That of the mean over the shuffles; NaN if there is only one.
    double standard_error = 0;
};

/// The importance of each column of `data` to any model (Breiman, 2001). Rows that the model was
/// not fitted on show what helps it predict; its training rows show only what it uses.
template <Real T, Model<T> M, Scoring S = Metric>
std::vector<ColumnImportance> permutation_importance(const M& model, const Dataset<T>& data,
                                                     const Shuffles& options = {},
                                                     const S& metric = mse) {
    detail::require(options.repeats >= 1, "Shuffles.repeats is ", options.repeats,
                    ", but must be at least 1");
    const Dataset<T> rows = detail::training_rows(data, detail::Missing::allow);
    const Eigen::VectorXd truth = rows.target().template cast<double>();
    Eigen::VectorXd weights(rows.rows());
    for (Index i = 0; i < rows.rows(); ++i) weights[i] = rows.weight(i);
    const auto loss_on = [&](const Dataset<T>& table) {
        const Eigen::VectorXd predicted = detail::predict_all(model, table).template cast<double>();
        return (metric.higher_is_better ? -1 : 1) *
               static_cast<double>(metric(truth, predicted, weights));
    };
    const double intact = loss_on(rows);

    detail::List<ColumnImportance> columns(rows.cols());
    parallel_for(rows.cols(), [&](Index j) {
        Random generator(options.seed, static_cast<std::uint64_t>(j));
        detail::List<Index> order = detail::first_indices(rows.rows());
        Eigen::ArrayXd losses(options.repeats);
        for (double& loss : losses) {
            generator.shuffle(order);
            RowMatrix<T> shuffled = rows.features();
            for (Index i = 0; i < rows.rows(); ++i) shuffled(i, j) = rows.features()(order[i], j);
            loss = loss_on(rows.with_features(std::move(shuffled), rows.schema())) - intact;
        }
        const double variance =
            (losses - losses.mean()).square().mean() / static_cast<double>(options.repeats - 1);
        columns[j] = {rows.schema().column(j).name, losses.mean(), std::sqrt(variance)};
    });
    return columns;
}

}  // namespace ockham
