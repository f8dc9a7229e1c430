#include <ockham/linear/detail/curve_inversion.hpp>
#include <ockham/linear/detail/fit_statistics.hpp>
#include <ockham/linear/detail/lasso_fit.hpp>
#include <ockham/linear/detail/least_squares_fit.hpp>
#include <ockham/linear/detail/linear_prediction.hpp>
#include <ockham/linear/detail/polynomial_fit.hpp>
#include <ockham/linear/detail/recursive_update.hpp>
#include <ockham/linear/detail/ridge_fit.hpp>
#include <ockham/linear/detail/robust_fit.hpp>

namespace ockham {

#define INSTANTIATE(T)                                                                             \
    template class LinearModel<T>;                                                                 \
    template class LeastSquaresModel<T>;                                                           \
    template class PolynomialModel<T>;                                                             \
    template class Inference<LeastSquaresModel<T>, T>;                                             \
    template class Inference<PolynomialModel<T>, T>;                                               \
    template class RecursiveLeastSquares<T>;                                                       \
    template LeastSquaresModel<T> LeastSquares::fit(const Dataset<T>&) const;                      \
    template std::optional<Eigen::VectorX<T>> LeastSquares::out_of_fold(const Dataset<T>&,         \
                                                                        const Folds&) const;       \
    template std::shared_ptr<const SubsetScorer<T>> LeastSquares::subset_scorer(const Dataset<T>&) \
        const;                                                                                     \
    template PolynomialModel<T> Polynomial::fit(const Dataset<T>&) const;                          \
    template std::optional<Eigen::VectorX<T>> Polynomial::out_of_fold(const Dataset<T>&,           \
                                                                      const Folds&) const;         \
    template std::vector<PenalizedModel<T>> Ridge::path(const Dataset<T>&,                         \
                                                        const std::vector<double>&) const;         \
    template std::optional<Eigen::MatrixX<T>> Ridge::out_of_fold_all(                              \
        std::span<const Ridge>, const Dataset<T>&, const Folds&);                                  \
    template detail::FoldErrorSums Ridge::fold_errors_all(std::span<const Ridge>,                  \
                                                          const Dataset<T>&, const Folds&);        \
    template std::vector<PenalizedModel<T>> Lasso::path(const Dataset<T>&,                         \
                                                        const std::vector<double>&) const;         \
    template std::optional<Eigen::MatrixX<T>> Lasso::out_of_fold_all(                              \
        std::span<const Lasso>, const Dataset<T>&, const Folds&);                                  \
    template detail::FoldErrorSums Lasso::fold_errors_all(std::span<const Lasso>,                  \
                                                          const Dataset<T>&, const Folds&);        \
    template std::vector<double> Lasso::penalties(const Dataset<T>&, Index);                       \
    template RobustModel<T> LeastAbsolute::fit(const Dataset<T>&) const;                           \
    template RobustModel<T> Huber::fit(const Dataset<T>&) const;
INSTANTIATE(float)
INSTANTIATE(double)

}  // namespace ockham
