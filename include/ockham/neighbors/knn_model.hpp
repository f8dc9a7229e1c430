#pragma once

#include <ockham/core/predictor.hpp>
#include <ockham/neighbors/neighbor_index.hpp>
#include <ockham/prepare/one_hot.hpp>

namespace ockham {

/// How much each of the k neighbours counts, on top of its row's weight.
enum class Weighting {
    uniform,
    /// In proportion to 1 / distance. Neighbours at distance 0, if there are any, share it all.
    inverse_distance
};

namespace detail {

/// The weighted mean of the neighbours' targets. `weights` is empty if rows are unweighted.
template <Real T>
T average_targets(std::span<const Neighbor> nearest, Weighting weighting,
                  const Eigen::VectorX<T>& targets, const Eigen::VectorX<T>& weights) {
    const Neighbor& first = nearest.front();
    const double origin = targets[first.row];
    double sum = 0, total = 0;
    for (const Neighbor& point : nearest) {
        double weight = weights.size() > 0 ? weights[point.row] : 1;
        // Relative to the nearest, so that tiny distances cannot overflow.
        if (weighting == Weighting::inverse_distance && point.distance > first.distance) {
            weight *= first.distance / point.distance;
        }
        sum += weight * (targets[point.row] - origin);
        total += weight;
    }
    return static_cast<T>(origin + sum / total);
}

}  // namespace detail

/// Predicts the weighted mean target of the k nearest training rows.
template <Real T>
class KnnModel : public Predictor<KnnModel<T>, T> {
    using Base = Predictor<KnnModel, T>;
    friend Base;

public:
    /// `points` indexes the encoded training rows; `row_weights` may be empty.
    KnnModel(OneHotModel<T> terms, NeighborIndex<T> points, Eigen::VectorX<T> row_targets,
             Eigen::VectorX<T> row_weights, Index neighbors, Weighting how);

    /// The number of neighbours.
    Index k() const { return k_; }
    /// How their distances count.
    Weighting weighting() const { return weighting_; }
    /// How its columns become terms.
    const OneHotModel<T>& encoding() const { return encoding_; }
    /// The encoded training rows, with the columns' scales in its options.
    const NeighborIndex<T>& index() const { return index_; }
    /// One for each point of the index.
    const Eigen::VectorX<T>& targets() const { return targets_; }
    /// One for each point; empty if the rows were unweighted.
    const Eigen::VectorX<T>& weights() const { return weights_; }

    /// As in `Predictor`: its predictions move in jumps.
    static std::string without_gradient() { return "k nearest neighbours"; }

private:
    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const;

    T predict_row(const auto& row) const {
        return predict_cells(detail::RowBuffer<T>(this->schema().size(), row).view());
    }
    T predict_cells(const RowsView<T>& cells) const;

    OneHotModel<T> encoding_;
    NeighborIndex<T> index_;
    Eigen::VectorX<T> targets_;
    Eigen::VectorX<T> weights_;
    Index k_;
    Weighting weighting_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/neighbors/detail/prediction.hpp>
#endif
