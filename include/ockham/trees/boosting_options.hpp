#pragma once

namespace ockham {

/// What `Boosting` minimises, and so what it predicts.
enum class BoostingLoss {
    /// The mean.
    squared,
    /// The median.
    absolute,
    /// The quantile that `Boosting::quantile` names.
    quantile,
    /// The mean of a count or rate, whose variance grows as the mean does.
    poisson,
    /// The mean of a positive amount, whose deviation grows as the mean does.
    gamma,
    /// What has the least error as a share of the target: the median with weights 1 / |y|.
    relative
};

/// How `Boosting` chooses a tree's splits. All but the first need more rounds, and predict better.
enum class Splits {
    /// The best threshold in any column, at the leaf that gains most.
    greedy,
    /// The same, but each column offers only three thresholds, drawn at random.
    random,
    /// The best of three random thresholds in each column, for all nodes of one depth at once.
    symmetric,
    /// Symmetric and random trees in turn.
    alternating
};

}  // namespace ockham
