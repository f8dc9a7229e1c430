#pragma once

#include <ockham/neighbors/detail/scratch.hpp>
#include <ockham/neighbors/knn_model.hpp>

namespace ockham {

template <Real T>
KnnModel<T>::KnnModel(OneHotModel<T> terms, NeighborIndex<T> points, Eigen::VectorX<T> row_targets,
                      Eigen::VectorX<T> row_weights, Index neighbors, Weighting how)
    : Base(terms.schema()),
      encoding_(std::move(terms)),
      index_(std::move(points)),
      targets_(std::move(row_targets)),
      weights_(std::move(row_weights)),
      k_(neighbors),
      weighting_(how) {
    detail::require(k_ >= 1 && k_ <= index_.rows(), "Knn.k is ", k_,
                    ", but must be from 1 to the number of training rows, ", index_.rows());
    detail::require(index_.rows() == index_.next_row(),
                    "a k-NN model needs an index from which no point was removed");
    detail::require_width(encoding_.output_schema(), index_.cols());
    detail::require(targets_.size() == index_.rows() && targets_.allFinite(),
                    "a k-NN model needs one finite target for each point");
    detail::require(weights_.size() == 0 || (weights_.size() == index_.rows() &&
                                             weights_.allFinite() && weights_.minCoeff() > 0),
                    "a k-NN model needs no weights, or one above 0 for each point");
}

template <Real T>
Eigen::VectorX<T> KnnModel<T>::predict_rows(const RowsView<T>& rows) const {
    const detail::AsRows<T> queries = this->schema().has_categories()
                                          ? detail::AsRows<T>(encoding_.transform(rows))
                                          : detail::AsRows<T>(rows);
    Eigen::VectorX<T> predictions(rows.rows());
    index_.for_each_answer(queries.view(), {k_}, [&](Index query, std::span<Neighbor> nearest) {
        predictions[query] = detail::average_targets(nearest, weighting_, targets_, weights_);
    });
    return predictions;
}

template <Real T>
T KnnModel<T>::predict_cells(const RowsView<T>& cells) const {
    detail::RowBuffer<T> query(index_.cols());
    encoding_.transform_checked(cells, query.data());
    detail::Scratch<Neighbor> room;
    room.grow(0, k_);
    const std::span<Neighbor> nearest(room.get(), room.get() + k_);
    index_.search_one(query.view(), nearest);
    return detail::average_targets(nearest, weighting_, targets_, weights_);
}

}  // namespace ockham
