#pragma once

#include <ockham/validate/resamplers.hpp>

namespace ockham {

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
    Folds partition(const Dataset<T>& data) const {
        detail::require(folds >= 2, "DealtKFold.folds is ", folds, ", but must be at least 2");
        const detail::Units units(data);
        if (units.timed() || units.size() < folds) return UpToKFold{folds, seed}.partition(data);
        detail::List<Index> labels(units.size());
        for (Index unit = 0; unit < labels.size(); ++unit) labels[unit] = fold_of(unit);
        Folds dealt;
        units.add_repeat(dealt, std::move(labels));
        return dealt;
    }
};

}  // namespace ockham
