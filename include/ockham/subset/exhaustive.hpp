#pragma once

#include <ockham/subset/search.hpp>

namespace ockham {

/// Finds the best subset of every size for certain. For `LeastSquares` it is branch and bound;
/// otherwise it scores them all.
struct Exhaustive {
    /// The most subsets to score: more are refused. Branch and bound gives up after as much work.
    Index max_subsets = Index{1} << 20;

    /// Moves through `search`, which keeps the best subset that it scores.
    void run(SubsetSearch& search) const;

private:
    /// Among many columns, small subsets lie deep in the tree of drops and are quicker to list; and
    /// of more than 2^64 subsets no bound is likely to rule out enough.
    bool bounding_pays(const SubsetSpace& space) const;

    /// Smallest first, in batches. An iteration is one batch.
    static void enumerate(SubsetSearch& search);

    static bool next_combination(detail::List<Index>& picks, Index count);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/subset/detail/enumeration.hpp>
#endif
