#pragma once

#include <ockham/mpi/neighbor_index.hpp>
#include <ockham/neighbors/knn.hpp>
#include <ockham/stream/detail/factor_bytes.hpp>

namespace ockham {
namespace detail {

/// The columns of all ranks' rows, with their levels, ranges and deviations.
inline TableSummary summary_of_all(const Ranks& ranks, const TableSummary& mine) {
    const auto write = [](const TableSummary& table) {
        ByteWriter out;
        out.put(table);
        return std::move(out).finish();
    };
    const auto merge = [&](const std::string& lower, const std::string& higher) {
        TableSummary both = ByteReader(lower).summary();
        both.merge(ByteReader(higher).summary());
        return write(both);
    };
    return ByteReader(reduce_bytes(ranks, write(mine), merge)).summary();
}

}  // namespace detail

namespace mpi {

/// A k-NN model whose training rows stay on their ranks. Every rank must call `predict`, each with
/// the rows that it wants predicted: the same, its own, or none.
template <Real T>
class KnnModel {
public:
    /// The training columns, with their labels and ranges on all ranks.
    const Schema& schema() const { return encoding_.schema(); }
    /// The training rows of all ranks.
    const NeighborIndex<T>& index() const { return index_; }

    /// One prediction for each row. Columns are matched by name and levels by label.
    Eigen::VectorX<T> predict(const Dataset<T>& my_rows) const {
        return together(index_.communicator(), [&] {
            if (my_rows.rows() == 0) return predict_encoded({});
            const auto rows = detail::align<T>(schema(), my_rows, detail::Missing::refuse);
            return predict_encoded(encoding_.transform(rows.view()));
        });
    }

    /// One prediction for each row of a matrix whose columns are in the training order.
    template <class X>
    Eigen::VectorX<T> predict(const Eigen::DenseBase<X>& my_features) const {
        return together(index_.communicator(), [&] {
            if (my_features.rows() == 0) return predict_encoded({});
            const detail::AsRows<T> rows(my_features);
            detail::require_width(schema(), my_features.cols());
            detail::require_valid_rows(schema(), rows.view(), detail::Missing::refuse);
            return predict_encoded(encoding_.transform(rows.view()));
        });
    }

private:
    template <Real U>
    friend KnnModel<U> fit(MPI_Comm communicator, const Knn& learner, const Dataset<U>& my_rows);

    KnnModel(MPI_Comm among, const Knn& learner, const Schema& all, const Dataset<T>& mine)
        : learner_(learner),
          encoding_(all, false),
          index_(among,
                 (mine.rows() > 0 ? encoding_.transform(mine)
                                  : mine.select_columns(std::vector<Index>()))
                     .features(),
                 learner.index_options(encoding_)),
          targets_(mine.target()),
          weights_(mine.has_weights() ? mine.weights()
                                      : Eigen::VectorX<T>::Ones(mine.rows()).eval()) {}

    Eigen::VectorX<T> predict_encoded(const RowMatrix<T>& queries) const {
        detail::SpreadAnswers answers =
            index_.answer({queries.data(), queries.rows(), queries.cols()}, learner_.k);
        // Each neighbour's rank supplies its target and weight, which it then names by position.
        Eigen::VectorX<T> targets = Eigen::VectorX<T>::Zero(answers.nearest.size());
        Eigen::VectorX<T> weights = targets;
        for (Index i = 0; i < targets.size(); ++i) {
            const Index row = std::exchange(answers.nearest[i].row, i) - index_.first_row();
            if (row < 0 || row >= targets_.size()) continue;
            targets[i] = targets_[row];
            weights[i] = weights_[row];
        }
        const detail::Ranks ranks(index_.communicator());
        detail::overlay(ranks, targets.data(), targets.size());
        detail::overlay(ranks, weights.data(), weights.size());
        Eigen::VectorX<T> predictions(queries.rows());
        for (Index q = 0; q < predictions.size(); ++q) {
            predictions[q] =
                detail::average_targets(answers.mine(q), learner_.weighting, targets, weights);
        }
        return predictions;
    }

    Knn learner_;
    OneHotModel<T> encoding_;
    NeighborIndex<T> index_;
    Eigen::VectorX<T> targets_;  // of this rank's rows
    Eigen::VectorX<T> weights_;
};

/// What `learner.fit` gives on all ranks' rows in rank order. The communicator must outlive it.
template <Real T>
KnnModel<T> fit(MPI_Comm communicator, const Knn& learner, const Dataset<T>& my_rows) {
    return together(communicator, [&] {
        Dataset<T> mine = my_rows.drop_absent();
        if (mine.rows() > 0) mine = detail::training_rows(mine);
        const TableSummary all =
            detail::summary_of_all(detail::Ranks(communicator), TableSummary::of(mine));
        detail::require(all.rows > 0, "there are no rows to fit");
        learner.require_k(all.rows);
        OneHot::require_few_levels(all.schema);
        return KnnModel<T>(communicator, learner, all.schema, mine);
    });
}

}  // namespace mpi
}  // namespace ockham
