#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/detail/linalg/reduced_rows.hpp>

namespace ockham::detail {

/// The normal equations C b = c for terms standardised to variance 1: C holds their correlations,
/// and c their covariances with the target, which stays in the frame. Weights are scaled to average
/// 1. A constant term gets b = 0.
///
/// A wide problem, with at least as many terms as rows, holds not C but the smaller Z with ZᵀZ = C.
struct StandardizedProblem {
    /// `whole` is as for `NormalEquations`.
    StandardizedProblem(const CrossProducts<double>& products, const Frame& frame,
                        const CrossProducts<double>& whole)
        : StandardizedProblem(products.rows, products.weight(), frame) {
        correlations = products.moments(true);
        List<bool> unseen(terms + 1, false);
        for (const auto [first, end] : frame.categories) {
            for (Index k = first; k < end; ++k) unseen[k] = products.lacks_level(k, frame);
        }
        for (Index j = 0; j <= terms; ++j) {
            accurate = accurate && (unseen[j] || correlations[j][j] * max_vif >= whole.sums[j][j]);
            describe(j, products.mean(j), unseen[j] ? 0 : correlations[j][j]);
        }
        for (Index j = 0; j < terms; ++j) {
            const double factor = to_covariance * inverse_deviations[j];
            covariances[j] = correlations[terms][j] * factor;
            correlations[j][j] = 1;
            for (Index k = 0; k < j; ++k)
                correlations[k][j] = correlations[j][k] *= factor * inverse_deviations[k];
        }
    }

    /// A wide problem, from `unreduced_rows`.
    StandardizedProblem(ReducedRows centred, const Frame& frame)
        : StandardizedProblem(centred.cells.rows(), centred.weight, frame) {
        columns = std::move(centred.cells);
        for (Index j = terms; j >= 0; --j) {
            describe(j, centred.means[j], dot(column(j), column(j), rows));
            const double factor =
                std::sqrt(to_covariance) * (j < terms ? inverse_deviations[j] : 1);
            for (Index i = 0; i < rows; ++i) columns(i, j) *= factor;
        }
        times_columns(column(terms), covariances.data());
    }

    bool wide() const { return columns.size() > 0; }
    /// The divisor of the variances: n - 1.
    double divisor() const { return static_cast<double>(std::max<Index>(rows - 1, 1)); }
    const double* column(Index j) const { return columns.data() + j * rows; }

    /// An entry of C.
    double correlation(Index j, Index k) const {
        return wide() ? dot(column(j), column(k), rows) : correlations[j][k];
    }

    /// Writes Zᵀv, for a wide problem.
    void times_columns(const double* v, double* out) const {
        linear_function(columns.data(), {0, terms}, rows, List<double>(rows).data(), v, 0, out);
    }

    /// c - C b, where b is 0 outside `active`.
    List<double> residual_covariances(const List<Index>& active, const List<double>& b) const {
        List<double> result = covariances;
        if (wide()) {
            List<double> residual(column(terms), column(terms) + rows);
            for (const Index j : active) subtract_multiple(residual.data(), b[j], column(j), rows);
            times_columns(residual.data(), result.data());
        } else {
            for (const Index j : active)
                subtract_multiple(result.data(), b[j], correlations[j], terms);
        }
        return result;
    }

    /// Writes the slopes in the frame that the standardised `b` stand for.
    void to_slopes(const List<double>& b, double* slopes) const {
        for (Index j = 0; j < terms; ++j) slopes[j] = b[j] * inverse_deviations[j];
    }

    Index rows;
    Index terms;
    /// What turns a sum of products into a covariance.
    double to_covariance;
    /// The target's, in the frame.
    double target_scale;
    double target_variance = 0;
    /// Those of [terms, target], in the frame.
    Eigen::VectorXd means;
    /// 1 / deviation, or 0 for a constant.
    List<double> inverse_deviations;
    List<double> covariances;
    /// C, in the first `terms` rows and columns, unless the problem is wide.
    Square<double> correlations;
    /// Z and then the target, if it is.
    Eigen::MatrixXd columns;
    /// False if subtracting rows from `whole` cancelled too many digits of some column's variance.
    bool accurate = true;

private:
    StandardizedProblem(Index count, double weight, const Frame& frame)
        : rows(count),
          terms(frame.terms()),
          to_covariance(static_cast<double>(rows) / divisor() / weight),
          target_scale(frame.scale[terms]),
          means(terms + 1),
          inverse_deviations(terms),
          covariances(terms) {}

    /// Records the mean and the sum of squares of term j, or of the target.
    void describe(Index j, double mean, double squares) {
        means[j] = mean;
        if (j == terms) target_variance = std::max(squares, 0.0) * to_covariance;
        if (j < terms && squares > 0)
            inverse_deviations[j] = 1 / std::sqrt(squares * to_covariance);
    }
};

/// The problem of all rows, in the smaller of its two forms.
template <Real T>
StandardizedProblem standardized(const Design<T>& design) {
    if (design.terms >= design.rows) return {unreduced_rows(design, design.all()), design.frame};
    const auto products = cross_products<double>(design, design.all());
    return {products, design.frame, products};
}

/// Penalised fits to the same rows, one for each penalty.
struct PenaltyPath {
    PenaltyPath(const StandardizedProblem& problem, Index count)
        : slopes(problem.terms, count),
          means(problem.means),
          degrees_of_freedom(count),
          reasons(count, StopReason::converged) {}

    double* slopes_of(Index penalty) { return slopes.data() + penalty * slopes.rows(); }

    /// In the frame, one column a penalty.
    Eigen::MatrixXd slopes;
    /// The point that every fit passes through.
    Eigen::VectorXd means;
    /// The effective degrees of freedom, without the intercept.
    List<double> degrees_of_freedom;
    List<StopReason> reasons;
};

}  // namespace ockham::detail
