#pragma once

// Sample statistics of Eigen vectors, in double. Weights are relative: scaling them all changes
// nothing, and weight 0 removes a value. A statistic that is undefined, or meets a NaN, is NaN.

#include <ockham/core/detail/row_facts.hpp>
#include <ockham/core/detail/summarize.hpp>

namespace ockham {
namespace detail {

/// Any Eigen vector as contiguous doubles, copied only if it is not that already.
class AsDoubles {
public:
    template <class X>
    AsDoubles(const Eigen::DenseBase<X>& values, const char* what = "x") : size_(values.size()) {
        if constexpr (Stored<X> && X::IsVectorAtCompileTime != 0 &&
                      std::same_as<typename X::Scalar, double>) {
            if (values.derived().innerStride() == 1) data_ = values.derived().data();
        }
        if (data_ != nullptr) return;
        Eigen::VectorXd made = to_vector<double>(values, what);
        copy_.swap(made);
        data_ = copy_.data();
    }
    AsDoubles(const AsDoubles&) = delete;
    AsDoubles& operator=(const AsDoubles&) = delete;

    Index size() const { return size_; }
    /// Null if there are no values.
    const double* data() const { return size_ > 0 ? data_ : nullptr; }
    double operator[](Index i) const { return data_[i]; }

private:
    Index size_;
    const double* data_ = nullptr;
    Eigen::VectorXd copy_;
};

/// Refuses weights that are neither empty nor one valid weight for each of `count` values.
inline void require_weights(const AsDoubles& weights, Index count) {
    require(weights.size() == 0 || weights.size() == count, "there are ", weights.size(),
            " weights for ", count, " values");
    for (Index i = 0; i < weights.size(); ++i) {
        require(weights[i] >= 0 && std::isfinite(weights[i]), "weight ", i, " is ", weights[i],
                ", but must be finite and at least 0");
    }
}

inline ColumnSummary describe_values(const AsDoubles& x, const AsDoubles& weights) {
    require(x.size() > 0, "a statistic needs at least one value");
    require_weights(weights, x.size());
    ColumnSummary summary = summarize(RowsView<double>(x.data(), x.size(), 1), weights.data())[0];
    require(!std::isinf(summary.low) && !std::isinf(summary.high),
            "a value is infinite, but all must be finite");
    if (summary.missing > 0) return {};
    const Index present =
        x.size() - std::count(weights.data(), weights.data() + weights.size(), 0.0);
    if (present < 2) summary.deviation = not_a_number;
    return summary;
}

/// The covariance as its three factors, which cannot overflow on their own.
struct Association {
    double correlation;
    double x_deviation;
    double y_deviation;
};

inline Association associate(const AsDoubles& x, const AsDoubles& y, const AsDoubles& weights) {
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
    return detail::describe_values({x, "x"}, {weights, "the weights"}).mean;
}

/// The standard deviation, with divisor n - 1.
template <class X, class W = Eigen::VectorXd>
double deviation(const Eigen::DenseBase<X>& x, const Eigen::DenseBase<W>& weights = W()) {
    return detail::describe_values({x, "x"}, {weights, "the weights"}).deviation;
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
    const auto [r, a, b] = detail::associate({x, "x"}, {y, "y"}, {weights, "the weights"});
    return a * b == 0 ? 0 : r * a * b;
}

/// Pearson's correlation; NaN if either vector is constant.
template <class X, class Y, class W = Eigen::VectorXd>
double correlation(const Eigen::DenseBase<X>& x, const Eigen::DenseBase<Y>& y,
                   const Eigen::DenseBase<W>& weights = W()) {
    return detail::associate({x, "x"}, {y, "y"}, {weights, "the weights"}).correlation;
}

}  // namespace ockham
