#pragma once

// Learners that choose their own settings from their training rows, each by the cheapest sound
// means that its family offers.

#include <ockham/compare/candidate.hpp>
#include <ockham/compare/column_kinds.hpp>
#include <ockham/compare/sampling.hpp>
#include <ockham/compare/tuned_polynomial.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/neighbors/knn.hpp>
#include <ockham/symbolic/symbolic.hpp>
#include <ockham/trees/boosting.hpp>
#include <ockham/trees/forest.hpp>
#include <ockham/validate/grid.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {
namespace detail {

/// Settings are chosen on a sample of this many rows where that is the slow part of a fit.
inline constexpr Index most_tuning_rows = 20'000;

/// Settings that have been tried, with their errors.
template <class L>
struct Tried {
    List<L> learners = {};
    List<Score> scores = {};

    void add(const L& learner, double error, double standard_error = 0) {
        learners.push_back(learner);
        scores.push_back({error, standard_error});
    }

    /// The first, unless another is clearly better.
    Index best() const {
        Index lowest = 0;
        for (Index c = 1; c < scores.size(); ++c) {
            if (clearly_lower(scores[c].value, scores[lowest].value)) lowest = c;
        }
        return lowest;
    }

    template <Real T>
    TunedModel<T, L> fit(const L& winner, const Dataset<T>& data) const {
        return {winner.fit(data), data.schema(), winner, best(), scores};
    }
};

/// The forest with leaves so large that it can be saved, however long the table.
inline Forest small_enough_to_save(Forest forest, Index rows) {
    forest.min_leaf = std::max(forest.min_leaf, rows / most_tuning_rows);
    return forest;
}

}  // namespace detail

/// Stochastic gradient descent for about ten million cells' worth of epochs, and at least 100.
/// Left to itself, it spends long on digits that no comparison can see.
struct BudgetedSgd {
    std::uint64_t seed = 0;

    template <Real T>
    SgdModel<T> fit(const Dataset<T>& data) const {
        const double cells =
            detail::encoded_width(data.schema()) * static_cast<double>(data.rows());
        const double epochs = std::clamp(1e7 / (cells + 1), 100.0, 10'000.0);
        return Sgd{.epochs = static_cast<Index>(epochs), .seed = seed}.fit(data);
    }
};

/// A short search for a formula of up to 30 nodes: a round for each 240 rows, from 4 to 32.
struct BudgetedSymbolic {
    std::uint64_t seed = 0;

    template <Real T>
    SymbolicModel<T> fit(const Dataset<T>& data) const {
        const Index rounds = std::clamp<Index>(data.rows() / 240, 4, 32);
        return Symbolic{.max_size = 30, .limits = {.iterations = rounds}, .seed = seed}.fit(data);
    }
};

/// k-NN, with k from 1 to 50 and the weighting chosen by cross-validation.
struct TunedKnn {
    std::uint64_t seed = 0;

    /// Chooses k and the weighting on a sample, and indexes all rows.
    template <Real T>
    TunedModel<T, Knn> fit(const Dataset<T>& data) const {
        const Dataset<T> sample =
            detail::sample_rows(detail::training_rows(data), detail::most_tuning_rows, seed);
        const UpToKFold resampler{.seed = seed};
        const Folds folds = resampler.partition(sample);
        std::vector<Index> ks = {1, 2, 3, 5, 7, 10, 15, 20, 30, 50};
        for (Index fold = 0; fold < folds.size(); ++fold) {
            std::erase_if(ks, [rows = std::ssize(folds.train(fold))](Index k) { return k > rows; });
        }
        detail::Tried<Knn> tried{grid(grid(Knn{}, &Knn::k, ks), &Knn::weighting,
                                      {Weighting::uniform, Weighting::inverse_distance})};
        tried.scores = detail::score_all(tried.learners, sample, resampler);
        return tried.fit(tried.learners[tried.best()], data);
    }
};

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
            detail::training_rows(data, detail::Missing::allow), detail::most_tuning_rows, seed);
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
