#pragma once

#include <ockham/trees/detail/bagging.hpp>
#include <ockham/trees/tuned_ensembles.hpp>

#include <memory>

namespace ockham {

namespace detail {

/// The metric that a forest of `trees` would have, from the out-of-bag predictions of fewer.
template <Real T>
double projected_score(const OutOfBag& out_of_bag, const Dataset<T>& data, const Metric& metric,
                       Index trees) {
    const double shrink = std::sqrt(out_of_bag.share_left_with(trees));
    const ColumnSummary& target = data.target_summary();
    ErrorSums sums;
    for (Index i = 0; i < data.rows(); ++i) {
        const double truth = data.target()[i], predicted = out_of_bag.prediction(i);
        if (!std::isnan(predicted))
            sums.add(shrink * metric.error(truth, predicted), truth - target.mean, data.weight(i));
    }
    return sums.weight > 0 ? metric.from_sums(sums) : not_a_number;
}

}  // namespace detail

template <Real T>
TunedModel<T, Forest> TunedForest::fit(const Dataset<T>& data) const {
    detail::require(trees >= 1, "TunedForest.trees is ", trees, ", but must be at least 1");
    detail::require(trial_trees >= 1, "TunedForest.trial_trees is ", trial_trees,
                    ", but must be at least 1");
    const Dataset<T> rows = detail::training_rows(data, ForestModel<T>::gaps);
    detail::ForestTable<T> sample{detail::sample_rows(rows, detail::most_tuning_rows, seed)};
    detail::Tried<Forest> tried;
    std::unique_ptr<detail::GrowingForest<T>> best;
    Index chosen = 0;
    const auto attempt = [&](bool random, double share, Index leaf) {
        const Forest forest{.trees = trees,
                            .feature_share = share,
                            .min_leaf = leaf,
                            .random_thresholds = random,
                            .seed = seed};
        auto trial = std::make_unique<detail::GrowingForest<T>>(sample, forest);
        // A tree with random thresholds leaves fewer rows out, and costs less.
        trial->grow_to(std::min(trees, std::min(trial_trees, trees) * (random ? 2 : 1)));
        const double score = detail::projected_score(trial->out_of_bag(), sample.data,
                                                     metric.higher_is_better ? mse : metric, trees);
        tried.add(forest, score);
        // Scores from so few trees are noisy, so a later one must be clearly better.
        if (best && !(score < 0.97 * tried.scores[chosen].value)) return;
        chosen = tried.scores.size() - 1;
        best = std::move(trial);
    };
    attempt(true, 1, 1);
    attempt(false, 1.0 / 3, 1);
    attempt(tried.learners[chosen].random_thresholds, tried.learners[chosen].feature_share, 4);

    const Forest winner = detail::small_enough_to_save(tried.learners[chosen], rows.rows());
    if (sample.data.rows() < rows.rows())
        return {winner.fit(data), data.schema(), winner, chosen, tried.scores};
    best->grow_to(trees);  // the trial's trees are the forest's first
    return {std::move(*best).finish(), data.schema(), winner, chosen, tried.scores};
}

}  // namespace ockham
