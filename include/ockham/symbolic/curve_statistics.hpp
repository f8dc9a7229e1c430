#pragma once

#include <ockham/core/error.hpp>
#include <ockham/stats/distributions.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace ockham {

/// A number that the user named in a formula, as `CurveFit` estimated it.
struct FittedParameter {
    std::string name = {};
    double value = 0;
    /// 0 if it was fixed, and NaN if it has none: its status says why.
    double standard_error = detail::not_a_number;
};

/// How a parameter came by its value.
enum class ParameterStatus {
    fitted,
    fixed,
    at_bound,     ///< It would go further. The other parameters' errors take it as fixed.
    undetermined  ///< It has no effect, or others can undo any change in it.
};

/// The enumerators' names, in order.
inline constexpr std::string_view parameter_status_names[] = {"fitted", "fixed", "at_bound",
                                                              "undetermined"};

/// A confidence interval. An end is infinite if the data do not limit the parameter on that side.
struct ParameterInterval {
    double lower = detail::not_a_number;
    double upper = detail::not_a_number;
};

/// What a fit says about the numbers of a formula. Lists are in the order of `parameters`.
struct CurveStatistics {
    std::vector<FittedParameter> parameters = {};
    std::vector<ParameterStatus> status = {};
    /// Sets of parameters that the data cannot tell apart. One that is alone has no effect.
    std::vector<std::vector<Index>> confounded = {};
    /// Profile confidence intervals, if they were asked for, and their level.
    std::vector<ParameterInterval> intervals = {};
    double level = detail::not_a_number;

    /// The rows, less the parameters that they determine.
    Index degrees_of_freedom = 0;
    /// Σ weight × residual², with relative residuals on the relative scale. With error bars, χ².
    double sum_of_squares = detail::not_a_number;
    /// The lower sum of another minimum, if one was seen but the initial values led to this one.
    double lower_sum_of_squares = detail::not_a_number;
    /// Whether the weights were 1/σ², so that the noise was known and not estimated.
    bool error_bars = false;
    /// The deviation of the noise at weight 1, and its root mean square over the training rows.
    double deviation = detail::not_a_number;
    double typical_deviation = detail::not_a_number;

    /// F in covariance = FFᵀ, which keeps the digits that a band needs. Empty if there is none.
    RowMatrix<double> covariance_root = {};
    /// The parameter that each of the formula's fitted numbers is, in postfix order.
    std::vector<Index> parameter_of_number = {};

    /// The position of the parameter called `name`.
    Index find(std::string_view name) const {
        for (Index k = 0; k < std::ssize(parameters); ++k) {
            if (parameters.data()[k].name == name) return k;
        }
        detail::fail("the formula has no parameter '", name, "'");
    }

    /// χ² for each degree of freedom, which is near 1 if the curve and the error bars are right.
    double reduced_chi_squared() const {
        return degrees_of_freedom > 0 ? sum_of_squares / static_cast<double>(degrees_of_freedom)
                                      : detail::not_a_number;
    }

    /// Whether there are standard errors and bands: the fit converged, and the noise is known or
    /// there were rows to spare.
    bool has_covariance() const {
        return !std::isnan(deviation) && covariance_root.rows() == std::ssize(parameters);
    }

    /// Of the parameters; NaN for one without a standard error.
    Eigen::MatrixXd covariance() const {
        Eigen::MatrixXd result = correlations();
        for (Index j = 0; j < result.cols(); ++j) {
            for (Index k = 0; k < result.rows(); ++k) {
                const bool fixed = error_of(j) == 0 || error_of(k) == 0;
                result(k, j) = fixed ? 0 : error_of(j) * result(k, j) * error_of(k);
            }
        }
        return result;
    }

    /// Of the parameters; NaN for one that is fixed or has no standard error.
    Eigen::MatrixXd correlations() const {
        Eigen::MatrixXd result(std::ssize(parameters), std::ssize(parameters));
        for (Index j = 0; j < result.cols(); ++j) {
            for (Index k = 0; k < result.rows(); ++k) {
                double sum = has_covariance() && error_of(j) > 0 && error_of(k) > 0
                                 ? 0
                                 : detail::not_a_number;
                for (Index c = 0; has_covariance() && c < covariance_root.cols(); ++c)
                    sum +=
                        covariance_root(j, c) / error_of(j) * (covariance_root(k, c) / error_of(k));
                result(k, j) = sum;
            }
        }
        return result;
    }

    /// The half-width of an interval, in standard errors: Student's t, or with error bars the
    /// normal's z.
    double critical_value(double coverage) const {
        return t_critical(coverage, error_bars ? known : static_cast<double>(degrees_of_freedom));
    }

    /// The chance of a χ² at least this large, if the curve and the error bars are right.
    double chi_squared_tail() const {
        if (!error_bars || degrees_of_freedom <= 0) return detail::not_a_number;
        return f_tail(reduced_chi_squared(), static_cast<double>(degrees_of_freedom), known);
    }

private:
    /// So many degrees of freedom that an estimated variance is as good as a known one.
    static constexpr double known = 1e9;

    double error_of(Index k) const { return parameters.data()[k].standard_error; }
};

}  // namespace ockham
