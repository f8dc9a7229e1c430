#pragma once

#include <ockham/trees/ensemble_model.hpp>

namespace ockham {

/// The mean of many trees, with what they predicted for the training rows that they did not see.
template <Real T>
class ForestModel : public EnsembleModel<T> {
public:
    /// An ensemble, with its out-of-bag predictions and their MSE.
    ForestModel(EnsembleModel<T> ensemble, Eigen::VectorX<T> unseen_predictions = {},
                double unseen_mse = detail::not_a_number)
        : EnsembleModel<T>(std::move(ensemble)),
          predictions_(std::move(unseen_predictions)),
          error_(unseen_mse) {
        detail::require(!(error_ < 0), "the out-of-bag error is ", error_,
                        ", but must be at least 0");
    }

    /// For each training row of weight above 0, the mean of the trees that did not draw it; NaN if
    /// all did.
    const Eigen::VectorX<T>& out_of_bag_predictions() const { return predictions_; }
    /// The weighted MSE of those predictions; NaN if there are none.
    double out_of_bag_error() const { return error_; }

private:
    Eigen::VectorX<T> predictions_;
    double error_;
};

/// A random forest (Breiman, 2001): the mean of unpruned trees, each grown on a bootstrap sample,
/// with a fresh draw of columns at each split.
struct Forest {
    /// More trees never overfit; they only cost time.
    Index trees = 100;
    /// The share of the columns that a split tries, rounded up. With 1, this is plain bagging.
    double feature_share = 0.5;
    /// The size of each bootstrap sample, as a share of the rows or groups. With
    /// `random_thresholds` twice as many are drawn.
    double row_share = 1;
    /// The fewest distinct rows in a leaf. This and the next three are as in `Tree`.
    Index min_leaf = 1;
    std::optional<Index> max_depth = {};
    std::optional<Index> max_leaves = {};
    double min_gain = 0;
    /// Whether each column offers one threshold drawn at random, and not its best. These are
    /// extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), which suit smooth targets.
    bool random_thresholds = false;
    /// An iteration is a tree, and the error is the out-of-bag MSE.
    Limits limits = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;

    /// Grows the trees, on threads.
    template <Real T>
    ForestModel<T> fit(const Dataset<T>& given) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/bagging.hpp>
#endif
