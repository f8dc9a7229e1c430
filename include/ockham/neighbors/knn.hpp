#pragma once

#include <ockham/core/subset_scorer.hpp>
#include <ockham/neighbors/knn_model.hpp>
#include <ockham/prepare/scale.hpp>

namespace ockham {

/// k-nearest-neighbour regression.
struct Knn {
    /// More neighbours smooth the noise, and the detail with it.
    Index k = 5;
    Weighting weighting = Weighting::uniform;
    /// Applies to numeric columns. A differing level adds 2 to a squared distance, which is what a
    /// standardised column adds on average.
    Scaling scaling = Scaling::standard;
    Distance distance = Distance::euclidean;
    SearchMethod method = SearchMethod::automatic;

    /// Indexes the rows.
    template <Real T>
    KnnModel<T> fit(const Dataset<T>& given) const;

    /// How distance is measured among the outputs of `encoding`.
    template <Real T>
    IndexOptions index_options(const OneHotModel<T>& encoding) const;

    /// Refuses a k that so many training rows cannot supply.
    void require_k(Index rows) const {
        detail::require(k >= 1 && k <= rows, "Knn.k is ", k,
                        ", but must be from 1 to the number of training rows, ", rows);
    }

    /// Fewer neighbours make a more flexible model.
    double complexity() const { return 1 / static_cast<double>(k); }

    /// For subset search: candidates that add one column share the distances over the others.
    template <Real T>
    std::shared_ptr<const SubsetScorer<T>> subset_scorer(const Dataset<T>& data) const;

    /// Out-of-fold predictions; leave-one-out builds only one index.
    template <Real T>
    std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data, const Folds& folds) const;

    /// Out-of-fold predictions of all candidates, from one search a fold for every k and weighting.
    template <Real T>
    static std::optional<Eigen::MatrixX<T>> out_of_fold_all(std::span<const Knn> candidates,
                                                            const Dataset<T>& given,
                                                            const Folds& folds);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/neighbors/detail/knn_fit.hpp>
#endif
