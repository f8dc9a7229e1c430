#pragma once

#include <ockham/core/error_sums.hpp>
#include <ockham/stats/descriptive.hpp>

#include <string_view>

namespace ockham {

namespace detail {

/// The sums over `count` predictions, on threads. `weights` may be null.
template <Real T>
ErrorSums error_sums(const double* truth, const T* predicted, const double* weights, Index count,
                     double origin) {
    constexpr Index chunk = rows_per_chunk(2);
    List<ErrorSums> parts(divide_up(count, chunk));
    parallel_chunks(count, chunk, [&](Index begin, Index end) {
        ErrorSums sums;
        for (Index i = begin; i < end; ++i)
            sums.add(truth[i] - predicted[i], truth[i] - origin,
                     weights != nullptr ? weights[i] : 1);
        parts[begin / chunk] = sums;
    });
    ErrorSums all;
    for (const ErrorSums& part : parts) all.merge(part);
    return all;
}

}  // namespace detail

/// A measure of how well predictions match the truth, computed in double.
struct Metric {
    std::string_view name;
    bool higher_is_better;
    double (*from_sums)(const ErrorSums&);

    /// The metric of two Eigen vectors, optionally weighted. A NaN prediction gives NaN.
    template <class Y, class P, class W = Eigen::VectorXd>
    double operator()(const Eigen::DenseBase<Y>& truth, const Eigen::DenseBase<P>& predicted,
                      const Eigen::DenseBase<W>& weights = W()) const {
        return of({truth, "the truth"}, {predicted, "the prediction"}, {weights, "the weights"});
    }

private:
    double of(const detail::AsDoubles& truth, const detail::AsDoubles& predicted,
              const detail::AsDoubles& weights) const {
        detail::require(truth.size() == predicted.size(), name, " got ", truth.size(),
                        " true values and ", predicted.size(), " predictions");
        const double origin = detail::describe_values(truth, weights).mean;
        return from_sums(detail::error_sums(truth.data(), predicted.data(), weights.data(),
                                            truth.size(), origin));
    }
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

/// A `Metric`, or a user's own: a function of truth, predictions and weights with a direction.
template <class M>
concept Scoring = requires(const M& metric, const Eigen::VectorXd& values) {
    { metric(values, values, values) } -> std::convertible_to<double>;
    { metric.higher_is_better } -> std::convertible_to<bool>;
};

namespace detail {

/// Errors are squared, and their squares again for a standard error. Beyond these limits that
/// would round to 0 or overflow, and every model would tie.
inline void require_scorable(const ColumnSummary& target, const std::string& name) {
    const double span = target.high - target.low;
    require(!(span > 0) || (span >= 1e-70 && span <= 1e70), "the target '", name, "' runs from ",
            target.low, " to ", target.high, ", but must span between 1e-70 and 1e70 for errors ",
            "to be measured: give it in other units");
}

/// The jackknife's variance of a score, from its values without each part of the rows.
inline double jackknife_variance(const List<double>& scores) {
    if (scores.size() < 2) return not_a_number;
    const auto count = static_cast<double>(scores.size());
    const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / count;
    double squares = 0;
    for (const double score : scores) squares += (score - mean) * (score - mean);
    return squares * (count - 1) / count;
}

}  // namespace detail
}  // namespace ockham
