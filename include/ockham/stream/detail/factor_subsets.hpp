#pragma once

#include <ockham/linear/detail/subset_scorer.hpp>
#include <ockham/stream/detail/factor_basis.hpp>
#include <ockham/stream/factor_search.hpp>

namespace ockham::detail {

/// The subsets' errors on all of a factor's rows or, if `folds` is given, on the folds that it is
/// the sum of.
template <Real T>
std::shared_ptr<LeastSquaresSubsets<double>> factor_fits(const LinearFactor<T>& whole,
                                                         bool intercept,
                                                         const FoldFactors<T>* folds = nullptr) {
    const FactorBasis<T> basis = whole.linear_basis(intercept, intercept);
    const CrossProducts<DoubleDouble> all = whole.products_in(basis);
    const auto reduced = [&](const CrossProducts<DoubleDouble>& products) {
        return factor_of(NormalEquations(products, basis.frame, all), products, basis.frame);
    };
    List<SweepOperator<double>> sweeps;
    if (folds == nullptr) sweeps.emplace_back(basis.frame, reduced(all));
    for (const Index fold : folds != nullptr ? folds->used() : std::vector<Index>()) {
        const LinearFactor<T> rest = folds->training(fold);
        const ReducedRows tested = reduced(folds->tested(fold).products_in(basis));
        sweeps.emplace_back(basis.frame, reduced(rest.products_in(basis)), &tested);
    }
    return LeastSquaresSubsets<double>::of(basis.encoding(), basis.frame, std::move(sweeps));
}

template <Real T>
Objective factor_objective(const LeastSquares& learner, const LinearFactor<T>& whole,
                           const FoldFactors<T>* folds, const ScoreOfFit& score) {
    Objective objective = objective_of([&, folds](const Subset& subset) {
        if (folds != nullptr)
            return score({folds->select_columns(subset).cross_validate(learner).squares.sum()});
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
    return objective;
}

}  // namespace ockham::detail
