#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/detail/linalg/least_squares.hpp>

namespace ockham::detail {

/// The normal equations C b = c for terms standardised to variance 1: C holds their correlations,
/// and c their covariances with the target, which stays in the frame. Weights are scaled to average
/// 1. A constant term gets b = 0.
struct StandardizedProblem {
    /// `whole` is as for `NormalEquations`.
    StandardizedProblem(const CrossProducts<double>& products, const CrossProducts<double>& whole)
        : rows(static_cast<double>(products.rows)),
          divisor(std::max(rows - 1, 1.0)),
          correlations(products.terms, products.terms),
          covariances(products.terms),
          inverse_deviations(products.terms) {
        const Index terms = products.terms;
        const Square<double> moments = products.moments(true);
        const double to_covariance = rows / divisor / products.weight();
        for (Index j = 0; j <= terms; ++j) {
            accurate = accurate && moments[j][j] * max_vif >= whole.sums[j][j];
        }
        for (Index j = 0; j < terms; ++j) {
            inverse_deviations[j] =
                moments[j][j] > 0 ? 1 / std::sqrt(moments[j][j] * to_covariance) : 0;
            covariances[j] = moments[terms][j] * to_covariance * inverse_deviations[j];
            correlations(j, j) = 1;
            for (Index k = 0; k < j; ++k) {
                correlations(j, k) = correlations(k, j) =
                    moments[j][k] * to_covariance * inverse_deviations[j] * inverse_deviations[k];
            }
        }
        target_variance = std::max(moments[terms][terms], 0.0) * to_covariance;
    }

    /// Writes the slopes in the frame that the standardised `b` stand for.
    void to_slopes(const Eigen::VectorXd& b, double* slopes) const {
        for (Index j = 0; j < b.size(); ++j) slopes[j] = b[j] * inverse_deviations[j];
    }

    double rows;
    /// The divisor of the variances: n - 1.
    double divisor;
    Eigen::MatrixXd correlations;
    /// c: the covariance of each standardised term with the target.
    Eigen::VectorXd covariances;
    /// 1 / deviation, or 0 for a constant.
    List<double> inverse_deviations;
    double target_variance = 0;
    /// False if subtracting rows from `whole` cancelled too many digits of some column's variance.
    bool accurate = true;
};

/// Penalised fits to the same rows, one for each penalty.
struct PenaltyPath {
    PenaltyPath(Index terms, Index count)
        : slopes(terms, count), degrees_of_freedom(count), reasons(count, StopReason::converged) {}

    /// In the frame, one column a penalty.
    Eigen::MatrixXd slopes;
    /// The effective degrees of freedom, without the intercept.
    List<double> degrees_of_freedom;
    List<StopReason> reasons;
};

}  // namespace ockham::detail
