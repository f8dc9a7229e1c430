#pragma once

#include <ockham/family/fit_cost.hpp>
#include <ockham/trees/fixed_splits.hpp>
#include <ockham/trees/traits.hpp>
#include <ockham/trees/tree.hpp>
#include <ockham/trees/tuned_ensembles.hpp>

namespace ockham {

template <Real T>
struct TreeFamily {
    static constexpr const char* name = "tree";
    static constexpr const char* description = "a pruned regression tree";
    static constexpr FitCost cost{.per_cell = 1000};
    using Models = TypeList<TreeModel<T>>;

    static Tree learner(std::uint64_t seed) { return {.seed = seed}; }
    static FixedSplits<T> settled(const TreeModel<T>& model) { return {model}; }

    static std::string settings(const TreeModel<T>& model) {
        return detail::concatenated(model.leaf_count(),
                                    model.leaf_count() == 1 ? " leaf" : " leaves");
    }
};

template <Real T>
struct ForestFamily {
    static constexpr const char* name = "forest";
    static constexpr const char* description = "a random forest";
    static constexpr FitCost cost{.per_row = 35'000, .per_cell = 3000};
    using Models = TypeList<ForestModel<T>, EnsembleModel<T>>;

    static TunedForest learner(std::uint64_t seed) { return {.seed = seed}; }
    static TunedForest learner(std::uint64_t seed, const Metric& metric) {
        return {.seed = seed, .metric = metric};
    }
    static Forest untuned(std::uint64_t seed) { return {.seed = seed}; }

    static detail::FixedForest<T> settled(const TunedModel<T, Forest>& model) {
        return {detail::FixedSettings(model)};
    }

    static std::string settings(const TunedModel<T, Forest>& model) {
        const Forest& forest = model.learner();
        return detail::concatenated(
            forest.trees, forest.random_thresholds ? " trees with random thresholds, " : " trees, ",
            std::lround(100 * forest.feature_share), "% of the columns a split, ",
            detail::counted(forest.min_leaf, "row"), " or more a leaf");
    }
};

template <Real T>
struct BoostingFamily {
    static constexpr const char* name = "boosting";
    static constexpr const char* description = "gradient-boosted trees";
    static constexpr FitCost cost{.per_row = 30'000, .per_cell = 2500};
    using Models = TypeList<BoostingModel<T>>;

    static TunedBoosting learner(std::uint64_t seed) { return {.seed = seed}; }
    static TunedBoosting learner(std::uint64_t seed, const Metric& metric) {
        return {.seed = seed, .metric = metric};
    }
    static Boosting untuned(std::uint64_t seed) { return {.seed = seed}; }
    static auto settled(const TunedModel<T, Boosting>& model) {
        return detail::FixedSettings(model);
    }

    static std::string settings(const TunedModel<T, Boosting>& model) {
        return detail::concatenated(detail::counted(model.model().rounds(), "tree"), " of up to ",
                                    model.learner().max_leaves, " leaves");
    }
};

}  // namespace ockham
