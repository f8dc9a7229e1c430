#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/numeric/least_squares.hpp>

namespace ockham::detail {

/// The normal equations C b = c for the standardised terms of some rows, with the target in the
/// frame. Weights count as if their mean were 1. A constant term gets b = 0.
struct Standardized {
    /// `whole` is what `products` were subtracted from, if anything.
    Standardized(const CrossProducts<double>& products, const CrossProducts<double>& whole)
        : rows(static_cast<double>(products.rows)),
          freedom(std::max(rows - 1, 1.0)),
          correlations(products.terms, products.terms),
          pulls(products.terms),
          to_frame(products.terms) {
        const Index terms = products.terms;
        const Square<double> moments = products.moments(true);
        const double unit = rows / freedom / products.weight();  // from a moment to a covariance
        for (Index j = 0; j <= terms; ++j) {
            resolved = resolved && moments[j][j] * max_inflation >= whole.sums[j][j];
        }
        for (Index j = 0; j < terms; ++j) {
            to_frame[j] = moments[j][j] > 0 ? 1 / std::sqrt(moments[j][j] * unit) : 0;
            pulls[j] = moments[terms][j] * unit * to_frame[j];
            correlations(j, j) = 1;
            for (Index k = 0; k < j; ++k) {
                correlations(j, k) = correlations(k, j) =
                    moments[j][k] * unit * to_frame[j] * to_frame[k];
            }
        }
        target_variance = std::max(moments[terms][terms], 0.0) * unit;
    }

    /// Writes the slopes in the frame that the standardised `b` stand for.
    void to_slopes(const Eigen::VectorXd& b, double* slopes) const {
        for (Index j = 0; j < b.size(); ++j) slopes[j] = b[j] * to_frame[j];
    }

    double rows;
    /// The divisor of the variances: n - 1.
    double freedom;
    Eigen::MatrixXd correlations;
    /// Each standardised term's covariance with the target.
    Eigen::VectorXd pulls;
    /// 1 / deviation, or 0 for a constant.
    List<double> to_frame;
    double target_variance = 0;
    /// False if the subtraction left too few digits of some column's variance.
    bool resolved = true;
};

/// Penalised fits to the same rows, one for each penalty.
struct Path {
    Path(Index terms, Index count)
        : slopes(terms, count), freedoms(count), reasons(count, StopReason::converged) {}

    /// In the frame, one column a penalty.
    Eigen::MatrixXd slopes;
    /// The effective number of slopes.
    List<double> freedoms;
    List<StopReason> reasons;
};

}  // namespace ockham::detail
