#pragma once

#include <ockham/trees/tree_model.hpp>

namespace ockham {

/// A learner that keeps the splits of a fitted tree, and fits only its leaves.
template <Real T>
struct FixedSplits {
    TreeModel<T> model;

    /// Each leaf becomes the mean of the rows that reach it, and needs at least one.
    TreeModel<T> fit(const Dataset<T>& given) const;
};

template <Real T>
FixedSplits(TreeModel<T>) -> FixedSplits<T>;

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/leaf_means.hpp>
#endif
