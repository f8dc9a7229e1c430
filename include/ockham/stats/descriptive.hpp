#pragma once

// Sample statistics of Eigen vectors, in double. Weights are relative: scaling them all changes
// nothing, and weight 0 removes a value. A statistic that is undefined, or meets a NaN, is NaN.

#include <ockham/core/detail/row_facts.hpp>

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
void require_weights(const AsDoubles& weights, Index count);

ColumnSummary describe_values(const AsDoubles& x, const AsDoubles& weights);

/// The covariance as its three factors, which cannot overflow on their own.
struct Association {
    double correlation;
    double x_deviation;
    double y_deviation;
};

Association associate(const AsDoubles& x, const AsDoubles& y, const AsDoubles& weights);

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

#ifndef OCKHAM_COMPILED
#include <ockham/stats/detail/sample_moments.hpp>
#endif
