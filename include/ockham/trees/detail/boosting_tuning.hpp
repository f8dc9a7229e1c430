#pragma once

#include <ockham/trees/tuned_ensembles.hpp>
#include <ockham/validate/detail/units.hpp>

namespace ockham {

namespace detail {

/// A longer table bears finer bins, larger trees and a higher rate before it overfits. A
/// narrow one has time for the finer bins.
inline Boosting boosting_for(const TunedBoosting& options, Index rows, Index cols) {
    const Metric& metric = options.metric;
    const bool absolute = metric == mae || metric == sae, long_table = rows >= 8000;
    const double growth = std::clamp(std::pow(static_cast<double>(rows) / 4000, 0.2), 1.0, 2.0);
    return {.learning_rate = 0.1 * growth,
            .loss = metric == mape ? BoostingLoss::relative
                    : absolute     ? BoostingLoss::absolute
                                   : BoostingLoss::squared,
            .max_leaves = long_table ? 64 : 40,
            .min_leaf = 1,
            .bins = long_table || cols <= 10 ? 255 : 63,
            .splits = Splits::alternating,
            .leaf_penalty = 3,
            .members = 2,
            .increasing = options.increasing,
            .decreasing = options.decreasing,
            .validation_share = 0.2,
            .limits = {.iterations = options.max_rounds, .patience = 50},
            .seed = options.seed};
}

}  // namespace detail

template <Real T>
TunedModel<T, Boosting> TunedBoosting::fit(const Dataset<T>& data) const {
    detail::require(max_rounds >= 1, "TunedBoosting.max_rounds is ", max_rounds,
                    ", but must be at least 1");
    const Dataset<T> rows = detail::training_rows(data, BoostingModel<T>::gaps);
    Boosting boosting = detail::boosting_for(*this, rows.rows(), rows.cols());
    const bool validates = rows.rows() >= 20 && detail::Units(rows).size() >= 2;
    if (!validates) boosting.rounds = std::min<Index>(50, max_rounds);

    detail::Tried<Boosting> tried;
    std::optional<BoostingModel<T>> best;
    for (const Index size : leaves.empty() ? std::vector{boosting.max_leaves} : leaves) {
        boosting.max_leaves = size;
        BoostingModel<T> model = boosting.fit(rows);
        tried.add(boosting, validates ? std::ranges::min(model.errors()) : detail::not_a_number);
        if (tried.best() == tried.learners.size() - 1) best = std::move(model);
    }
    Boosting winner = tried.learners[tried.best()];

    // A fit that stops soon has a noisy target, and leaves time for what steadies it: five members,
    // so that every row is held out once, at the lowest rate that still fits the same work.
    const double used = static_cast<double>(best->rounds()) / static_cast<double>(winner.members) /
                        static_cast<double>(max_rounds);
    constexpr double soon = 0.35;
    if (validates && used < soon && rows.rows() < 50'000 && rows.cols() <= 64) {
        winner.members = 5;
        winner.learning_rate *= std::clamp(used / soon, 0.5, 1.0);
        best = winner.fit(rows);
    }
    winner.rounds = std::max<Index>(detail::divide_up(best->rounds(), winner.members), 1);
    winner.limits = {};
    return {*std::move(best), data.schema(), std::move(winner), tried.best(), tried.scores};
}

}  // namespace ockham
