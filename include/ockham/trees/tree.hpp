#pragma once

#include <ockham/trees/tree_model.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham {

/// How a `Tree` is cut back after growing.
enum class Pruning {
    none,
    /// By a penalty on each leaf: `Tree::penalty`, or else one chosen by cross-validation.
    cost_complexity,
    /// From the bottom up, against rows that are held out of growing.
    hold_out
};

/// A regression tree whose every split removes as much squared error as any can (CART).
struct Tree {
    /// The fewest rows in a leaf.
    Index min_leaf = 2;
    /// The most splits between the root and a leaf.
    std::optional<Index> max_depth = {};
    /// With this limit, the splits that gain most are made first.
    std::optional<Index> max_leaves = {};
    /// The least share of the root's SSE that a split must remove.
    double min_gain = 0;
    Pruning pruning = Pruning::cost_complexity;
    /// The SSE that a leaf must save. Giving it spares the tree that each fold would grow.
    std::optional<double> penalty = {};
    /// The folds that choose the penalty; fewer are used if the data has too few rows or groups.
    Index folds = 10;
    /// The best penalty predicts a little better, but often keeps many more leaves.
    Choice choice = Choice::one_standard_error;
    /// The share of the rows that `Pruning::hold_out` prunes against.
    double validation_share = 0.3;
    std::uint64_t seed = 0;

    /// Grows the tree, and prunes it.
    template <Real T>
    TreeModel<T> fit(const Dataset<T>& given) const;

    /// Orders candidates for `Choice::one_standard_error`: it rises as any one limit is loosened.
    double complexity() const {
        const auto loosened = [](std::optional<Index> limit) {
            return limit ? -1 / (1 + static_cast<double>(*limit)) : 0;
        };
        return loosened(max_depth) + loosened(max_leaves) - static_cast<double>(min_leaf) -
               min_gain - std::log(std::max(penalty.value_or(1), 1e-300));
    }
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/cart.hpp>
#endif
