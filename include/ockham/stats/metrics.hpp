#pragma once

#include <ockham/core/error_sums.hpp>
#include <ockham/stats/descriptive.hpp>

#include <string_view>

namespace ockham {

/// A measure of how well predictions match the truth, computed in double.
struct Metric {
    std::string_view name;
    bool higher_is_better;
    double (*from_sums)(const ErrorSums&);
    /// A row's error, if that is not truth - predicted.
    double (*own_error)(double truth, double predicted) = nullptr;

    /// What a row adds to the sums.
    double error(double truth, double predicted) const {
        return own_error != nullptr ? own_error(truth, predicted) : truth - predicted;
    }

    bool operator==(const Metric&) const = default;

    /// The metric of two Eigen vectors, optionally weighted. A NaN prediction gives NaN.
    template <class Y, class P, class W = Eigen::VectorXd>
    double operator()(const Eigen::DenseBase<Y>& truth, const Eigen::DenseBase<P>& predicted,
                      const Eigen::DenseBase<W>& weights = W()) const {
        return of({truth, "the truth"}, {predicted, "the prediction"}, {weights, "the weights"});
    }

private:
    double of(const detail::AsDoubles& truth, const detail::AsDoubles& predicted,
              const detail::AsDoubles& weights) const;
};

/// The sum of absolute errors.
inline constexpr Metric sae{"SAE", false, [](const ErrorSums& s) { return s.absolute; }};
/// The mean absolute error.
inline constexpr Metric mae{"MAE", false, [](const ErrorSums& s) { return s.absolute / s.weight; }};
/// The sum of squared errors.
inline constexpr Metric sse{"SSE", false, [](const ErrorSums& s) { return s.squared; }};
/// The mean squared error.
inline constexpr Metric mse{"MSE", false, [](const ErrorSums& s) { return s.squared / s.weight; }};
/// The root of the mean squared error, in the target's units.
inline constexpr Metric rmse{"RMSE", false,
                             [](const ErrorSums& s) { return std::sqrt(s.squared / s.weight); }};
/// 1 - SSE / the sum of squares about the mean of the truth; NaN if the truth is constant.
inline constexpr Metric r2{"R²", true, [](const ErrorSums& s) {
                               const double total = s.truth_squared - s.truth * s.truth / s.weight;
                               return total > 0 ? 1 - s.squared / total : detail::not_a_number;
                           }};

/// The mean of |truth - predicted| / |truth|, as a share: 0.125 is 12.5%. A truth of 0 is refused.
inline constexpr Metric mape{"MAPE", false, mae.from_sums, [](double truth, double predicted) {
                                 detail::require(truth != 0,
                                                 "MAPE divides by the true value, but one is 0");
                                 return (truth - predicted) / std::abs(truth);
                             }};
/// The RMSE of log(1 + value). A truth below 0 is refused, and a prediction at or below -1 is
/// infinitely wrong.
inline constexpr Metric rmsle{
    "RMSLE", false, rmse.from_sums, [](double truth, double predicted) {
        detail::require(!(truth < 0), "RMSLE needs true values of at least 0, but one is ", truth);
        return predicted <= -1 ? detail::infinity : std::log1p(truth) - std::log1p(predicted);
    }};

/// A `Metric`, or a user's own: a function of truth, predictions and weights with a direction.
template <class M>
concept Scoring = requires(const M& metric, const Eigen::VectorXd& values) {
    { metric(values, values, values) } -> std::convertible_to<double>;
    { metric.higher_is_better } -> std::convertible_to<bool>;
};

namespace detail {

/// The sums over `count` predictions, on threads. `weights` may be null.
template <Real T>
ErrorSums error_sums(const Metric& metric, const double* truth, const T* predicted,
                     const double* weights, Index count, double origin);

/// Errors are squared, and their squares again for a standard error. Beyond these limits that
/// would round to 0 or overflow, and every model would tie.
void require_scorable(const ColumnSummary& target, const std::string& name);

/// The jackknife's variance of a score, from its values without each part of the rows.
double jackknife_variance(const List<double>& scores);

}  // namespace detail
}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/stats/detail/sum_errors.hpp>
#endif
