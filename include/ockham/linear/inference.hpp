#pragma once

#include <ockham/core/detail/inputs.hpp>
#include <ockham/stats/distributions.hpp>
#include <ockham/stats/intervals.hpp>
#include <ockham/stats/summary.hpp>

namespace ockham {

namespace detail {
struct Solution;
}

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
    Index rank() const;
    /// The intercept and the terms that are not aliased.
    Index parameter_count() const { return rank(); }
    /// False for a fit through the origin.
    bool has_intercept() const;
    /// The rows less the rank.
    Index residual_degrees_of_freedom() const;
    /// Σ weight × residual².
    double residual_sum_of_squares() const;
    /// The estimate of σ.
    double residual_standard_error() const;

    /// The names of the terms that earlier ones explain. Their coefficients are 0.
    std::vector<std::string> aliased() const;

    /// One for each of `coefficients()`.
    Eigen::VectorXd standard_errors() const;
    /// The standard error of `intercept()`.
    double intercept_standard_error() const;

    /// The covariance of the coefficients, in the order of `summary().terms`.
    Eigen::MatrixXd covariance() const;

    /// Confidence intervals for the coefficients, in the order of `summary().terms`.
    Intervals coefficient_intervals(double level = 0.95) const;

    /// The standard error of the prediction at each row of a matrix or a dataset, as R's `se.fit`.
    template <detail::Table Rows>
    Eigen::VectorXd standard_errors_at(const Rows& rows) const {
        return errors_at(checked(rows).view());
    }

    /// Intervals for the mean target at each row.
    template <detail::Table Rows>
    Intervals confidence_intervals(const Rows& rows, double level = 0.95) const {
        return intervals_at(checked(rows).view(), detail::List<double>(rows.rows()), level);
    }

    /// Intervals for a new observation at each row, with the row's weight if it has one.
    template <detail::Table Rows>
    Intervals prediction_intervals(const Rows& rows, double level = 0.95) const {
        detail::List<double> noise(rows.rows(), 1.0);
        if constexpr (requires { rows.weight(0); }) {
            for (Index i = 0; i < noise.size(); ++i) noise[i] /= rows.weight(i);
        }
        return intervals_at(checked(rows).view(), noise, level);
    }

    /// Residuals, leverages and influence. `data` is the training data, which the model does not
    /// keep.
    Diagnostics diagnostics(const Dataset<T>& data) const;

    /// Standard errors, t, p, R² and F, as fields or streamed as a table.
    Summary summary() const;

    /// The factorised fit, from which a model can be rebuilt.
    const detail::Solution& solution() const { return *fit_; }

protected:
    Inference(detail::Solution&& fit, Index terms);

private:
    const Derived& self() const { return static_cast<const Derived&>(*this); }
    bool is_aliased(Index term) const;
    double freedom() const { return static_cast<double>(residual_degrees_of_freedom()); }
    double unit() const;
    Index listed() const;

    /// B with Bᵀ B the covariance of [intercept, slopes]. The mean of the target and its whitened
    /// slopes are uncorrelated, and each row says how one of them moves the coefficients.
    Eigen::MatrixXd covariance_root() const;

    Eigen::VectorXd all_estimates() const;

    Eigen::VectorXd all_errors() const;

    Intervals around(const Eigen::VectorXd& estimates, const Eigen::VectorXd& errors,
                     double level) const;

    /// xᵀ (Xᵀ W X)⁻¹ x for each row x.
    Eigen::VectorXd unit_leverages(const RowsView<T>& rows) const;

    Eigen::VectorXd errors_at(const RowsView<T>& rows) const;

    /// `noise` is each row's own variance, as a multiple of σ².
    Intervals intervals_at(const RowsView<T>& rows, const detail::List<double>& noise,
                           double level) const;

    template <class X>
    detail::AsRows<T> checked(const Eigen::DenseBase<X>& features) const {
        detail::AsRows<T> rows(features);
        detail::require_width(self().schema(), features.cols());
        detail::require_valid_rows(self().schema(), rows.view(), Missing::refuse);
        return rows;
    }
    template <Real U>
    detail::AsRows<T> checked(const Dataset<U>& data) const {
        return detail::align<T>(self().schema(), data, Missing::refuse);
    }

    std::shared_ptr<const detail::Solution> fit_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/linear/detail/fit_statistics.hpp>
#endif
