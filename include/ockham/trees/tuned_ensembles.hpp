#pragma once

#include <ockham/trees/boosting.hpp>
#include <ockham/trees/forest.hpp>
#include <ockham/validate/detail/tried.hpp>

namespace ockham {
namespace detail {

/// The forest with leaves so large that it can be saved, however long the table.
inline Forest small_enough_to_save(Forest forest, Index rows) {
    forest.min_leaf = std::max(forest.min_leaf, rows / most_tuning_rows);
    return forest;
}

/// The settings of a tuned forest, with larger leaves if the table has grown long.
template <Real T>
struct FixedForest {
    FixedSettings<T, Forest> settings;

    TunedModel<T, Forest> fit(const Dataset<T>& data) const {
        FixedSettings<T, Forest> fitting = settings;
        fitting.winner = small_enough_to_save(settings.winner, data.rows());
        return fitting.fit(data);
    }
};

}  // namespace detail

/// A random forest. Its thresholds, share of columns and leaf size are chosen by the out-of-bag
/// error of a few trees, which needs no folds.
struct TunedForest {
    Index trees = 100;
    Index trial_trees = 16;
    std::uint64_t seed = 0;
    /// What the settings are chosen by.
    Metric metric = mse;

    /// Chooses the settings on a sample, and grows the forest on all rows.
    template <Real T>
    TunedModel<T, Forest> fit(const Dataset<T>& data) const;
};

/// The most accurate boosting: the mean of a few models with `Splits::alternating`, stopped early,
/// whose rate, bins and members suit the table.
struct TunedBoosting {
    /// The sizes of tree to try. If there are none, one is taken from the number of rows.
    std::vector<Index> leaves = {};
    Index max_rounds = 700;
    std::uint64_t seed = 0;
    /// With `mae` or `sae` the loss is the absolute, and with `mape` the relative.
    Metric metric = mse;
    /// As in `Boosting`.
    std::vector<std::string> increasing = {};
    std::vector<std::string> decreasing = {};

    /// Boosts with each size of tree, and keeps the best.
    template <Real T>
    TunedModel<T, Boosting> fit(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/boosting_tuning.hpp>
#include <ockham/trees/detail/forest_tuning.hpp>
#endif
