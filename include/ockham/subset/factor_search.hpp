#pragma once

// Subset search for least squares from a `LinearFactor`, with no access to the rows.

#include <ockham/linear/fold_factors.hpp>
#include <ockham/subset/selected.hpp>

namespace ockham {
namespace detail {

/// The subsets' errors on all of a factor's rows or, if `folds` is given, on the folds that it is
/// the sum of.
template <Real T>
std::shared_ptr<LeastSquaresSubsets<double>> factor_fits(const LinearFactor<T>& whole,
                                                         bool intercept,
                                                         const FoldFactors<T>* folds = nullptr) {
    const FactorBasis<T> basis = whole.linear_basis(intercept, intercept);
    const CrossProducts<DoubleDouble> all = whole.products_in(basis);
    const auto reduced = [&](const CrossProducts<DoubleDouble>& products) {
        return *factor_of(products, basis.frame, all);
    };
    List<SweepOperator<double>> sweeps;
    Subset refitted;
    if (folds == nullptr) sweeps.emplace_back(basis.frame, reduced(all));
    for (const Index fold : folds != nullptr ? folds->used() : std::vector<Index>()) {
        const LinearFactor<T> rest = folds->training(fold);
        const ReducedRows tested = reduced(folds->tested(fold).products_in(basis));
        sweeps.emplace_back(basis.frame, reduced(rest.products_in(basis)), &tested);
        // A fold that trains without some level encodes that column in its own way.
        for (Index j = 0; j < whole.schema().size(); ++j) {
            const auto seen = [&](const Schema& columns) {
                return columns.column(j).level_count() -
                       std::ranges::count(columns.summary(j).shares, 0.0);
            };
            if (seen(rest.schema()) < seen(whole.schema())) refitted = united(refitted, {j});
        }
    }
    return LeastSquaresSubsets<double>::of(basis.encoding(), basis.frame, std::move(sweeps),
                                           std::move(refitted));
}

/// Searches with `score`, which turns the errors on `folds`, or else on all rows, into a loss.
template <Real T, SubsetStrategy S, class C>
SelectedModel<T, LeastSquaresModel<T>> search_factor(const Selected<LeastSquares, S, C>& selected,
                                                     const LinearFactor<T>& whole,
                                                     const FoldFactors<T>* folds,
                                                     const ScoreOfFit& score) {
    const LeastSquares& learner = selected.learner;
    const auto errors_of = [&](const Subset& subset) {
        return folds->select_columns(subset).cross_validate(learner);
    };
    Objective objective = objective_of([&](const Subset& subset) {
        if (folds != nullptr) return score({errors_of(subset).squares.sum()});
        const LeastSquaresModel<T> model = whole.select_columns(subset).fit(learner);
        return score({model.residual_sum_of_squares(), static_cast<double>(model.rank())});
    });
    add_batch<SubsetFit>(objective,
                         std::bind_front(&LeastSquaresSubsets<double>::fit,
                                         factor_fits(whole, learner.intercept, folds)),
                         score);
    if (whole.schema().size() < whole.rows()) {
        objective.bound = [&] {
            return ResidualBound{factor_fits(whole, learner.intercept), score};
        };
    }
    ColumnChoice choice = selected.search(
        whole.schema(), whole.rows(), std::move(objective), [&](const Subset& subset) {
            return folds != nullptr ? errors_of(subset).standard_error() : 0;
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
