#pragma once

// Least squares by the normal equations, XᵀWX b = XᵀWy, in one pass and with no copy of the rows.
// They square the condition number of X, so where double would lose digits they are summed and
// factorised again in `DoubleDouble`. Twice the digits make up for the square, and the result is as
// accurate as QR with iterative refinement.

#include <ockham/detail/linalg/cholesky.hpp>
#include <ockham/detail/linalg/project.hpp>

namespace ockham::detail {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// A term x is aliased if ‖x - Px‖ is below this share of ‖x‖, for the projection P on the earlier
/// terms.
inline constexpr double alias_tolerance = 1e-10;

/// The variance inflation factor (VIF), ‖x‖² / ‖x - Px‖² with P the projection on all other terms,
/// up to which normal equations in double keep eleven digits.
inline constexpr double max_vif = 4e4;

/// The one rule for precision: try double, and redo the work in `DoubleDouble` if that had too few
/// digits. `attempt` gets a zero of the type to work in, and returns an optional. It decides from
/// the checks of `NormalEquations`, and must not be empty for `Widest`.
template <class Widest = DoubleDouble, std::invocable<double> Attempt>
auto with_enough_digits(const Attempt& attempt) {
    if constexpr (!std::same_as<Widest, double>) {
        if (auto result = attempt(0.0)) return *std::move(result);
    }
    return *attempt(Widest{});
}

/// A least-squares fit to some rows of a design.
struct Solution {
    Frame frame = {};
    Index rows = 0;
    /// The number of terms kept, and the intercept.
    Index rank = 0;
    /// The sum of the weights.
    double weight = 0;
    /// In the user's units: the intercept, then a slope for each term, which is 0 if it is aliased.
    List<DoubleDouble> coefficients = {};
    /// In the frame, as is the rest: the means of [terms, target], or zeros without an intercept.
    Eigen::VectorXd means = {};
    /// L⁻¹ for the moments L Lᵀ of [terms, target], as `Cholesky::inverse` describes it.
    RowMatrix<double> inverse = {};
    /// The total sum of squares, about `means`, and the residual sum of squares.
    double total_squares = 0;
    double residual_squares = 0;
    /// `Cholesky::null_vector` of each aliased term that comes before some kept one. Model files do
    /// not hold these.
    List<List<double>> null_vectors = {};

    Index terms() const { return frame.terms(); }
    bool kept(Index term) const { return inverse(term, term) > 0; }

    /// The map from a row z to its whitened coordinates L⁻¹ (z - means), one for each term,
    /// followed by its residual. With `residual_only`, to the residual alone.
    Projection projection(bool residual_only = false) const {
        const Index first = residual_only ? terms() : 0;
        Projection map(terms(), terms() + 1 - first, !residual_only);
        for (Index j = first; j <= terms(); ++j) {
            for (Index k = 0; k <= j; ++k) map.slope(k, j - first) = inverse(j, k);
            map.constant(j - first) = -dot(&inverse(j, 0), means.data(), j + 1);
        }
        return map;
    }

    /// A row's leverage divided by its weight: h / w = 1 / Σ w + ‖whitened‖².
    double unit_leverage(const double* whitened) const {
        return (frame.intercept ? 1 / weight : 0) + dot(whitened, whitened, terms());
    }
};

/// The factorised normal equations of some rows, with bounds on their rounding errors. In
/// `DoubleDouble`, every check of accuracy passes.
template <class Number>
class NormalEquations {
public:
    /// If `products` were found by subtracting some rows from `whole`, their rounding errors are as
    /// large as those of `whole`; otherwise pass the same twice. `ridge`, if not empty, is added to
    /// the diagonal for the terms.
    NormalEquations(const CrossProducts<Number>& products, const Frame& frame,
                    const CrossProducts<Number>& whole, const Eigen::VectorXd& ridge = {})
        : products_(products),
          frame_(frame),
          norms_(products.terms + 1),
          factor_(factorise(whole, ridge)) {
        variances_ = factor_.inverse_diagonal();
        for (Index j = 0; j < products.terms; ++j) {
            const double vif = variances_[j] * norms_[j] * norms_[j];
            ill_conditioned_ = ill_conditioned_ || !(vif < max_vif);
            largest_vif_ = std::max(largest_vif_, vif);
            mean_vif_ += vif / static_cast<double>(products.terms);
        }
        for (Index j = 0; j <= products.terms; ++j) {
            residual_bound_ +=
                std::abs(static_cast<double>(factor_.inverse()[products.terms][j])) * norms_[j];
        }
    }

    const Cholesky<Number>& factor() const { return factor_; }

    /// Whether every VIF is below `max_vif`. The rank is then certain, and the standardised slopes
    /// have eleven digits relative to the largest.
    bool accurate() const { return std::same_as<Number, DoubleDouble> || !ill_conditioned_; }

    double largest_vif() const { return largest_vif_; }

    /// Whether the residual sum of squares keeps ten digits. It is found as a difference, with an
    /// error of about ε B², for B = ‖y‖ + Σ |b_j| ‖x_j‖.
    bool resolves_residual() const {
        if (std::same_as<Number, DoubleDouble>) return true;
        const double norm = factor_.residual_norm();
        return epsilon * residual_bound_ * residual_bound_ <= 1e-10 * norm * norm;
    }

    /// Whether each coefficient has thirteen digits of its own, however small it is. The error of
    /// slope j is about ε B √(mean VIF × (G⁻¹)_jj).
    bool resolves_each(const Solution& fit) const {
        if (std::same_as<Number, DoubleDouble>) return true;
        const Index terms = products_.terms;
        const double error_scale = epsilon * residual_bound_ * std::sqrt(mean_vif_);
        double intercept_error =
            frame_.intercept ? epsilon * residual_bound_ / std::sqrt(fit.weight) : 0;
        for (Index j = 0; j < terms; ++j) {
            const double error = error_scale * std::sqrt(variances_[j]);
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
                     .coefficients = List<DoubleDouble>(terms + 1),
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

        return {std::move(moments), [&](Index j, double squares, const Number* combination) {
                    // z_j - P z_j is a combination of stored columns, so it carries their rounding
                    // errors, and counts as 0 if it is within them. The upper limit keeps a column
                    // whose few distinct values lie on a large offset.
                    double noise = 0;
                    for (Index k = 0; k <= j; ++k) {
                        noise += std::abs(static_cast<double>(combination[k])) * frame_.rounding[k];
                    }
                    const double least = std::clamp(noise * root_weight,
                                                    alias_tolerance * norms_[j], 1e-3 * norms_[j]);
                    ill_conditioned_ =
                        ill_conditioned_ || squares * max_vif < norms_[j] * norms_[j];
                    return !(squares > least * least);
                }};
    }

    const CrossProducts<Number>& products_;
    const Frame& frame_;
    Eigen::VectorXd norms_;
    bool ill_conditioned_ = false;
    double total_squares_ = 0;
    Cholesky<Number> factor_;
    Eigen::VectorXd variances_;
    double largest_vif_ = 0;
    double mean_vif_ = 0;
    double residual_bound_ = 0;  // B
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

/// Whether a design is so small that `DoubleDouble` takes a negligible time.
template <Real T>
bool is_small(const Design<T>& design) {
    return design.rows * (design.terms + 2) * (design.terms + 2) <= Index{1} << 16;
}

/// The least-squares fit in `DoubleDouble` throughout.
template <Real T>
Solution solve_double_double(const Design<T>& design) {
    const auto products = cross_products<DoubleDouble>(design, design.all());
    return NormalEquations(products, design.frame, products).solution();
}

/// The least-squares fit, in the precision that its conditioning calls for.
template <Real T>
Solution solve_least_squares(const Design<T>& design) {
    return with_enough_digits([&]<class Number>(Number) -> std::optional<Solution> {
        const auto products = cross_products<Number>(design, design.all());
        const NormalEquations equations(products, design.frame, products);
        if (!equations.accurate()) return std::nullopt;
        Solution fit = equations.solution();
        if (is_small(design) && !(equations.resolves_residual() && equations.resolves_each(fit)))
            return std::nullopt;
        if (!equations.resolves_residual()) fit.residual_squares = residual_squares(design, fit);
        return fit;
    });
}

}  // namespace ockham::detail
