#pragma once

// Chooses between absolute and relative error.

#include <ockham/core/dataset.hpp>
#include <ockham/symbolic/detail/sequences.hpp>
#include <ockham/symbolic/error_scale.hpp>

namespace ockham::detail::symbolic {

/// Whether the middle 90% of the target's magnitudes span a factor of 30. Quantiles keep a target
/// that merely passes through 0 from counting.
template <Real T>
bool spans_decades(const Dataset<T>& data) {
    List<double> sizes(data.rows());
    for (Index i = 0; i < data.rows(); ++i) sizes[i] = std::abs(data.target()[i]);
    const Index tail = data.rows() / 20;
    const double small = order_statistic(sizes, tail);
    return order_statistic(sizes, data.rows() - 1 - tail) >= 30 * small;
}

/// The one or two scales to fit `data` on, absolute first. Rows with weights already say how
/// precise they are, and noise cannot be a share of 0.
template <Real T>
List<ErrorScale> scales_to_try(ErrorScale asked, const Dataset<T>& data) {
    const Index zero = position_of(data.target(), T{0});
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
inline double negative_log_likelihood(const double* target, const Eigen::VectorXd& predicted,
                                      ErrorScale scale) {
    double length = 0, log_sizes = 0;
    for (Index i = 0; i < predicted.size(); ++i) {
        const double size = scale == ErrorScale::relative ? std::abs(predicted[i]) : 1;
        length = std::hypot(length, (target[i] - predicted[i]) / size);
        log_sizes += std::log(size);
    }
    const auto n = static_cast<double>(predicted.size());
    const double nats = n * std::log(length / std::sqrt(n)) + log_sizes;
    return std::isnan(nats) ? infinity : nats;
}

/// The scale to report, from −log likelihood of the best fit on each. Absolute error is what users
/// expect, so relative error must be 150 times as likely: "very strong" in Kass and Raftery (1995).
inline ErrorScale likelier_scale(double absolute_nats, double relative_nats) {
    return relative_nats + 5 < absolute_nats ? ErrorScale::relative : ErrorScale::absolute;
}

}  // namespace ockham::detail::symbolic
