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
    TunedModel<T, Forest> fit(const Dataset<T>& data) const {
        const Dataset<T> sample = detail::sample_rows(
            detail::training_rows(data, ForestModel<T>::gaps), detail::most_tuning_rows, seed);
        detail::Tried<Forest> tried;
        const auto attempt = [&](double share, Index leaf) {
            const Forest forest{
                .trees = trial_trees, .feature_share = share, .min_leaf = leaf, .seed = seed};
            tried.add(forest, forest.fit(sample).out_of_bag_error());
        };
        attempt(1.0 / 3, 1);
        attempt(2.0 / 3, 1);
        if (tried.best() == 1) attempt(1, 1);
        attempt(tried.learners[tried.best()].feature_share, 5);

        Forest winner = tried.learners[tried.best()];
        winner.trees = trees;
        return tried.fit(detail::small_enough_to_save(winner, data.rows()), data);
    }
};

/// Boosting. Each size of tree is stopped early on the same held-out fifth of the rows, and the
/// best size is refitted on all rows for its number of rounds.
struct TunedBoosting {
    std::vector<Index> leaves = {6, 31};
    Index max_rounds = 1000;
    std::uint64_t seed = 0;

    /// Chooses the size of tree and the rounds, and refits on all rows.
    template <Real T>
    TunedModel<T, Boosting> fit(const Dataset<T>& data) const {
        detail::require(!leaves.empty(), "TunedBoosting.leaves is empty, but needs a size to try");
        detail::Tried<Boosting> tried;
        for (const Index size : leaves) {
            // On a short table, scanning the bins is most of the work.
            Boosting boosting{.max_leaves = size,
                              .bins = std::clamp<Index>(data.rows() / 8, 64, 255),
                              .validation_share = 0.2,
                              .refit = false,
                              .limits = {.iterations = max_rounds, .patience = 30},
                              .seed = seed};
            if (data.rows() < 50 || detail::Units(data).size() < 2) {  // too few to stop early by
                boosting.rounds = std::min<Index>(50, max_rounds);
                tried.add(boosting, detail::not_a_number);
                break;
            }
            const BoostingModel<T> trial = boosting.fit(data);
            boosting.rounds = std::max<Index>(trial.rounds(), 1);
            boosting.limits = {};
            tried.add(boosting, std::ranges::min(trial.errors()));
        }
        return tried.fit(tried.learners[tried.best()], data);
    }
};

}  // namespace ockham
