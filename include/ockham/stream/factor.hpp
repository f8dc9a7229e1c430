#pragma once

#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/stream/table_summary.hpp>

namespace ockham {

namespace detail {
struct DoubleDouble;
template <class Number>
struct CrossProducts;
template <Real T>
class FactorBasis;
}  // namespace detail

/// The terms that a factor keeps, which limit the models that it can fit. The default serves least
/// squares and ridge.
struct FactorOptions {
    /// As in `Polynomial`.
    Index degree = 1;
    bool interactions = true;

    /// A factor of this many terms fills 64 MB.
    static constexpr Index max_terms = 2048;

    bool operator==(const FactorOptions&) const = default;
};

/// The sufficient statistics of least squares, ridge and polynomial regression, for any number of
/// rows: the Gram matrix G = Σ w z zᵀ of z = [terms, target, 1], in 16 bytes for each pair of
/// terms.
///
/// Factors of different rows merge, whatever their ranges and levels. Each part's G is changed to
/// the terms of the whole, G ← M G Mᵀ, and then they are added.
///
/// G is held to 32 digits. A well-conditioned chunk is summed in double, which is faster. That is
/// safe because each chunk's G is positive semidefinite: an error that is small beside vᵀ G v in
/// every direction v stays so when the chunks are added.
template <Real T = double>
class LinearFactor {
    using Basis = detail::FactorBasis<T>;
    using Products = detail::CrossProducts<detail::DoubleDouble>;

public:
    /// A factor of no rows.
    explicit LinearFactor(FactorOptions richest = {}) : options_(richest) {
        detail::require(richest.degree >= 1, "a factor's degree is ", richest.degree,
                        ", but must be at least 1");
    }

    /// The terms that it keeps.
    const FactorOptions& options() const { return options_; }
    /// The columns and the target of all rows so far.
    const TableSummary& summary() const { return summary_; }
    /// The columns, with the labels and ranges of all rows so far.
    const Schema& schema() const { return summary_.schema; }
    /// The number of rows so far.
    Index rows() const { return summary_.rows; }

    /// Adds rows, which may be weighted. A missing value is refused, and then nothing is added.
    void add(const Dataset<T>& chunk);

    /// Adds the rows of a factor with the same options and column names.
    void merge(const LinearFactor& other);

    /// The factor of the same rows with some of the columns.
    LinearFactor select_columns(const std::vector<Index>& columns) const;

    /// What `learner.fit` gives on the rows themselves, with all of its inference.
    LeastSquaresModel<T> fit(const LeastSquares& learner) const;

    PenalizedModel<T> fit(const Ridge& learner) const {
        return std::move(ridge_path({learner.penalty}).front());
    }

    PolynomialModel<T> fit(const Polynomial& learner) const;

    /// The ridge model for each penalty.
    std::vector<PenalizedModel<T>> ridge_path(const std::vector<double>& penalties) const;

    /// Σ weight × (target - prediction)² over these rows, for a model that was fitted to any.
    double squared_error(const LinearModel<T>& model) const;

    double squared_error(const PolynomialModel<T>& model) const;

    /// Serialises it, in about 8 terms² bytes, for another process on the same kind of machine.
    std::string to_bytes() const;

    /// Reads what `to_bytes` wrote.
    static LinearFactor from_bytes(std::string_view bytes);

    /// For solvers: the basis of the one-hot encoded columns, with no powers.
    Basis linear_basis(bool drop_first, bool intercept) const;
    /// For solvers: G in another basis, whose terms must be linear combinations of the factor's.
    Products products_in(const Basis& basis) const;

private:
    LinearFactor(FactorOptions richest, TableSummary table, Basis basis, Products products);

    const TableSummary& checked_summary() const {
        detail::require(rows() > 0, "there are no rows to fit");
        return summary_;
    }

    /// The basis that a factor with these options uses for rows with this summary.
    Basis basis_of(const TableSummary& table) const;

    /// Refuses a polynomial with a term that the factor did not keep.
    void require_terms_of(const detail::PolynomialTerms<T>& terms) const;

    LinearFactor of_rows(const Dataset<T>& data) const;

    detail::Solution solve(const Basis& basis) const;

    /// mᵀ G m, where m·z is the residual of `line`. The frame of `basis` is set so that its
    /// variables are -slope × (term - centre) and target - level, whose sum is that residual.
    double squared_error(Basis basis, const typename LinearModel<T>::Parts& line) const;

    FactorOptions options_;
    TableSummary summary_;
    std::shared_ptr<const Basis> basis_;  // both null without rows
    std::shared_ptr<const Products> products_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/stream/detail/factor_fits.hpp>
#endif
