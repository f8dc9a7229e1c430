#pragma once

#include <ockham/linear/detail/subset_scorer.hpp>
#include <ockham/linear/detail/terms.hpp>
#include <ockham/linear/least_squares.hpp>

namespace ockham {

template <Real T>
LeastSquaresModel<T>::LeastSquaresModel(OneHotModel<T> terms, detail::Solution&& fit)
    : LinearModel<T>(std::move(terms), detail::linear_parts<T>(fit)),
      Statistics(std::move(fit), this->coefficients().size()) {}

template <Real T>
RowMatrix<double> LeastSquaresModel<T>::terms_of(const RowsView<T>& rows) const {
    return this->encoding().transform(rows).template cast<double>();
}

template <Real T>
LeastSquaresModel<T> LeastSquares::fit(const Dataset<T>& data) const {
    detail::Terms<T> terms(data, detail::levels_for(intercept), intercept);
    return {std::move(terms.encoding), detail::solve_least_squares(terms.design)};
}

template <Real T>
std::optional<Eigen::VectorX<T>> LeastSquares::out_of_fold(const Dataset<T>& data,
                                                           const Folds& folds) const {
    if (!detail::can_subtract(data, folds)) return std::nullopt;
    const detail::Terms<T> terms(data, detail::levels_for(intercept), intercept);
    return detail::complete_one(detail::least_squares_out_of_fold(terms.design, folds), data, folds,
                                *this);
}

template <Real T>
std::shared_ptr<const SubsetScorer<T>> LeastSquares::subset_scorer(const Dataset<T>& data) const {
    return std::make_shared<const detail::LeastSquaresScorer<T>>(data, intercept);
}

}  // namespace ockham
