#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/folds.hpp>

#include <functional>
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

/// Gives one result for each of `subsets`, or nothing for one that has to be refitted. Most of them
/// are a move or a few from `near`, and one may be empty. A search makes one call at a time, so the
/// function may keep state between calls and start threads of its own.
template <class Result>
using SubsetBatch = std::function<std::vector<std::optional<Result>>(
    const std::vector<Subset>& subsets, const Subset& near)>;

namespace detail {
template <std::same_as<double> Number>
class LeastSquaresSubsets;
}

/// What `learner.subset_scorer(data)` returns: the results of fitting some of the data's columns,
/// by a quicker way than refitting. The search asks the batches first, then `fit` or `out_of_fold`,
/// and refits where all return nothing. Those two are called from several threads, and never with
/// an empty subset. The scorer and `folds` outlive every call of a batch.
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

    /// `fit` for many subsets at once, which can share work; null if the learner has none.
    virtual SubsetBatch<SubsetFit> batch_fit() const { return {}; }

    /// The same for `out_of_fold`.
    virtual SubsetBatch<Eigen::VectorX<T>> batch_out_of_fold(const Folds& /*folds*/) const {
        return {};
    }

    /// The same where the metric needs no predictions, but only their `squared_error`, summed over
    /// the rows that `folds` test.
    virtual SubsetBatch<SubsetFit> batch_fold_errors(const Folds& /*folds*/) const { return {}; }

    /// Whether the learner can be fitted to no columns. If not, the mean stands in for it there.
    virtual bool fits_no_columns() const { return false; }

    /// For branch and bound: the least-squares fits to all rows, if those are the learner's.
    virtual std::shared_ptr<const detail::LeastSquaresSubsets<double>> least_squares() const {
        return nullptr;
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
