#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/folds.hpp>

#include <optional>

namespace ockham {

/// Column positions, ascending and distinct.
using Subset = std::vector<Index>;

/// What an information criterion needs of a fit to all rows.
struct SubsetFit {
    /// Σ weight × residual².
    double squared_error = 0;
    /// As the model's `parameter_count()`.
    double parameters = 0;
};

/// What `learner.subset_scorer(data)` returns: the results of fitting some of the data's columns,
/// by a quicker way than refitting. Where a member returns nothing, the search refits. Members are
/// called from several threads, and never with an empty subset.
template <Real T = double>
class SubsetScorer {
public:
    virtual ~SubsetScorer() = default;

    /// The training error of a subset, or nothing if it has to be refitted.
    virtual std::optional<SubsetFit> fit(const Subset& /*columns*/) const { return std::nullopt; }

    /// Out-of-fold predictions, laid out as `Folds` describes.
    virtual std::optional<Eigen::VectorX<T>> out_of_fold(const Subset& /*columns*/,
                                                         const Folds& /*folds*/) const {
        return std::nullopt;
    }
};

namespace detail {

/// The learner's scorer for `data`, or null if it has none.
template <Real T, class L>
std::shared_ptr<const SubsetScorer<T>> subset_scorer_of(const L& learner, const Dataset<T>& data) {
    if constexpr (requires { learner.subset_scorer(data); }) {
        return learner.subset_scorer(data);
    } else {
        return nullptr;
    }
}

}  // namespace detail
}  // namespace ockham
