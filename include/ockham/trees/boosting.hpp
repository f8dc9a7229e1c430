#pragma once

#include <ockham/trees/boosting_options.hpp>
#include <ockham/trees/ensemble_model.hpp>

namespace ockham {

/// Boosted trees, with the loss after each round.
template <Real T>
class BoostingModel : public EnsembleModel<T> {
public:
    /// An ensemble, with its errors along the way.
    BoostingModel(EnsembleModel<T> ensemble, std::vector<double> round_errors = {})
        : EnsembleModel<T>(std::move(ensemble)), errors_(std::move(round_errors)) {}

    /// The number of trees: one for each round and member.
    Index rounds() const { return std::ssize(this->trees()); }
    /// The mean loss before the first round and after each that was tried: on the held-out rows if
    /// it stopped early, and otherwise on the training rows.
    const std::vector<double>& errors() const { return errors_; }

private:
    std::vector<double> errors_;
};

/// Gradient-boosted trees, with splits found on histograms.
struct Boosting {
    /// The number of trees in each member. If it is not given, early stopping chooses it.
    std::optional<Index> rounds = {};
    /// The share of each tree's correction that is applied. Less needs more rounds, and often
    /// predicts a little better.
    double learning_rate = 0.1;
    BoostingLoss loss = BoostingLoss::squared;
    /// The quantile that `BoostingLoss::quantile` predicts.
    double quantile = 0.5;
    /// This and the next three limit each tree, as in `Tree`.
    Index max_leaves = 31;
    std::optional<Index> max_depth = {};
    /// If not given, 20, or a hundredth of the rows if that is less.
    std::optional<Index> min_leaf = {};
    double min_gain = 0;
    /// The most bins in a column, up to 255.
    Index bins = 255;
    /// The chance that a row takes part in a round.
    double row_share = 1;
    /// The share of the columns that a split tries, rounded up.
    double feature_share = 1;
    Splits splits = Splits::greedy;
    /// Shrinks each leaf towards 0, as this many more rows with no residual would.
    double leaf_penalty = 0;
    /// The number of boosted models to average. Each stops early on another part of the rows.
    Index members = 1;
    /// Numeric columns in which the prediction must never fall, and never rise.
    std::vector<std::string> increasing = {};
    std::vector<std::string> decreasing = {};
    /// The share of the rows on which early stopping measures the loss.
    double validation_share = 0.15;
    /// Whether the model learns from the held-out rows too, once they have chosen the rounds.
    bool refit = true;
    /// An iteration is a round, and the error is that of `BoostingModel::errors`. Early stopping
    /// defaults to 2000 iterations and a patience of 50.
    Limits limits = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;

    /// Adds trees, each fitted to what those before it leave.
    template <Real T>
    BoostingModel<T> fit(const Dataset<T>& given) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/boosting_rounds.hpp>
#endif
