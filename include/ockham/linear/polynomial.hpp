#pragma once

#include <ockham/linear/detail/aliased_powers.hpp>
#include <ockham/linear/detail/terms.hpp>
#include <ockham/linear/inference.hpp>
#include <ockham/prepare/detail/chebyshev.hpp>

namespace ockham {
namespace detail {

/// A polynomial's terms: the Chebyshev basis of the numeric columns, then the others' indicators.
template <Real T>
class PolynomialTerms {
public:
    PolynomialTerms(OneHotModel<T> levels, Index degree, bool interactions, Index rows = 0)
        : encoding_(std::move(levels)), basis_(schema(), {schema(), degree, interactions, rows}) {
        for (Index j = 0; j < schema().size(); ++j) {
            for (Index k = encoding_.first_output(j); k < encoding_.first_output(j + 1); ++k) {
                if (schema().column(j).categorical()) indicators_.emplace_back(j, k);
            }
        }
        require_basis_fits(static_cast<double>(size()), rows);
    }

    const Schema& schema() const { return encoding_.schema(); }
    const OneHotModel<T>& encoding() const { return encoding_; }
    const ChebyshevBasis& basis() const { return basis_; }
    Index size() const { return basis_.size() + indicators_.size(); }

    std::vector<std::string> names() const {
        List<std::string> all;
        all.reserve(size());
        for (Index k = 0; k < basis_.size(); ++k)
            all.push_back(basis_.monomials().name(k, schema()));
        for (const auto& [j, k] : indicators_)
            all.push_back(encoding_.output_schema().column(k).name);
        return all;
    }

    template <class Row>
    void evaluate(const Row& row, double* out) const {
        basis_.evaluate(row, out);
        out += basis_.size();
        for (const auto& [j, k] : indicators_) {
            const Index level = encoding_.level(k);
            *out++ = schema().covers(j, row(j))
                         ? static_cast<double>(static_cast<Index>(row(j)) == level)
                         : schema().summary(j).shares[level];
        }
    }

    RowMatrix<double> evaluate(const RowsView<T>& rows) const {
        RowMatrix<double> values = allocate_rows<double>(rows.rows(), size());
        parallel_chunks(rows.rows(), rows_per_chunk(size()), [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) evaluate(rows.row(i), values.data() + i * size());
        });
        return values;
    }

    /// Calls `solve` with the design of `data`, which knows its terms to full precision.
    template <std::invocable<const Design<double>&> Solve>
    auto with_design(const Dataset<T>& data, const Solve& solve) const {
        Dataset<double> expanded(evaluate(data.features()), data.target());
        if (data.has_weights()) expanded = expanded.with_weights(data.weights());
        Design design(expanded);
        design.exact_terms = [&](Index row, DoubleDouble* out) {
            basis_.evaluate(data.features().row(row), out);
        };
        set_rounding(design.frame);
        return solve(design);
    }

    /// The terms are worked out exactly, but from columns that were rounded.
    void set_rounding(Frame& frame) const {
        for (Index k = 0; k < basis_.size(); ++k) {
            frame.rounding[k] =
                std::numeric_limits<T>::epsilon() / 2 * basis_.sensitivity(k) * frame.scale[k];
        }
    }

private:
    OneHotModel<T> encoding_;
    ChebyshevBasis basis_;
    List<std::pair<Index, Index>> indicators_;  // a column, and an output of the encoding
};

}  // namespace detail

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
    PolynomialModel(detail::PolynomialTerms<T> basis, detail::Solution fit)
        : Base(basis.schema()),
          Statistics(
              detail::without_aliased_powers(std::move(fit), basis.basis(),
                                             std::pow(std::numeric_limits<T>::epsilon(), -0.25)),
              basis.size()),
          terms_(std::move(basis)),
          parts_(detail::linear_parts<T>(this->solution())),
          coefficients_(terms_.size()) {
        const detail::List<detail::DoubleDouble>& fitted = this->solution().coefficients;
        detail::List<detail::DoubleDouble> raw = fitted;
        std::fill_n(raw.begin() + 1, terms_.basis().size(), 0.0);
        detail::List<double> uncancelled(raw.size(), 0.0);
        terms_.basis().expand([&](Index term, Index monomial, detail::DoubleDouble factor) {
            if (fitted[term + 1].high == 0) return;
            raw[monomial + 1] += factor * fitted[term + 1];
            uncancelled[monomial + 1] += std::abs(factor.high * fitted[term + 1].high);
        });
        intercept_ = raw[0].high;
        for (Index k = 0; k < terms_.size(); ++k) {
            const bool cancelled = !this->solution().kept(k) &&
                                   std::abs(raw[k + 1].high) <= 1e-10 * uncancelled[k + 1];
            coefficients_[k] = cancelled ? 0 : raw[k + 1].high;
        }
    }

    /// The constant term in raw powers.
    double intercept() const { return intercept_; }
    /// One for each of `term_names()`: for one input, those of x, x², x³, ...
    const Eigen::VectorXd& coefficients() const { return coefficients_; }
    /// Such as `x`, `x^2`, `x*z`, and `column=label` for an indicator.
    std::vector<std::string> term_names() const { return terms_.names(); }
    /// The coefficient of the term called `name`.
    double coefficient(std::string_view name) const {
        const std::vector<std::string> names = term_names();
        const auto found = std::ranges::find(names, name);
        detail::require(found != names.end(), "the polynomial has no term named '", name, "'");
        return coefficients_[found - names.begin()];
    }

    /// The most that |intercept| + Σ |coefficient × term| can be within the training ranges.
    double magnitude() const {
        double sum = std::abs(intercept_);
        for (Index k = 0; k < terms_.size(); ++k) {
            double part = std::abs(coefficients_[k]);
            if (k < terms_.basis().size()) {
                for (const auto& [j, power] : terms_.basis().monomials().factors(k)) {
                    const ColumnSummary& seen = this->schema().summary(j);
                    part *= std::pow(std::max(-seen.low, seen.high), static_cast<double>(power));
                }
            }
            sum += part;
        }
        return sum;
    }

    /// The basis that predictions are computed in, and the linear function of it.
    const detail::PolynomialTerms<T>& terms() const { return terms_; }
    /// The linear function of the basis, which predictions are computed from.
    const typename LinearModel<T>::Parts& parts() const { return parts_; }

private:
    T predict_row(const auto& row) const {
        detail::RowBuffer<double> buffer(terms_.size());
        double* values = buffer.data();
        terms_.evaluate(row, values);
        for (Index k = 0; k < terms_.size(); ++k) values[k] -= parts_.centre[k];
        return static_cast<T>(parts_.level +
                              detail::dot(values, parts_.slopes.data(), terms_.size()));
    }

    RowMatrix<double> terms_of(const RowsView<T>& rows) const { return terms_.evaluate(rows); }

    Eigen::MatrixXd reported(const Eigen::MatrixXd& fitted) const {
        Eigen::MatrixXd raw = fitted;
        raw.middleCols(1, terms_.basis().size()).setZero();
        terms_.basis().expand([&](Index term, Index monomial, detail::DoubleDouble factor) {
            if (!fitted.col(term + 1).isZero(0))
                raw.col(monomial + 1) += factor.high * fitted.col(term + 1);
        });
        return raw;
    }

    detail::PolynomialTerms<T> terms_;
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
    PolynomialModel<T> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::training_rows(given);
        detail::PolynomialTerms<T> terms = terms_of(data);
        // Raw coefficients cancel heavily, so they get the extra digits wherever those are cheap.
        detail::Solution solution =
            terms.with_design(data, [](const detail::Design<double>& design) {
                return detail::is_small(design) ? detail::solve_double_double(design)
                                                : detail::solve_least_squares(design);
            });
        return {std::move(terms), std::move(solution)};
    }

    /// As for `LeastSquares`. A fold's own range gives another basis, but of the same functions.
    template <Real T>
    std::optional<Eigen::VectorX<T>> out_of_fold(const Dataset<T>& data, const Folds& folds) const {
        if (!detail::can_subtract(data, folds)) return std::nullopt;
        const auto solve = [&](const detail::Design<double>& design) {
            return detail::least_squares_out_of_fold(design, folds);
        };
        return detail::complete(terms_of(detail::training_rows(data)).with_design(data, solve),
                                std::span(this, 1), data, folds);
    }

    /// It rises with the degree, and less with products.
    double complexity() const { return static_cast<double>(degree) + (interactions ? 0.5 : 0); }

private:
    template <Real T>
    detail::PolynomialTerms<T> terms_of(const Dataset<T>& data) const {
        return {OneHot{.drop_first = true}.fit(data), degree, interactions, data.rows()};
    }
};

}  // namespace ockham
