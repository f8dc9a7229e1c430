#pragma once

// Sample statistics of Eigen vectors, in double. Weights are relative: scaling them all changes
// nothing, and weight 0 removes a value. A statistic that is undefined, or meets a NaN, is NaN.

#include <ockham/core/row_facts.hpp>

namespace ockham {
namespace detail {

/// Refuses weights that are neither empty nor one valid weight for each of `count` values.
inline void require_weights(const Eigen::VectorXd& weights, Index count) {
    require(weights.size() == 0 || weights.size() == count, "there are ", weights.size(),
            " weights for ", count, " values");
    for (Index i = 0; i < weights.size(); ++i) {
        require(weights[i] >= 0 && std::isfinite(weights[i]), "weight ", i, " is ", weights[i],
                ", but must be finite and at least 0");
    }
}

inline ColumnSummary describe_values(const Eigen::VectorXd& x, const Eigen::VectorXd& weights) {
    require(x.size() > 0, "a statistic needs at least one value");
    require_weights(weights, x.size());
    const double* row_weights = weights.size() > 0 ? weights.data() : nullptr;
    ColumnSummary summary = summarize(RowsView<double>(x.data(), x.size(), 1), row_weights)[0];
    require(!std::isinf(summary.low) && !std::isinf(summary.high),
            "a value is infinite, but all must be finite");
    if (summary.missing > 0) return {};
    const Index present = weights.size() > 0 ? (weights.array() > 0).count() : x.size();
    if (present < 2) summary.deviation = not_a_number;
    return summary;
}

/// The covariance as its three factors, which cannot overflow on their own.
struct Association {
    double correlation;
    double x_deviation;
    double y_deviation;
};

inline Association associate(const Eigen::VectorXd& x, const Eigen::VectorXd& y,
                             const Eigen::VectorXd& weights) {
    require(x.size() == y.size(), "the vectors have ", x.size(), " and ", y.size(),
            " values, but must have equally many");
    const ColumnSummary a = describe_values(x, weights), b = describe_values(y, weights);
    double xx = 0, xy = 0, yy = 0;
    for (Index i = 0; i < x.size(); ++i) {
        const double weight = weights.size() > 0 ? weights[i] : 1;
        if (weight == 0) continue;
        const double u = (x[i] - a.mean) / a.deviation, v = (y[i] - b.mean) / b.deviation;
        xx += weight * u * u;
        xy += weight * u * v;
        yy += weight * v * v;
    }
    return {std::clamp(xy / std::sqrt(xx) / std::sqrt(yy), -1.0, 1.0), a.deviation, b.deviation};
}

}  // namespace detail

/// The mean, Σ w x / Σ w.
template <class X, class W = Eigen::VectorXd>
double mean(const Eigen::DenseBase<X>& x, const Eigen::DenseBase<W>& weights = W()) {
    return detail::describe_values(detail::to_vector<double>(x, "x"),
                                   detail::to_vector<double>(weights, "the weights"))
        .mean;
}

/// The standard deviation, with divisor n - 1.
template <class X, class W = Eigen::VectorXd>
double deviation(const Eigen::DenseBase<X>& x, const Eigen::DenseBase<W>& weights = W()) {
    return detail::describe_values(detail::to_vector<double>(x, "x"),
                                   detail::to_vector<double>(weights, "the weights"))
        .deviation;
}

/// The variance, Σ w (x - mean)² / (n - 1), with the weights scaled to average 1.
template <class X, class W = Eigen::VectorXd>
double variance(const Eigen::DenseBase<X>& x, const Eigen::DenseBase<W>& weights = W()) {
    const double root = deviation(x, weights);
    return root * root;
}

/// The covariance, with divisor n - 1.
template <class X, class Y, class W = Eigen::VectorXd>
double covariance(const Eigen::DenseBase<X>& x, const Eigen::DenseBase<Y>& y,
                  const Eigen::DenseBase<W>& weights = W()) {
    const auto [r, a, b] =
        detail::associate(detail::to_vector<double>(x, "x"), detail::to_vector<double>(y, "y"),
                          detail::to_vector<double>(weights, "the weights"));
    return a * b == 0 ? 0 : r * a * b;
}

/// Pearson's correlation; NaN if either vector is constant.
template <class X, class Y, class W = Eigen::VectorXd>
double correlation(const Eigen::DenseBase<X>& x, const Eigen::DenseBase<Y>& y,
                   const Eigen::DenseBase<W>& weights = W()) {
    return detail::associate(detail::to_vector<double>(x, "x"), detail::to_vector<double>(y, "y"),
                             detail::to_vector<double>(weights, "the weights"))
        .correlation;
}

}  // namespace ockham
