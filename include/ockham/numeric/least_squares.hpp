#pragma once

// Least squares from cross products. They square the condition number, so where that costs digits
// they are summed again and factorised in `Wide`. Twice the digits make up for the square, which
// matches an orthogonal factorisation with refinement, and still needs no copy of the rows.

#include <ockham/numeric/cholesky.hpp>
#include <ockham/numeric/project.hpp>

namespace ockham::detail {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// A term is aliased if the earlier ones leave less than this share of its norm.
inline constexpr double alias_tolerance = 1e-10;

/// The variance inflation up to which cross products in double keep eleven digits.
inline constexpr double max_inflation = 4e4;

/// A least-squares fit to some rows of a design.
struct Solution {
    Frame frame = {};
    Index rows = 0;
    /// The number of terms kept, and the intercept.
    Index rank = 0;
    /// The sum of the weights.
    double weight = 0;
    /// In the user's units: the intercept, then a slope for each term, which is 0 if it is aliased.
    List<Wide> coefficients = {};
    /// In the frame, as is the rest: the means of [terms, target], or zeros without an intercept.
    Eigen::VectorXd means = {};
    /// L⁻¹ for the moments L Lᵀ of [terms, target], as `Cholesky::inverse` describes it.
    RowMatrix<double> inverse = {};
    /// The target's sum of squares about `means`, and what the fit leaves of it.
    double total_squares = 0;
    double residual_squares = 0;
    /// `Cholesky::null_vector` of each aliased term that a kept one follows. Files do not hold
    /// them.
    List<List<double>> null_vectors = {};

    Index terms() const { return frame.terms(); }
    bool kept(Index term) const { return inverse(term, term) > 0; }

    /// For each term, its part of a row's whitened coordinates L⁻¹ (z - means); last, the residual.
    /// With `residual_only`, just that.
    Projection projection(bool residual_only = false) const {
        const Index first = residual_only ? terms() : 0;
        Projection map(terms(), terms() + 1 - first, !residual_only);
        for (Index j = first; j <= terms(); ++j) {
            for (Index k = 0; k <= j; ++k) map.slope(k, j - first) = inverse(j, k);
            map.constant(j - first) = -dot(&inverse(j, 0), means.data(), j + 1);
        }
        return map;
    }

    /// A row's leverage for each unit of its weight, from its whitened coordinates.
    double unit_leverage(const double* whitened) const {
        return (frame.intercept ? 1 / weight : 0) + dot(whitened, whitened, terms());
    }
};

/// The factorised cross products of some rows, and how far they can be trusted.
template <class Number>
class Reduction {
public:
    /// `whole` is what `products` were subtracted from, if anything, and so sets their rounding.
    /// `ridge`, if not empty, is added to the diagonal for the terms.
    Reduction(const CrossProducts<Number>& products, const Frame& frame,
              const CrossProducts<Number>& whole, const Eigen::VectorXd& ridge = {})
        : products_(products),
          frame_(frame),
          norms_(products.terms + 1),
          factor_(factorise(whole, ridge)) {
        variances_ = factor_.inverse_diagonal();
        for (Index j = 0; j < products.terms; ++j) {
            const double inflation = variances_[j] * norms_[j] * norms_[j];
            doubtful_ = doubtful_ || !(inflation < max_inflation);
            most_inflation_ = std::max(most_inflation_, inflation);
            mean_inflation_ += inflation / static_cast<double>(products.terms);
        }
        for (Index j = 0; j <= products.terms; ++j) {
            residual_bound_ +=
                std::abs(static_cast<double>(factor_.inverse()[products.terms][j])) * norms_[j];
        }
    }

    const Cholesky<Number>& factor() const { return factor_; }

    /// Whether the rank is certain, and the standardised slopes have eleven digits as a whole.
    bool trusted() const { return std::same_as<Number, Wide> || !doubtful_; }

    double most_inflation() const { return most_inflation_; }

    /// Whether the residual sum of squares, which is a difference, keeps ten digits.
    bool resolves_residual() const {
        const double left = factor_.residual_norm();
        return epsilon * residual_bound_ * residual_bound_ <= 1e-10 * left * left;
    }

    /// Whether each coefficient has thirteen digits of its own, however small it is.
    bool resolves_each(const Solution& fit) const {
        const Index terms = products_.terms;
        const double push = epsilon * residual_bound_ * std::sqrt(mean_inflation_);
        double intercept_error =
            frame_.intercept ? epsilon * residual_bound_ / std::sqrt(fit.weight) : 0;
        for (Index j = 0; j < terms; ++j) {
            const double error = push * std::sqrt(variances_[j]);
            if (error > 1e-13 * std::abs(fit.inverse(terms, j))) return false;
            intercept_error += error * std::abs(frame_.centre[j] * frame_.scale[j]);
        }
        return intercept_error <= 1e-13 * std::abs(fit.coefficients[0].high) * frame_.scale[terms];
    }

    Solution solution() const {
        const Index terms = products_.terms;
        Solution fit{.frame = frame_,
                     .rows = products_.rows,
                     .rank = factor_.rank() + (frame_.intercept ? 1 : 0),
                     .weight = static_cast<double>(products_.weight()),
                     .coefficients = List<Wide>(terms + 1),
                     .means = Eigen::VectorXd(terms + 1),
                     .inverse = RowMatrix<double>(terms + 1, terms + 1),
                     .total_squares = total_squares_,
                     .residual_squares = factor_.residual_norm() * factor_.residual_norm()};
        Number intercept = 0;  // the mean of the residual's combination, in the user's units
        for (Index j = 0; j <= terms; ++j) {
            const Number mean = frame_.intercept ? products_.mean(j) : Number(0);
            const Number slope = factor_.slope(j) * (frame_.scale[j] / frame_.scale[terms]);
            intercept -= slope * (mean / frame_.scale[j] + frame_.centre[j]);
            if (j < terms) fit.coefficients[j + 1] = slope;
            fit.means[j] = static_cast<double>(mean);
            for (Index k = 0; k <= terms; ++k) {
                fit.inverse(j, k) = static_cast<double>(factor_.inverse()[j][k]);
            }
        }
        fit.coefficients[0] = intercept;
        for (Index j = 0, later = factor_.rank(); later > 0; ++j) {
            if (factor_.kept(j)) {
                --later;
            } else {
                fit.null_vectors.push_back(factor_.null_vector(j));
            }
        }
        return fit;
    }

private:
    Cholesky<Number> factorise(const CrossProducts<Number>& whole, const Eigen::VectorXd& ridge) {
        Square<Number> moments = products_.moments(frame_.intercept);
        for (Index j = 0; j < ridge.size(); ++j) moments[j][j] += ridge[j];
        for (Index j = 0; j < norms_.size(); ++j) {
            norms_[j] = std::sqrt(static_cast<double>(whole.sums[j][j]));
        }
        total_squares_ = std::max(0.0, static_cast<double>(moments[whole.terms][whole.terms]));
        const double root_weight = std::sqrt(static_cast<double>(products_.weight()));

        return {std::move(moments), [&](Index j, double left, const Number* combination) {
                    // A combination within the rounding of its columns is no evidence of anything.
                    // The cap spares a column whose few distinct values lie on a large offset.
                    double noise = 0;
                    for (Index k = 0; k <= j; ++k) {
                        noise += std::abs(static_cast<double>(combination[k])) * frame_.rounding[k];
                    }
                    const double least = std::clamp(noise * root_weight,
                                                    alias_tolerance * norms_[j], 1e-3 * norms_[j]);
                    doubtful_ = doubtful_ || left * max_inflation < norms_[j] * norms_[j];
                    return !(left > least * least);
                }};
    }

    const CrossProducts<Number>& products_;
    const Frame& frame_;
    Eigen::VectorXd norms_;
    bool doubtful_ = false;
    double total_squares_ = 0;
    Cholesky<Number> factor_;
    Eigen::VectorXd variances_;
    double most_inflation_ = 0;
    double mean_inflation_ = 0;
    double residual_bound_ = 0;  // the residual's norm if nothing in it cancelled
};

/// Σ term(row, its residual in the frame), on threads.
template <Real T, std::invocable<Index, double> Term>
double sum_over_residuals(const Design<T>& design, const Solution& fit, const Term& term) {
    const Projection residual = fit.projection(true);
    const Index chunk = rows_per_chunk(design.terms);
    List<double> parts(divide_up(design.rows, chunk), 0.0);
    parallel_chunks(design.rows, chunk, [&](Index begin, Index end) {
        double sum = 0;
        residual.apply(design, {begin, end},
                       [&](Index i, const double* value) { sum += term(begin + i, *value); });
        parts[begin / chunk] = sum;
    });
    return std::accumulate(parts.begin(), parts.end(), 0.0);
}

/// Σ w residual², summed from the rows.
template <Real T>
double residual_squares(const Design<T>& design, const Solution& fit) {
    return sum_over_residuals(design, fit, [&](Index row, double residual) {
        return design.weight(row) * residual * residual;
    });
}

/// Whether a design is so small that `Wide` costs too little time to weigh against digits.
template <Real T>
bool is_small(const Design<T>& design) {
    return design.rows * (design.terms + 2) * (design.terms + 2) <= Index{1} << 16;
}

/// The least-squares fit in `Wide` throughout.
template <Real T>
Solution solve_wide(const Design<T>& design) {
    const auto products = cross_products<Wide>(design, design.all());
    return Reduction(products, design.frame, products).solution();
}

/// The least-squares fit, in the precision that its conditioning calls for.
template <Real T>
Solution solve_least_squares(const Design<T>& design) {
    const auto products = cross_products<double>(design, design.all());
    const Reduction reduction(products, design.frame, products);
    if (!reduction.trusted()) return solve_wide(design);
    Solution fit = reduction.solution();
    if (is_small(design)) {
        return reduction.resolves_residual() && reduction.resolves_each(fit) ? std::move(fit)
                                                                             : solve_wide(design);
    }
    if (!reduction.resolves_residual()) fit.residual_squares = residual_squares(design, fit);
    return fit;
}

}  // namespace ockham::detail
