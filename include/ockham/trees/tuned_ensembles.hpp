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

/// A random forest. The share of columns and then the leaf size are chosen by the out-of-bag error
/// of small forests, which needs no folds.
struct TunedForest {
    Index trees = 100;
    Index trial_trees = 25;
    std::uint64_t seed = 0;

    /// Chooses the settings on a sample, and grows the forest on all rows.
    template <Real T>
    TunedModel<T, Forest> fit(const Dataset<T>& data) const;
};

/// Boosting. Each size of tree is stopped early on the same held-out fifth of the rows, and the
/// best size is refitted on all rows for its number of rounds.
struct TunedBoosting {
    std::vector<Index> leaves = {6, 31};
    Index max_rounds = 1000;
    std::uint64_t seed = 0;

    /// Chooses the size of tree and the rounds, and refits on all rows.
    template <Real T>
    TunedModel<T, Boosting> fit(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/ensemble_tuning.hpp>
#endif
