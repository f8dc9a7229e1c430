#pragma once

// Whether precise rows obey t = Q(z) / P(z) for some polynomials. Then t P(z) − Q(z) = 0, which is
// linear in the coefficients. So take the columns m(z) and t m(z) for each monomial m by degree:
// the first that the earlier ones explain gives the lowest relation (Möller and Buchberger, 1982).

#include <ockham/detail/linalg/cholesky.hpp>

namespace ockham::detail::symbolic {

/// coefficient × Π z_j^exponents[j].
struct Monomial {
    double coefficient = 1;
    List<Index> exponents = {};
};

using Polynomial = List<Monomial>;

struct Ratio {
    Polynomial above = {};
    Polynomial below = {};
};

/// The exponents of the first `count` monomials in some variables, by degree.
inline List<List<Index>> graded_monomials(Index variables, Index count) {
    List<List<Index>> all(1, List<Index>(variables, 0));
    for (Index parent = 0; parent < all.size() && all.size() < count; ++parent) {
        // Raising no variable before the parent's last one makes each monomial once.
        for (Index j = variables - 1; j >= 0 && all.size() < count; --j) {
            List<Index> child = all[parent];
            ++child[j];
            all.push_back(std::move(child));
            if (all[parent][j] > 0) break;
        }
    }
    return all;
}

class RationalRelation {
public:
    static constexpr Index most_monomials = 128;
    /// Twice as many columns leave some rows over, to show that a relation is no interpolation.
    static constexpr Index most_rows = 288;

    /// `z` has a column for each variable.
    static std::optional<Ratio> find(const Eigen::MatrixXd& z, const Eigen::VectorXd& t) {
        return RationalRelation(z, t).first_relation();
    }

private:
    /// Column 2k is monomial k, and column 2k + 1 is t times that. Rows and then columns are scaled
    /// to length 1, so that no large value hides the rest.
    RationalRelation(const Eigen::MatrixXd& z, const Eigen::VectorXd& t)
        : monomials_(graded_monomials(
              z.cols(), std::min({most_monomials, 12 * z.cols() * z.cols(), z.rows() * 4 / 9}))),
          columns_(z.rows(), 2 * monomials_.size()),
          divisors_(columns_.cols()),
          triangle_(Eigen::MatrixXd::Zero(columns_.cols(), columns_.cols())) {
        const Index rows = z.rows();
        const auto mean = [&](const auto& value) {
            double sum = 0;
            for (Index i = 0; i < rows; ++i) sum += value(i);
            return sum / static_cast<double>(rows);
        };
        const double offset = 1e-9 * mean([&](Index i) { return std::abs(t[i]); });
        const double t_size =
            std::exp(mean([&](Index i) { return std::log(std::abs(t[i]) + offset); }));
        List<double> row_squares(rows, 0.0);
        for (Index k = 0; k < monomials_.size(); ++k) {
            double *plain = &columns_(0, 2 * k), *times_t = &columns_(0, 2 * k + 1);
            std::fill_n(plain, rows, 1.0);
            for (Index j = 0; j < z.cols(); ++j) {
                for (Index power = 0; power < monomials_[k][j]; ++power) {
                    for (Index i = 0; i < rows; ++i) plain[i] *= z(i, j);
                }
            }
            divisors_[2 * k] = mean([&](Index i) { return std::abs(plain[i]); });
            divisors_[2 * k + 1] = divisors_[2 * k] * t_size;
            for (Index i = 0; i < rows; ++i) {
                plain[i] /= divisors_[2 * k];
                times_t[i] = plain[i] * t[i] / t_size;
                row_squares[i] += plain[i] * plain[i] + times_t[i] * times_t[i];
            }
        }
        for (Index k = 0; k < columns_.cols(); ++k) {
            double* column = &columns_(0, k);
            for (Index i = 0; i < rows; ++i) column[i] /= std::sqrt(row_squares[i]);
            const double length = std::sqrt(dot(column, column, rows));
            divisors_[k] *= length;
            if (length > 0) columns_.col(k) /= length;
        }
    }

    /// Modified Gram-Schmidt. Any smooth function is approximated ever better as the degree rises,
    /// so only a sudden fall in the residual shows a relation.
    std::optional<Ratio> first_relation() {
        constexpr double sudden = 1e-3, rounding = 1e-11;
        if (!columns_.allFinite()) return std::nullopt;
        const Index rows = columns_.rows();
        double least_residual = 1;
        for (Index k = 0; k < columns_.cols(); ++k) {
            double* column = columns_.col(k).data();
            for (const Index earlier : kept_) {
                const double* unit = columns_.col(earlier).data();
                triangle_(earlier, k) = dot(unit, column, rows);
                subtract_multiple(column, triangle_(earlier, k), unit, rows);
            }
            const double residual = std::sqrt(dot(column, column, rows));
            if (residual < sudden * least_residual) {
                Ratio ratio = relation_for(k, std::max(residual, 1e-3 * rounding));
                if (!ratio.above.empty() && !ratio.below.empty()) return ratio;
                // The variables alone are related, as z² = z for an indicator.
                k += 1 - k % 2;
                continue;
            }
            if (residual < rounding) break;
            least_residual = std::min(least_residual, residual);
            triangle_(k, k) = residual;
            columns_.col(k) /= residual;
            kept_.push_back(k);
        }
        return std::nullopt;
    }

    /// Column k as a sum of the earlier ones, without the terms that are within a few standard
    /// errors of 0. Those errors come from the rows of R⁻¹.
    Ratio relation_for(Index k, double residual) const {
        Ratio ratio;
        const auto add = [&](Index column, double weight) {
            const bool below = column % 2 == 1;
            (below ? ratio.below : ratio.above)
                .push_back(
                    {(below ? weight : -weight) / divisors_[column], monomials_[column / 2]});
        };
        const double noise = residual / std::sqrt(static_cast<double>(columns_.rows() - k));
        for (const Index column : kept_) {
            Eigen::VectorXd inverse_row = Eigen::VectorXd::Zero(k);
            inverse_row[column] = 1;
            for (const Index j : kept_) {
                if (j < column) continue;
                inverse_row[j] -= dot(inverse_row.data(), triangle_.col(j).data(), j);
                inverse_row[j] /= triangle_(j, j);
            }
            const double weight = dot(inverse_row.data(), triangle_.col(k).data(), k);
            if (std::abs(weight) > 8 * noise * inverse_row.norm()) add(column, weight);
        }
        add(k, -1);
        return ratio;
    }

    List<List<Index>> monomials_;
    Eigen::MatrixXd columns_;   // those that are kept become Q
    Eigen::VectorXd divisors_;  // what each column was divided by
    Eigen::MatrixXd triangle_;  // R
    List<Index> kept_;
};

}  // namespace ockham::detail::symbolic
