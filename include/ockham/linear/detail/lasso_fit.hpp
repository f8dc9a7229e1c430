#pragma once

#include <ockham/detail/linalg/lasso.hpp>
#include <ockham/detail/linalg/term_sums.hpp>
#include <ockham/linear/detail/encoded_summaries.hpp>
#include <ockham/linear/detail/penalty_path.hpp>
#include <ockham/linear/lasso.hpp>

namespace ockham {

namespace detail {

inline std::optional<PenaltyPath> solve_lasso(const StandardizedProblem& problem,
                                              const List<double>& penalties) {
    return lasso_path(problem, penalties);
}

/// The least penalty that makes every slope 0: the largest |Σ w (x - x̄)(y - ȳ)| / (s Σ w) over the
/// terms x, whose deviations are s.
template <Real T>
double largest_lasso_penalty(const Terms<T>& terms) {
    const Design<T>& design = terms.design;
    const Frame& frame = design.frame;
    const Index y = design.terms;
    List<double> weighted(design.rows);
    double weight = 0, largest = 0;
    for (Index i = 0; i < design.rows; ++i) {
        weighted[i] = design.weight(i) * ((design.y[i] - frame.centre[y]) * frame.scale[y]);
        weight += design.weight(i);
    }
    const List<double> sums = term_sums(design, weighted);
    const List<ColumnSummary> seen = encoded_summaries(terms.encoding, design.rows);
    for (Index j = 0; j < design.terms; ++j) {
        const double product =
            sums[j] - (seen[j].mean - frame.centre[j]) * frame.scale[j] * sums[y];
        if (seen[j].deviation > 0)
            largest = std::max(largest, std::abs(product) / (seen[j].deviation * frame.scale[j]));
    }
    // The margin covers the solver's different rounding.
    return largest / weight / frame.scale[y] * (1 + 1e-12);
}

}  // namespace detail

template <Real T>
std::vector<PenalizedModel<T>> Lasso::path(const Dataset<T>& data,
                                           const std::vector<double>& strengths) const {
    const detail::List<double> all = detail::checked_penalties("Lasso", strengths);
    const detail::Terms<T> terms(data, detail::Levels::all);
    return detail::path_models(
        terms.encoding, terms.design.frame,
        detail::lasso_path(detail::standardized(terms.design), all, limits, progress), all);
}

template <Real T>
std::vector<double> Lasso::penalties(const Dataset<T>& data, Index count) {
    const detail::Terms<T> terms(data, detail::Levels::all);
    return detail::geometric_penalties(detail::largest_lasso_penalty(terms),
                                       terms.design.rows > terms.design.terms ? 1e-4 : 1e-2, count);
}

template <Real T>
std::optional<Eigen::MatrixX<T>> Lasso::out_of_fold_all(std::span<const Lasso> candidates,
                                                        const Dataset<T>& data,
                                                        const Folds& folds) {
    if (std::ranges::any_of(candidates, &Lasso::is_limited)) return std::nullopt;
    return detail::path_out_of_fold<Lasso>(detail::solve_lasso,
                                           detail::penalties_of("Lasso", candidates), data, folds);
}

template <Real T>
detail::FoldErrorSums Lasso::fold_errors_all(std::span<const Lasso> candidates,
                                             const Dataset<T>& data, const Folds& folds) {
    if (std::ranges::any_of(candidates, &Lasso::is_limited)) return std::nullopt;
    return detail::path_fold_errors(detail::solve_lasso, detail::penalties_of("Lasso", candidates),
                                    data, folds);
}

}  // namespace ockham
