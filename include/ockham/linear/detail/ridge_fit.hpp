#pragma once

#include <ockham/detail/linalg/ridge.hpp>
#include <ockham/linear/detail/penalty_path.hpp>
#include <ockham/linear/ridge.hpp>

namespace ockham {

namespace detail {

inline std::optional<PenaltyPath> solve_ridge(const StandardizedProblem& problem,
                                              const List<double>& penalties) {
    return ridge_path(problem, penalties);
}

}  // namespace detail

template <Real T>
std::vector<PenalizedModel<T>> Ridge::path(const Dataset<T>& data,
                                           const std::vector<double>& strengths) const {
    const detail::List<double> all = detail::checked_penalties("Ridge", strengths);
    const detail::Terms<T> terms(data, detail::Levels::all);
    const detail::Design<T>& design = terms.design;
    const detail::StandardizedProblem problem = detail::standardized(design);
    detail::List<double> root_weights(problem.wide() ? design.rows : 0);
    for (Index i = 0; i < root_weights.size(); ++i) root_weights[i] = std::sqrt(design.weight(i));
    std::optional<detail::PenaltyPath> fits = detail::ridge_path(problem, all, root_weights);
    if (!fits) {
        fits = detail::ridge_path(
            problem, detail::cross_products<detail::DoubleDouble>(design, design.all()),
            design.frame, all);
    }
    return detail::path_models(terms.encoding, design.frame, *fits, all);
}

OCKHAM_INLINE std::vector<double> Ridge::penalties(Index rows, Index count) {
    return detail::geometric_penalties(1e3 * static_cast<double>(rows), 1e-8, count);
}

template <Real T>
std::optional<Eigen::MatrixX<T>> Ridge::out_of_fold_all(std::span<const Ridge> candidates,
                                                        const Dataset<T>& data,
                                                        const Folds& folds) {
    return detail::path_out_of_fold<Ridge>(detail::solve_ridge,
                                           detail::penalties_of("Ridge", candidates), data, folds);
}

template <Real T>
detail::FoldErrorSums Ridge::fold_errors_all(std::span<const Ridge> candidates,
                                             const Dataset<T>& data, const Folds& folds) {
    return detail::path_fold_errors(detail::solve_ridge, detail::penalties_of("Ridge", candidates),
                                    data, folds);
}

}  // namespace ockham
