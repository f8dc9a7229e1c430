#pragma once

#include <ockham/core/folds.hpp>
#include <ockham/linear/inference.hpp>
#include <ockham/linear/linear_model.hpp>

namespace ockham {

namespace detail {
template <Real T>
class PolynomialTerms;
}
/// A fitted polynomial. It predicts in a Chebyshev basis, and reports in raw powers.
template <Real T>
class PolynomialModel : public Predictor<PolynomialModel<T>, T>,
                        public Inference<PolynomialModel<T>, T> {
    using Base = Predictor<PolynomialModel, T>;
    using Statistics = Inference<PolynomialModel, T>;
    friend Base;
    friend Statistics;

public:
    /// From a basis and the factorised fit of its terms.
    PolynomialModel(const detail::PolynomialTerms<T>& basis, detail::Solution&& fit);

    /// The constant term in raw powers.
    double intercept() const { return intercept_; }
    /// One for each of `term_names()`: for one input, those of x, x², x³, ...
    const Eigen::VectorXd& coefficients() const { return coefficients_; }
    /// Such as `x`, `x^2`, `x*z`, and `column=label` for an indicator.
    std::vector<std::string> term_names() const;
    /// The coefficient of the term called `name`.
    double coefficient(std::string_view name) const;

    /// The most that |intercept| + Σ |coefficient × term| can be within the training ranges.
    double magnitude() const;

    /// The basis that predictions are computed in, and the linear function of it.
    const detail::PolynomialTerms<T>& terms() const { return *terms_; }
    /// The linear function of the basis, which predictions are computed from.
    const typename LinearModel<T>::Parts& parts() const { return parts_; }

private:
    T predict_row(const auto& row) const {
        return value_at(
            detail::RowBuffer<T>(this->schema().size(), [&](Index j) { return row(j); }).data());
    }

    T value_at(const T* cells) const;

    Eigen::VectorXd gradient_row(const T* row) const;

    RowMatrix<double> terms_of(const RowsView<T>& rows) const;

    Eigen::MatrixXd reported(const Eigen::MatrixXd& fitted) const;

    std::shared_ptr<const detail::PolynomialTerms<T>> terms_;
    typename LinearModel<T>::Parts parts_;
    double intercept_ = 0;
    Eigen::VectorXd coefficients_;
};

/// Least squares on the powers of the numeric columns. A categorical column only shifts the curve.
struct Polynomial {
    /// The highest total power.
    Index degree = 2;
    /// Whether to fit products of different columns, whose number grows as columns^degree.
    bool interactions = true;

    /// Least squares on Chebyshev polynomials, which span the same terms.
    template <Real T>
    PolynomialModel<T> fit(const Dataset<T>& given) const;

    /// As for `LeastSquares`. A fold's own range gives another basis, but of the same functions.
    template <Real T>
    std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data, const Folds& folds) const;

    /// It rises with the degree, and less with products.
    double complexity() const { return static_cast<double>(degree) + (interactions ? 0.5 : 0); }
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/polynomial_fit.hpp>
#endif
