#pragma once

#include <ockham/detail/linalg/ridge.hpp>
#include <ockham/linear/detail/penalty_path.hpp>
#include <ockham/linear/ridge.hpp>

namespace ockham {

namespace detail {

struct RidgePathSolver {
    using Widest = DoubleDouble;
    static constexpr const char* name = "Ridge";

    template <class Number>
    std::optional<PenaltyPath> operator()(const CrossProducts<Number>& training, const Frame& frame,
                                          const CrossProducts<Number>& whole,
                                          const List<double>& penalties) const {
        return ridge_path(training, frame, whole, penalties);
    }
};

}  // namespace detail

template <Real T>
std::vector<PenalizedModel<T>> Ridge::path(const Dataset<T>& data,
                                           const std::vector<double>& strengths) const {
    return detail::PathProblem(detail::RidgePathSolver{}, strengths, data).fit();
}

OCKHAM_INLINE std::vector<double> Ridge::penalties(Index rows, Index count) {
    return detail::geometric_penalties(1e3 * static_cast<double>(rows), 1e-8, count);
}

template <Real T>
std::optional<Eigen::MatrixX<T>> Ridge::out_of_fold_all(std::span<const Ridge> candidates,
                                                        const Dataset<T>& data,
                                                        const Folds& folds) {
    return detail::path_out_of_fold<detail::RidgePathSolver>(candidates, data, folds);
}

template <Real T>
detail::FoldErrorSums Ridge::fold_errors_all(std::span<const Ridge> candidates,
                                             const Dataset<T>& data, const Folds& folds) {
    return detail::path_fold_errors<detail::RidgePathSolver>(candidates, data, folds);
}

}  // namespace ockham
