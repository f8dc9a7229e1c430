#pragma once

#include <ockham/symbolic/detail/derivatives.hpp>
#include <ockham/symbolic/detail/sample.hpp>
#include <ockham/symbolic/detail/thin_qr.hpp>

namespace ockham::detail::symbolic::curve {

/// A formula's values on some rows, and its derivatives by its parameters. Not for two threads.
class Jacobian {
public:
    explicit Jacobian(const Customs& customs) : forward_(customs) {}

    /// Column k is the sum of the derivatives by the fitted numbers whose index is k. The columns
    /// that no fitted number names are left as they were.
    void evaluate(Nodes tree, const Sample<double>& rows, Index parameters) {
        values_.resize(rows.rows());
        columns_.resize(rows.rows(), parameters);
        for (const Node& node : tree) {
            if (node.fitted) columns_.col(node.index).setZero();
        }
        forward_.start(tree, rows.count(0), true);
        backward_.start(forward_);
        for (Index first = 0; first < rows.rows(); first += block_rows) {
            const Index count = std::min(block_rows, rows.rows() - first);
            forward_.run(rows.block(first), rows.count(first));
            backward_.run(forward_, rows.count(first));
            std::copy_n(forward_.result(), count, &values_[first]);
            for (Index i = 0; const Node& node : tree) {
                if (node.fitted) add(backward_.by(i), count, &columns_(first, node.index));
                ++i;
            }
        }
    }

    const Vector& values() const { return values_; }
    auto by(Index parameter) const { return columns_.col(parameter); }

private:
    /// The chain rule gives 0 × ∞ where a curve has flattened out, as 1/(1 + (x/c)^h) has at x = 0.
    /// The derivative there is 0.
    static void add(const double* slopes, Index count, double* sums) {
        const Eigen::Map<const Vector> terms(slopes, count);
        if (std::isfinite(terms.sum())) {
            Eigen::Map<Vector>(sums, count) += terms;
            return;
        }
        for (Index i = 0; i < count; ++i) sums[i] += std::isfinite(slopes[i]) ? slopes[i] : 0;
    }

    Evaluator<double> forward_;
    Derivatives<double> backward_;
    Vector values_;
    Matrix columns_;
};

}  // namespace ockham::detail::symbolic::curve
