#pragma once

// Subset search for least squares from a `LinearFactor`, with no access to the rows.

#include <ockham/stream/fold_factors.hpp>
#include <ockham/subset/selected.hpp>

namespace ockham {
namespace detail {

/// `score` turns the errors on `folds`, or else on all rows, into a loss. The arguments outlive the
/// result.
template <Real T>
Objective factor_objective(const LeastSquares& learner, const LinearFactor<T>& whole,
                           const FoldFactors<T>* folds, const ScoreOfFit& score);

/// Searches by that objective, and fits the winner.
template <Real T, SubsetStrategy S, class C>
SelectedModel<T, LeastSquaresModel<T>> search_factor(const Selected<LeastSquares, S, C>& selected,
                                                     const LinearFactor<T>& whole,
                                                     const FoldFactors<T>* folds,
                                                     const ScoreOfFit& score) {
    const LeastSquares& learner = selected.learner;
    ColumnChoice choice = selected.search(
        whole.schema(), whole.rows(), factor_objective(learner, whole, folds, score),
        [&](const Subset& subset) {
            return folds != nullptr
                       ? folds->select_columns(subset).cross_validate(learner).standard_error()
                       : 0;
        });
    const LinearFactor<T> part = whole.select_columns(choice.columns);
    return {whole.schema(),
            std::move(choice.columns),
            {part.fit(learner), part.schema()},
            std::move(choice.report)};
}

}  // namespace detail

/// What `selected.fit` gives on a factor's rows, for an information criterion such as `Bic`.
template <Real T, SubsetStrategy S, InformationCriterion C>
SelectedModel<T, LeastSquaresModel<T>> select_subset(const Selected<LeastSquares, S, C>& selected,
                                                     const LinearFactor<T>& factor) {
    const TableSummary& table = factor.summary();
    const detail::Likelihood likelihood(table.rows, table.log_weights,
                                        detail::rounding_of<T>(table.target), table.weight);
    return detail::search_factor<T>(
        selected, factor, nullptr,
        detail::information_score(selected.criterion, likelihood, table.rows));
}

/// The same for the mean squared error on the factors' own folds.
template <Real T, SubsetStrategy S>
SelectedModel<T, LeastSquaresModel<T>> select_subset(const S& strategy, const FoldFactors<T>& folds,
                                                     const SubsetOptions& options = {},
                                                     const LeastSquares& learner = {}) {
    const LinearFactor<T> whole = folds.whole();
    const double weight = whole.summary().weight;
    const double rounding = detail::rounding_of<T>(whole.summary().target);
    return detail::search_factor<T>(Selected{learner, strategy, KFold{}, options}, whole, &folds,
                                    [=](const SubsetFit& fit) {
                                        const double error = fit.squared_error / weight;
                                        return error > rounding * rounding ? error : 0;
                                    });
}

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/stream/detail/factor_subsets.hpp>
#endif
