#pragma once

// Whether noise has one size on every row, or is a share of the value that is measured.

#include <ockham/core/dataset.hpp>

namespace ockham {

/// What a fit takes the noise to be, and so how it weighs the rows.
enum class ErrorScale {
    automatic,  ///< `relative` if the target spans decades and that is clearly the likelier.
    absolute,   ///< y = f(x) + σ ε, with one σ for all rows.
    relative    ///< y = f(x) (1 + σ ε), so that small values count as much as large ones.
};

/// The enumerators' names, in order.
inline constexpr std::string_view error_scale_names[] = {"automatic", "absolute", "relative"};

/// The enumerator's name.
constexpr std::string_view name_of(ErrorScale scale) {
    return error_scale_names[static_cast<std::size_t>(scale)];
}

namespace detail::gp {

/// Whether the middle 90% of the target's magnitudes span a factor of 30. Quantiles keep a target
/// that merely passes through 0 from counting.
template <Real T>
bool spans_decades(const Dataset<T>& data) {
    Eigen::ArrayX<T> sizes = data.target().array().abs();
    const Index low = data.rows() / 20, high = data.rows() - 1 - low;
    std::nth_element(sizes.begin(), sizes.begin() + low, sizes.end());
    const T small = sizes[low];
    std::nth_element(sizes.begin(), sizes.begin() + high, sizes.end());
    return sizes[high] >= 30 * small;
}

/// The one or two scales to fit `data` on, absolute first. Rows with weights already say how
/// precise they are, and noise cannot be a share of 0.
template <Real T>
List<ErrorScale> scales_to_try(ErrorScale asked, const Dataset<T>& data) {
    const Index zero = std::ranges::find(data.target(), T{0}) - data.target().begin();
    if (asked == ErrorScale::relative && zero < data.rows()) {
        throw Error("relative error needs a target that is never 0, but '" + data.target_name() +
                    "' is 0 in row " + std::to_string(data.row_number(zero)));
    }
    if (asked != ErrorScale::automatic) return {1, asked};
    const bool open = zero == data.rows() && !data.has_weights() && spans_decades(data);
    return open ? std::vector{ErrorScale::absolute, ErrorScale::relative}
                : std::vector{ErrorScale::absolute};
}

/// What a relative fit divides a residual by, once it has a prediction. Dividing by the target
/// favours the rows that fell low, which shrinks the fit by a share 2σ²; dividing by the prediction
/// does not (Carroll and Ruppert, 1988). The bounds keep a poor fit from weighing its own errors.
inline double relative_divisor(double target, double predicted) {
    return std::clamp(std::abs(predicted), std::abs(target) / 4, 4 * std::abs(target));
}

/// −log likelihood of `predicted` under normal noise of deviation σ sᵢ, at the best σ and up to a
/// constant: (n/2) log mean((yᵢ − fᵢ)² / sᵢ²) + Σ log sᵢ, where sᵢ is 1 or |fᵢ|.
template <class Y, class F>
double negative_log_likelihood(const Eigen::MatrixBase<Y>& target,
                               const Eigen::MatrixBase<F>& predicted, ErrorScale scale) {
    const Eigen::ArrayXd fitted = predicted.template cast<double>();
    Eigen::ArrayXd sizes = Eigen::ArrayXd::Ones(fitted.size());
    if (scale == ErrorScale::relative) sizes = fitted.abs();
    const Eigen::VectorXd residuals = (target.template cast<double>().array() - fitted) / sizes;
    const auto n = static_cast<double>(fitted.size());
    const double nats = n * std::log(residuals.stableNorm() / std::sqrt(n)) + sizes.log().sum();
    return std::isnan(nats) ? infinity : nats;
}

/// The scale to report, from −log likelihood of the best fit on each. Absolute error is what users
/// expect, so relative error must be 150 times as likely: "very strong" in Kass and Raftery (1995).
inline ErrorScale likelier_scale(double absolute_nats, double relative_nats) {
    return relative_nats + 5 < absolute_nats ? ErrorScale::relative : ErrorScale::absolute;
}

}  // namespace detail::gp
}  // namespace ockham
