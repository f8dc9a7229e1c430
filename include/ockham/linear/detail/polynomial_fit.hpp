#pragma once

#include <ockham/linear/detail/aliased_powers.hpp>
#include <ockham/linear/detail/polynomial_terms.hpp>
#include <ockham/linear/detail/terms.hpp>
#include <ockham/linear/polynomial.hpp>

namespace ockham {

template <Real T>
PolynomialModel<T>::PolynomialModel(const detail::PolynomialTerms<T>& basis, detail::Solution&& fit)
    : Base(basis.schema()),
      Statistics(detail::without_aliased_powers(std::move(fit), basis.basis(),
                                                std::pow(std::numeric_limits<T>::epsilon(), -0.25)),
                 basis.size()),
      terms_(std::make_shared<const detail::PolynomialTerms<T>>(basis)),
      parts_(detail::linear_parts<T>(this->solution())),
      coefficients_(terms_->size()) {
    const detail::List<detail::DoubleDouble>& fitted = this->solution().coefficients;
    detail::List<detail::DoubleDouble> raw = fitted;
    std::fill_n(raw.begin() + 1, terms_->basis().size(), 0.0);
    detail::List<double> uncancelled(raw.size(), 0.0);
    terms_->basis().expand([&](Index term, Index monomial, detail::DoubleDouble factor) {
        if (fitted[term + 1].high == 0) return;
        raw[monomial + 1] += factor * fitted[term + 1];
        uncancelled[monomial + 1] += std::abs(factor.high * fitted[term + 1].high);
    });
    intercept_ = raw[0].high;
    for (Index k = 0; k < terms_->size(); ++k) {
        const bool cancelled =
            !this->solution().kept(k) && std::abs(raw[k + 1].high) <= 1e-10 * uncancelled[k + 1];
        coefficients_[k] = cancelled ? 0 : raw[k + 1].high;
    }
}

template <Real T>
std::vector<std::string> PolynomialModel<T>::term_names() const {
    return terms_->names();
}

template <Real T>
double PolynomialModel<T>::coefficient(std::string_view name) const {
    const std::vector<std::string> names = term_names();
    const auto found = std::ranges::find(names, name);
    detail::require(found != names.end(), "the polynomial has no term named '", name, "'");
    return coefficients_[found - names.begin()];
}

template <Real T>
double PolynomialModel<T>::magnitude() const {
    double sum = std::abs(intercept_);
    for (Index k = 0; k < terms_->size(); ++k) {
        double part = std::abs(coefficients_[k]);
        if (k < terms_->basis().size()) {
            for (const auto& [j, power] : terms_->basis().monomials().factors(k)) {
                const ColumnSummary& seen = this->schema().summary(j);
                part *= std::pow(std::max(-seen.low, seen.high), static_cast<double>(power));
            }
        }
        sum += part;
    }
    return sum;
}

template <Real T>
T PolynomialModel<T>::value_at(const T* cells) const {
    detail::RowBuffer<double> buffer(terms_->size());
    double* values = buffer.data();
    terms_->evaluate([cells](Index j) { return cells[j]; }, values);
    for (Index k = 0; k < terms_->size(); ++k) values[k] -= parts_.centre[k];
    return static_cast<T>(parts_.level + detail::dot(values, parts_.slopes.data(), terms_->size()));
}

template <Real T>
Eigen::VectorXd PolynomialModel<T>::gradient_row(const T* row) const {
    return terms_->basis().gradient(row, parts_.slopes.data());
}

template <Real T>
RowMatrix<double> PolynomialModel<T>::terms_of(const RowsView<T>& rows) const {
    return terms_->evaluate(rows);
}

template <Real T>
Eigen::MatrixXd PolynomialModel<T>::reported(const Eigen::MatrixXd& fitted) const {
    Eigen::MatrixXd raw = fitted;
    raw.middleCols(1, terms_->basis().size()).setZero();
    terms_->basis().expand([&](Index term, Index monomial, detail::DoubleDouble factor) {
        if (!fitted.col(term + 1).isZero(0))
            raw.col(monomial + 1) += factor.high * fitted.col(term + 1);
    });
    return raw;
}

namespace detail {

template <Real T>
PolynomialTerms<T> terms_of(const Polynomial& curve, const Dataset<T>& data) {
    return {OneHot{.drop_first = true}.fit(data), curve.degree, curve.interactions, data.rows()};
}

}  // namespace detail

template <Real T>
PolynomialModel<T> Polynomial::fit(const Dataset<T>& given) const {
    const Dataset<T> data = detail::training_rows(given);
    const detail::PolynomialTerms<T> terms = detail::terms_of(*this, data);
    // Raw coefficients cancel heavily, so they get the extra digits wherever those are cheap.
    detail::Solution solution = terms.with_design(data, [](const detail::Design<double>& design) {
        return detail::is_small(design) ? detail::solve_double_double(design)
                                        : detail::solve_least_squares(design);
    });
    return {terms, std::move(solution)};
}

template <Real T>
std::optional<Eigen::VectorX<T>> Polynomial::out_of_fold(const Dataset<T>& data,
                                                         const Folds& folds) const {
    if (!detail::can_subtract(data, folds)) return std::nullopt;
    const auto solve = [&](const detail::Design<double>& design) {
        return detail::least_squares_out_of_fold(design, folds);
    };
    return detail::complete_one(
        detail::terms_of(*this, detail::training_rows(data)).with_design(data, solve), data, folds,
        *this);
}

}  // namespace ockham
