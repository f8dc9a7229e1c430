#pragma once

#include <ockham/detail/linalg/lasso.hpp>
#include <ockham/linear/detail/penalty_path.hpp>
#include <ockham/linear/lasso.hpp>

namespace ockham {

namespace detail {

struct LassoPathSolver {
    using Widest = double;  // `LassoSolver` has no form in `DoubleDouble`
    static constexpr const char* name = "Lasso";

    Limits limits = {};
    ProgressCallback progress = {};

    std::optional<PenaltyPath> operator()(const CrossProducts<double>& training, const Frame& frame,
                                          const CrossProducts<double>& whole,
                                          const List<double>& penalties) const {
        return lasso_path(training, frame, whole, penalties, limits, progress);
    }
};

}  // namespace detail

template <Real T>
std::vector<PenalizedModel<T>> Lasso::path(const Dataset<T>& data,
                                           const std::vector<double>& strengths) const {
    return detail::PathProblem(detail::LassoPathSolver{limits, progress}, strengths, data).fit();
}

template <Real T>
std::vector<double> Lasso::penalties(const Dataset<T>& data, Index count) {
    const detail::Terms<T> terms(data, detail::Levels::all);
    const detail::Design design(terms.data);
    const auto products = detail::cross_products<double>(design, design.all());
    const detail::StandardizedProblem problem(products, products);
    double largest = 0;
    for (const double each : problem.covariances) largest = std::max(largest, std::abs(each));
    return detail::geometric_penalties(
        largest * problem.divisor / problem.rows / design.frame.scale[design.terms],
        design.rows > design.terms ? 1e-4 : 1e-2, count);
}

template <Real T>
std::optional<Eigen::MatrixX<T>> Lasso::out_of_fold_all(std::span<const Lasso> candidates,
                                                        const Dataset<T>& data,
                                                        const Folds& folds) {
    if (std::ranges::any_of(candidates, &Lasso::is_limited)) return std::nullopt;
    return detail::path_out_of_fold<detail::LassoPathSolver>(candidates, data, folds);
}

template <Real T>
detail::FoldErrorSums Lasso::fold_errors_all(std::span<const Lasso> candidates,
                                             const Dataset<T>& data, const Folds& folds) {
    if (std::ranges::any_of(candidates, &Lasso::is_limited)) return std::nullopt;
    return detail::path_fold_errors<detail::LassoPathSolver>(candidates, data, folds);
}

}  // namespace ockham
