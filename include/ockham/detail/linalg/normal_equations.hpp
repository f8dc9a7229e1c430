#pragma once

#include <ockham/detail/linalg/cholesky.hpp>
#include <ockham/detail/linalg/cross_products.hpp>
#include <ockham/detail/linalg/solution.hpp>

#include <optional>

namespace ockham::detail {

inline constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// A term x is aliased if ‖x - Px‖ is below this share of ‖x‖, for the projection P on the earlier
/// terms.
inline constexpr double alias_tolerance = 1e-10;

/// The variance inflation factor (VIF), ‖x‖² / ‖x - Px‖² with P the projection on all other terms,
/// up to which normal equations in double keep eleven digits.
inline constexpr double max_vif = 4e4;

/// The same where only predictions are wanted. They keep nine digits at the very worst, and about
/// twelve at rows like those that were fitted.
inline constexpr double max_prediction_vif = 1e7;

/// The one rule for precision: try double, and redo the work in `DoubleDouble` if that had too few
/// digits. `attempt` gets a zero of the type to work in, and returns an optional. It decides from
/// the checks of `NormalEquations`, and must not be empty in `DoubleDouble`.
template <std::invocable<double> Attempt>
auto with_enough_digits(const Attempt& attempt) {
    if (auto result = attempt(0.0)) return *std::move(result);
    return *attempt(DoubleDouble{});
}

/// The factorised normal equations of some rows, with bounds on their rounding errors. In
/// `DoubleDouble`, every check of accuracy passes.
template <class Number>
class NormalEquations {
public:
    /// If `products` were found by subtracting some rows from `whole`, their rounding errors are as
    /// large as those of `whole`; otherwise pass the same twice. `ridge`, if not empty, is added to
    /// the diagonal for the terms.
    NormalEquations(const CrossProducts<Number>& products, const Frame& frame,
                    const CrossProducts<Number>& whole, double vif_limit = max_vif,
                    const Eigen::VectorXd& ridge = {})
        : products_(products),
          frame_(frame),
          vif_limit_(vif_limit),
          norms_(products.terms + 1),
          factor_(factorise(whole, ridge)) {
        variances_ = factor_.inverse_diagonal();
        for (Index j = 0; j < products.terms; ++j) {
            const double vif = variances_[j] * norms_[j] * norms_[j];
            ill_conditioned_ = ill_conditioned_ || !(vif < vif_limit_);
            largest_vif_ = std::max(largest_vif_, vif);
            mean_vif_ += vif / static_cast<double>(products.terms);
        }
        for (Index j = 0; j <= products.terms; ++j) {
            residual_bound_ +=
                std::abs(static_cast<double>(factor_.inverse()[products.terms][j])) * norms_[j];
        }
    }

    const Cholesky<Number>& factor() const { return factor_; }

    /// Whether the VIF of every kept term is below the limit, and each other term is 0 as far as
    /// the products can tell.
    bool well_conditioned() const {
        return std::same_as<Number, DoubleDouble> || !ill_conditioned_;
    }

    /// The same with the rank certain.
    bool accurate() const { return well_conditioned() && doubts_.empty(); }

    /// The same, where a pass over the rows may settle the rank. In double, ‖x - Px‖ is known from
    /// the products only to about 10⁻⁸ ‖x‖, but from the rows to far below `alias_tolerance`.
    template <Real T>
    bool accurate_on(const Design<T>& design, const RowSet& rows) const {
        if (std::same_as<Number, DoubleDouble> || !well_conditioned() || doubts_.empty())
            return accurate();
        const Eigen::VectorXd centre = means();
        Projection residuals(design.terms, doubts_.size());
        for (Index d = 0; d < doubts_.size(); ++d)
            residuals.set(d, null_vectors_[doubts_[d].position], centre.data());
        for (Index d = 0; const double squares : sums_of_squares(residuals, design, rows)) {
            if (!(squares <= doubts_[d++].limit)) return false;
        }
        return true;
    }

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
            if (error > 1e-13 * std::abs(fit.slope(j))) return false;
            intercept_error += error * std::abs(frame_.centre[j] * frame_.scale[j] + fit.means[j]);
        }
        return intercept_error <= 1e-13 * std::abs(fit.coefficients[0].high) * frame_.scale[terms];
    }

    [[OCKHAM_COLD]] Solution solution() const {
        const Index terms = products_.terms;
        Solution fit{.frame = frame_,
                     .rows = products_.rows,
                     .rank = factor_.rank() + (frame_.intercept ? 1 : 0),
                     .weight = static_cast<double>(products_.weight()),
                     .coefficients = List<DoubleDouble>(terms + 1),
                     .means = means(),
                     .inverse = List<List<double>>(terms + 1),
                     .total_squares = total_squares_,
                     .residual_squares = factor_.residual_norm() * factor_.residual_norm()};
        Number intercept = 0;  // the mean of the residual's combination, in the user's units
        for (Index j = 0; j <= terms; ++j) {
            const Number mean = frame_.intercept ? products_.mean(j) : Number(0);
            const Number slope = factor_.slope(j) * (frame_.scale[j] / frame_.scale[terms]);
            intercept -= slope * (mean / frame_.scale[j] + frame_.centre[j]);
            if (j < terms) fit.coefficients[j + 1] = slope;
            if (j == terms || factor_.kept(j))
                fit.inverse[j] = rounded(factor_.inverse()[j], j + 1);
        }
        fit.coefficients[0] = intercept;
        Index kept_end = terms;
        while (kept_end > 0 && !factor_.kept(kept_end - 1)) --kept_end;
        for (const List<double>& null_vector : null_vectors_) {
            if (null_vector.size() < kept_end) fit.null_vectors.push_back(null_vector);
        }
        return fit;
    }

private:
    /// A term that was dropped in double: its place in `null_vectors_`, and the ‖x - Px‖² up to
    /// which that is right.
    struct Doubt {
        Index position;
        double limit;
    };

    static List<double> rounded(const Number* values, Index count) {
        List<double> result(count);
        for (Index k = 0; k < count; ++k) result[k] = static_cast<double>(values[k]);
        return result;
    }

    Eigen::VectorXd means() const {
        Eigen::VectorXd all(products_.terms + 1);
        for (Index j = 0; j < all.size(); ++j)
            all[j] = frame_.intercept ? static_cast<double>(products_.mean(j)) : 0;
        return all;
    }

    Cholesky<Number> factorise(const CrossProducts<Number>& whole, const Eigen::VectorXd& ridge) {
        Square<Number> moments = products_.moments(frame_.intercept);
        for (Index j = 0; j < ridge.size(); ++j) moments[j][j] += ridge[j];
        for (Index j = 0; j < norms_.size(); ++j) {
            norms_[j] = std::sqrt(static_cast<double>(whole.sums[j][j]));
        }
        total_squares_ = std::max(0.0, static_cast<double>(moments[whole.terms][whole.terms]));
        // Without a ridge, the rank cannot pass the number of rows.
        Index room = ridge.size() > 0 ? whole.terms : products_.rows - (frame_.intercept ? 1 : 0);
        return {std::move(moments), [&](Index j, double squares, const Number* combination) {
                    const bool dropped =
                        room == 0 || !well_conditioned() || is_aliased(j, squares, combination);
                    room -= dropped ? 0 : 1;
                    return dropped;
                }};
    }

    /// Whether to drop term j, given ‖x - Px‖² and that residual as a combination of the terms.
    bool is_aliased(Index j, double squares, const Number* combination) {
        // The residual carries the rounding errors of the stored columns, and counts as 0 if it is
        // within them. The upper limit keeps a column whose few distinct values lie on a large
        // offset.
        double noise = 0, bound = 0;
        for (Index k = 0; k <= j; ++k) {
            const double size = std::abs(static_cast<double>(combination[k]));
            noise += size * frame_.rounding[k];
            bound += size * norms_[k];
        }
        const double least = std::clamp(noise * std::sqrt(static_cast<double>(products_.weight())),
                                        alias_tolerance * norms_[j], 1e-3 * norms_[j]);
        if (std::same_as<Number, double> && squares * vif_limit_ < norms_[j] * norms_[j]) {
            // Double cannot keep the term. Whether it can drop it depends on the rounding error of
            // `squares`, which is a small multiple of ε × bound².
            ill_conditioned_ = squares > least * least + 1e3 * epsilon * bound * bound;
            doubts_.push_back({null_vectors_.size(), least * least});
        } else if (squares > least * least) {
            return false;
        }
        null_vectors_.push_back(rounded(combination, j + 1));
        return true;
    }

    const CrossProducts<Number>& products_;
    const Frame& frame_;
    double vif_limit_;
    Eigen::VectorXd norms_;
    bool ill_conditioned_ = false;
    List<List<double>> null_vectors_;
    List<Doubt> doubts_;
    double total_squares_ = 0;
    Cholesky<Number> factor_;
    Eigen::VectorXd variances_;
    double largest_vif_ = 0;
    double mean_vif_ = 0;
    double residual_bound_ = 0;  // B
};

}  // namespace ockham::detail
