#pragma once

#include <ockham/detail/linalg/square.hpp>
#include <ockham/detail/linalg/vector_sums.hpp>

namespace ockham::detail {

/// The Cholesky factorisation G = L Lᵀ of the moments of [terms, target], in column order, with
/// L⁻¹. A term that is a linear combination of earlier ones is aliased, as in R's `lm`: its column
/// of L and its row of L⁻¹ are zeros. Eigen's factorisations pivot, and so would drop whichever
/// column rounding happened to make smaller.
template <class Number>
class Cholesky {
public:
    /// `aliased(j, squares, combination)` decides whether term j is dropped. Its residual on the
    /// earlier terms is r = Σ combination[k] z_k over k ≤ j, and `squares` is ‖r‖².
    template <std::predicate<Index, double, const Number*> Aliased>
    Cholesky(Square<Number> moments, const Aliased& aliased)
        : terms_(moments.size() - 1), lower_(std::move(moments)), inverse_(terms_ + 1) {
        using std::sqrt;
        Index kept_end = 0;  // past the last term kept
        for (Index j = 0; j <= terms_; ++j) {
            Number* row = lower_[j];
            Number* combination = inverse_[j];
            for (Index k = 0; k < j; ++k) {
                row[k] = kept(k) ? (row[k] - dot(row, lower_[k], k)) * inverse_[k][k] : Number(0);
                if (kept(k)) subtract_multiple(combination, row[k], inverse_[k], k + 1);
            }
            combination[j] = 1;
            const Number squares = row[j] - dot(row, row, kept_end);
            const bool positive = static_cast<double>(squares) > 0;
            row[j] = positive ? sqrt(squares) : Number(0);
            if (j == terms_) break;
            if (aliased(j, static_cast<double>(squares), combination) || !positive) {
                row[j] = 0;
                std::fill_n(combination, j + 1, Number(0));
            } else {
                const Number reciprocal = Number(1) / row[j];
                for (Index k = 0; k <= j; ++k) combination[k] = combination[k] * reciprocal;
                kept_end = j + 1;
                ++rank_;
            }
        }
    }

    /// The number of terms kept.
    Index rank() const { return rank_; }
    bool kept(Index term) const { return static_cast<double>(lower_[term][term]) > 0; }
    /// The least-squares slope of the target on a term.
    Number slope(Index term) const { return Number(0) - inverse_[terms_][term]; }
    /// The root of the residual sum of squares.
    double residual_norm() const { return static_cast<double>(lower_[terms_][terms_]); }

    const Square<Number>& lower() const { return lower_; }
    /// L⁻¹, except that the last row is not divided by the residual norm. That row is [-slopes, 1],
    /// whose product with [terms, target] is the residual.
    const Square<Number>& inverse() const { return inverse_; }

    /// The diagonal of G⁻¹ for the terms.
    Eigen::VectorXd inverse_diagonal() const {
        Eigen::VectorXd diagonal = Eigen::VectorXd::Zero(terms_);
        for (Index j = 0; j < terms_; ++j) {
            for (Index k = 0; k <= j; ++k) {
                const auto cell = static_cast<double>(inverse_[j][k]);
                diagonal[k] += cell * cell;
            }
        }
        return diagonal;
    }

private:
    Index terms_;
    Index rank_ = 0;
    Square<Number> lower_;
    Square<Number> inverse_;
};

}  // namespace ockham::detail
