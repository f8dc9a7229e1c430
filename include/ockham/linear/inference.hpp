#pragma once

#include <ockham/core/detail/inputs.hpp>
#include <ockham/detail/linalg/least_squares.hpp>
#include <ockham/stats/distributions.hpp>
#include <ockham/stats/intervals.hpp>
#include <ockham/stats/summary.hpp>

namespace ockham {

/// How each training row bears on a fit. The last three are NaN for a row of leverage 1 or weight
/// 0.
struct Diagnostics {
    /// The target less the fitted value.
    Eigen::VectorXd residuals = {};
    Eigen::VectorXd leverages = {};
    /// Each residual over its own standard error, as R's `rstandard`.
    Eigen::VectorXd standardized_residuals = {};
    /// The same with the noise estimated from the other rows, as R's `rstudent`.
    Eigen::VectorXd studentized_residuals = {};
    Eigen::VectorXd cooks_distances = {};
};

/// The inference of R's `lm`, for independent normal errors of variance σ² / weight. All of it is
/// worked out on request from the fit's triangular factor. What is undefined is NaN.
///
/// `Derived` befriends this class and supplies `terms_of(rows)`, the fitted basis at checked rows,
/// and `reported(m)`, which turns rows of [intercept, slopes] in that basis into its own.
template <class Derived, Real T>
class Inference {
public:
    /// The number of coefficients fitted: the intercept and the terms that are not aliased.
    Index rank() const { return fit_.rank; }
    /// The intercept and the terms that are not aliased.
    Index parameter_count() const { return rank(); }
    /// False for a fit through the origin.
    bool has_intercept() const { return fit_.frame.intercept; }
    /// The rows less the rank.
    Index residual_degrees_of_freedom() const { return fit_.rows - rank(); }
    /// Σ weight × residual².
    double residual_sum_of_squares() const { return fit_.residual_squares * unit() * unit(); }
    /// The estimate of σ.
    double residual_standard_error() const {
        return freedom() > 0 ? std::sqrt(fit_.residual_squares / freedom()) * unit()
                             : detail::not_a_number;
    }

    /// The names of the terms that earlier ones explain. Their coefficients are 0.
    std::vector<std::string> aliased() const {
        std::vector<std::string> names;
        for (Index j = 0; const std::string& name : self().term_names()) {
            if (is_aliased(j++)) names.push_back(name);
        }
        return names;
    }

    /// One for each of `coefficients()`.
    Eigen::VectorXd standard_errors() const { return all_errors().tail(fit_.terms()); }
    /// The standard error of `intercept()`.
    double intercept_standard_error() const { return all_errors()[0]; }

    /// The covariance of the coefficients, in the order of `summary().terms`.
    Eigen::MatrixXd covariance() const {
        const Eigen::MatrixXd root = covariance_root().rightCols(listed());
        Eigen::MatrixXd result(listed(), listed());
        for (Index j = 0; j < listed(); ++j) {
            for (Index k = 0; k <= j; ++k)
                result(j, k) = result(k, j) = root.col(j).dot(root.col(k));
        }
        return result;
    }

    /// Confidence intervals for the coefficients, in the order of `summary().terms`.
    Intervals coefficient_intervals(double level = 0.95) const {
        return around(all_estimates().tail(listed()), all_errors().tail(listed()), level);
    }

    /// The standard error of the prediction at each row of a matrix or a dataset, as R's `se.fit`.
    template <detail::Table Rows>
    Eigen::VectorXd standard_errors_at(const Rows& rows) const {
        return residual_standard_error() * unit_leverages(rows).cwiseSqrt();
    }

    /// Intervals for the mean target at each row.
    template <detail::Table Rows>
    Intervals confidence_intervals(const Rows& rows, double level = 0.95) const {
        const Eigen::VectorXd fitted = self().predict(rows).template cast<double>();
        return around(fitted, standard_errors_at(rows), level);
    }

    /// Intervals for a new observation at each row, with the row's weight if it has one.
    template <detail::Table Rows>
    Intervals prediction_intervals(const Rows& rows, double level = 0.95) const {
        const Eigen::VectorXd fitted = self().predict(rows).template cast<double>();
        Eigen::VectorXd variances = unit_leverages(rows);
        for (Index i = 0; i < variances.size(); ++i) {
            if constexpr (requires { rows.weight(i); }) {
                variances[i] += 1 / static_cast<double>(rows.weight(i));
            } else {
                variances[i] += 1;
            }
        }
        return around(fitted, residual_standard_error() * variances.cwiseSqrt(), level);
    }

    /// Residuals, leverages and influence. `data` is the training data, which the model does not
    /// keep.
    Diagnostics diagnostics(const Dataset<T>& data) const {
        const Index rows = data.rows(), present = detail::training_rows(data).rows();
        detail::require(present == fit_.rows, "diagnostics need the ", fit_.rows,
                        " training rows, but the data has ", present);
        const Eigen::VectorXd unknown = Eigen::VectorXd::Constant(rows, detail::not_a_number);
        Diagnostics result{(data.target() - self().predict(data)).template cast<double>(),
                           unit_leverages(data), unknown, unknown, unknown};
        const double sigma = residual_standard_error();
        for (Index i = 0; i < rows; ++i) {
            const double weight = data.weight(i);
            const double h = result.leverages[i] = std::min(1.0, weight * result.leverages[i]);
            if (weight == 0 || h > 1 - 1e-10) continue;
            const double r = result.residuals[i] * std::sqrt(weight / (1 - h)) / sigma;
            result.standardized_residuals[i] = r;
            if (freedom() > 1) {
                result.studentized_residuals[i] =
                    r * std::sqrt((freedom() - 1) / std::max(freedom() - r * r, 0.0));
            }
            result.cooks_distances[i] = r * r * h / ((1 - h) * static_cast<double>(rank()));
        }
        return result;
    }

    /// Standard errors, t, p, R² and F, as fields or streamed as a table.
    Summary summary() const {
        Summary result{.rows = fit_.rows,
                       .residual_standard_error = residual_standard_error(),
                       .residual_degrees_of_freedom = residual_degrees_of_freedom(),
                       .model_degrees_of_freedom = rank() - (has_intercept() ? 1 : 0)};
        const Eigen::VectorXd estimates = all_estimates(), errors = all_errors();
        const detail::List<std::string> names = self().term_names();
        for (Index j = has_intercept() ? 0 : 1; j < estimates.size(); ++j) {
            const double t = estimates[j] / errors[j];
            result.terms.push_back({j == 0 ? "(Intercept)" : names[j - 1], estimates[j], errors[j],
                                    t, freedom() > 0 ? t_tails(t, freedom()) : detail::not_a_number,
                                    j > 0 && is_aliased(j - 1)});
        }
        result.digits = detail::digits_to_predict(
            self().magnitude(), std::sqrt(fit_.total_squares / fit_.weight) * unit());
        if (fit_.total_squares == 0) return result;
        const double left = std::min(1.0, fit_.residual_squares / fit_.total_squares);
        const auto used = static_cast<double>(result.model_degrees_of_freedom);
        result.r_squared = 1 - left;
        if (freedom() == 0) return result;
        result.adjusted_r_squared = 1 - left * (freedom() + used) / freedom();
        if (used == 0) return result;
        result.f = (1 - left) / left * freedom() / used;
        result.f_p = f_tail(result.f, used, freedom());
        return result;
    }

    /// The factorised fit, from which a model can be rebuilt.
    const detail::Solution& solution() const { return fit_; }

protected:
    Inference(detail::Solution fit, Index terms) : fit_(std::move(fit)) {
        detail::require(fit_.terms() == terms && fit_.means.size() == terms + 1 &&
                            fit_.inverse.rows() == terms + 1 && fit_.inverse.cols() == terms + 1,
                        "a least-squares fit of ", fit_.terms(), " terms is given for ", terms);
    }

private:
    const Derived& self() const { return static_cast<const Derived&>(*this); }
    bool is_aliased(Index term) const {
        return !fit_.kept(term) && self().coefficients()[term] == 0;
    }
    double freedom() const { return static_cast<double>(residual_degrees_of_freedom()); }
    double unit() const { return 1 / fit_.frame.scale[fit_.terms()]; }
    Index listed() const { return fit_.terms() + (has_intercept() ? 1 : 0); }

    /// B with Bᵀ B the covariance of [intercept, slopes]. The mean of the target and its whitened
    /// slopes are uncorrelated, and each row says how one of them moves the coefficients.
    Eigen::MatrixXd covariance_root() const {
        const Index terms = fit_.terms();
        const detail::Frame& frame = fit_.frame;
        Eigen::MatrixXd root = Eigen::MatrixXd::Zero(terms + 1, terms + 1);
        if (has_intercept()) root(0, 0) = 1 / std::sqrt(fit_.weight);
        for (Index j = 0; j < terms; ++j) {
            for (Index k = 0; k <= j; ++k) {
                root(j + 1, 0) -=
                    fit_.inverse(j, k) * (frame.centre[k] * frame.scale[k] + fit_.means[k]);
                root(j + 1, k + 1) = fit_.inverse(j, k) * frame.scale[k];
            }
        }
        root = self().reported(root);
        for (Index j = 0; j <= terms; ++j) {
            const double factor =
                j == 0 || fit_.kept(j - 1) ? residual_standard_error() : detail::not_a_number;
            for (Index k = 0; k < root.rows(); ++k) root(k, j) *= factor;
        }
        return root;
    }

    Eigen::VectorXd all_estimates() const {
        Eigen::VectorXd estimates(fit_.terms() + 1);
        estimates[0] = self().intercept();
        std::copy_n(self().coefficients().data(), fit_.terms(), estimates.data() + 1);
        return estimates;
    }

    Eigen::VectorXd all_errors() const {
        const Eigen::MatrixXd root = covariance_root();
        Eigen::VectorXd errors(root.cols());
        for (Index j = 0; j < errors.size(); ++j) {
            errors[j] = 0;  // their squares could overflow
            for (Index k = 0; k < root.rows(); ++k) errors[j] = std::hypot(errors[j], root(k, j));
        }
        return errors;
    }

    Intervals around(const Eigen::VectorXd& estimates, const Eigen::VectorXd& errors,
                     double level) const {
        const double t = t_critical(level, std::max(freedom(), 1.0));
        return {estimates, estimates - t * errors, estimates + t * errors};
    }

    /// xᵀ (Xᵀ W X)⁻¹ x for each row x.
    template <class X>
    Eigen::VectorXd unit_leverages(const Eigen::DenseBase<X>& features) const {
        const detail::AsRows<T> rows(features);
        detail::require_width(self().schema(), features.cols());
        detail::require_valid_rows(self().schema(), rows.view(), detail::Missing::refuse);
        const detail::Projection whiten = fit_.projection();
        Eigen::VectorXd result(features.rows());
        detail::parallel_chunks(
            result.size(), detail::rows_per_chunk(fit_.terms()), [&](Index begin, Index end) {
                const RowMatrix<double> terms = self().terms_of(
                    {rows.view().data() + begin * features.cols(), end - begin, features.cols()});
                const Eigen::VectorXd no_target = Eigen::VectorXd::Zero(end - begin);
                const detail::Design<double> design(terms, no_target, fit_.frame);
                whiten.apply(design, design.all(), [&](Index i, const double* values) {
                    result[begin + i] = fit_.unit_leverage(values);
                });
            });
        return result;
    }

    template <Real U>
    Eigen::VectorXd unit_leverages(const Dataset<U>& data) const {
        return unit_leverages(
            detail::align<T>(self().schema(), data, detail::Missing::refuse).view());
    }

    detail::Solution fit_;
};

}  // namespace ockham
