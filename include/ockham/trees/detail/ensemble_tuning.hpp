#pragma once

#include <ockham/trees/tuned_ensembles.hpp>
#include <ockham/validate/detail/units.hpp>

namespace ockham {

template <Real T>
TunedModel<T, Forest> TunedForest::fit(const Dataset<T>& data) const {
    const Dataset<T> sample = detail::sample_rows(detail::training_rows(data, ForestModel<T>::gaps),
                                                  detail::most_tuning_rows, seed);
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

template <Real T>
TunedModel<T, Boosting> TunedBoosting::fit(const Dataset<T>& data) const {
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

}  // namespace ockham
