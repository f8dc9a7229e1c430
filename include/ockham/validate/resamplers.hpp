#pragma once

// Every resampler keeps a dataset's groups whole. If the dataset has a time order, nothing is
// shuffled, and each fold trains only on rows earlier than all that it tests.

#include <ockham/validate/detail/units.hpp>

#include <cstdint>

namespace ockham {

/// One fold that tests a random part of the rows, or the latest part.
struct HoldOut {
    /// The share of the rows that is tested.
    double fraction = 0.3;
    std::uint64_t seed = 0;

    /// Cuts the rows of `data` into folds.
    template <Real T>
    Folds partition(const Dataset<T>& data) const;
};

/// Folds of nearly equal size that test each row once. With a time order the rows are cut into
/// `folds + 1` periods, and each but the first is tested on a model of those before it.
struct KFold {
    Index folds = 5;
    /// Fresh shuffles, which steady the score. A time order has only one.
    Index repeats = 1;
    std::uint64_t seed = 0;

    /// Cuts the rows of `data` into folds.
    template <Real T>
    Folds partition(const Dataset<T>& data) const;

private:
    /// Shuffles short labels, which stay in the cache where an order of the rows would not.
    Folds deal_rows(Index rows) const;

    detail::List<Index> periods(const detail::Units& units) const;

    /// Gives each unit to the fold with the fewest rows. Large units go first, so that small ones
    /// can level the folds; those of under a tenth of a fold keep their random order.
    detail::List<Index> deal(const detail::Units& units, Random generator) const;
};

/// K-fold that makes do with fewer folds on a table with too few rows, groups or times for them.
struct UpToKFold {
    Index folds = 5;
    std::uint64_t seed = 0;

    /// Cuts the rows of `data` into folds.
    template <Real T>
    Folds partition(const Dataset<T>& data) const;
};

/// K-fold that deals the rows, or the groups in the order of their first rows, like cards: each
/// run of k goes to the k folds in a shuffled order. A row's fold then depends on no later row, so
/// a table gets the same folds in memory as when it is streamed.
struct DealtKFold {
    Index folds = 5;
    std::uint64_t seed = 0;

    /// The fold of the row or group at this position, counted from 0.
    Index fold_of(Index position) const {
        // Follows one card through a Fisher-Yates shuffle of its run.
        Random generator(seed, static_cast<std::uint64_t>(position / folds));
        Index fold = position % folds;
        for (Index last = folds - 1; last > 0; --last) {
            const Index other = generator.below(last + 1);
            fold = fold == last ? other : fold == other ? last : fold;
        }
        return fold;
    }

    /// Cuts the rows of `data` into folds; as `UpToKFold` does if they have a time order, or are
    /// too few.
    template <Real T>
    Folds partition(const Dataset<T>& data) const;
};

/// One fold for each row, or for each group. With a time order, each instant after the warm-up is
/// tested on a model of all before it.
struct LeaveOneOut {
    /// With a time order, the share of the rows that is only trained on.
    double warm_up = 0.5;

    /// Cuts the rows of `data` into folds.
    template <Real T>
    Folds partition(const Dataset<T>& data) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/validate/detail/partitions.hpp>
#endif
