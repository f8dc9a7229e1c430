#pragma once

#include <ockham/detail/linalg/standardized.hpp>

#include <Eigen/Eigenvalues>

namespace ockham::detail {

/// Solves (C + μ I) b = c for many μ. C is reduced once to Q T Qᵀ with T tridiagonal (compare
/// Eldén, 1977), so that each μ costs O(p²). An eigendecomposition would give the same, for several
/// times the work at the start.
template <std::same_as<Eigen::MatrixXd> Symmetric>
class ShiftedSolver {
public:
    ShiftedSolver(const Symmetric& matrix, Eigen::VectorXd right)
        : size_(right.size()), reduced_(matrix), right_(std::move(right)) {
        for (Index k = 0; k + 1 < size_; ++k) reflect(k, right_);
    }

    /// Writes b and returns the trace of (C + μ I)⁻¹, which is infinite if that does not exist.
    double solve(double shift, Eigen::VectorXd& b) const {
        const Symmetric& t = reduced_.packedMatrix();
        b = right_;
        List<double> pivots(size_);
        for (Index k = 0; k < size_; ++k) {
            pivots[k] = t(k, k) + shift;
            if (k > 0) {
                pivots[k] -= t(k, k - 1) * t(k, k - 1) / pivots[k - 1];
                b[k] -= t(k, k - 1) / pivots[k - 1] * b[k - 1];
            }
            if (!(pivots[k] > 0)) return infinity;
        }
        // From L D Lᵀ, the inverse's diagonal is sₖ = 1 / dₖ + lₖ² sₖ₊₁.
        double trace = 0, diagonal = 0;
        for (Index k = size_ - 1; k >= 0; --k) {
            const double subdiagonal = k + 1 < size_ ? t(k + 1, k) / pivots[k] : 0;
            b[k] = b[k] / pivots[k] - (k + 1 < size_ ? subdiagonal * b[k + 1] : 0);
            diagonal = 1 / pivots[k] + subdiagonal * subdiagonal * diagonal;
            trace += diagonal;
        }
        for (Index k = size_ - 2; k >= 0; --k) reflect(k, b);
        return trace;
    }

private:
    /// Applies Q's k-th factor, I - h v vᵀ, as Eigen stores it. `matrixQ()` would compile a blocked
    /// matrix product for this.
    void reflect(Index k, Eigen::VectorXd& x) const {
        const Index length = size_ - k - 2;
        const double* v = reduced_.packedMatrix().col(k).data() + k + 2;
        const double amount = householder_[k] * (x[k + 1] + dot(v, x.data() + k + 2, length));
        x[k + 1] -= amount;
        subtract_multiple(x.data() + k + 2, amount, v, length);
    }

    Index size_;
    Eigen::Tridiagonalization<Symmetric> reduced_;
    Eigen::VectorXd householder_ = reduced_.householderCoefficients();
    Eigen::VectorXd right_;
};

/// Ridge regression for each penalty, with p - μ trace((C + μ I)⁻¹) degrees of freedom; nothing if
/// double has too few digits for one of them.
template <std::same_as<double> Number>
std::optional<PenaltyPath> ridge_path(const CrossProducts<Number>& products, const Frame& /*frame*/,
                                      const CrossProducts<Number>& whole,
                                      const List<double>& penalties) {
    const StandardizedProblem problem(products, whole);
    if (!problem.accurate || products.terms == 0) return std::nullopt;
    const ShiftedSolver<Eigen::MatrixX<Number>> solver(problem.correlations, problem.covariances);
    const auto constants = static_cast<double>(
        std::count(problem.inverse_deviations.begin(), problem.inverse_deviations.end(), 0.0));
    PenaltyPath path(products.terms, penalties.size());
    Eigen::VectorXd b;
    for (Index c = 0; c < penalties.size(); ++c) {
        const double shift = penalties[c] / problem.divisor, trace = solver.solve(shift, b);
        if (!(trace < 1e6)) return std::nullopt;
        problem.to_slopes(b, path.slopes.data() + c * products.terms);
        path.degrees_of_freedom[c] =
            static_cast<double>(products.terms) - shift * trace - constants / (1 + shift);
    }
    return path;
}

/// The same in `DoubleDouble`, which Eigen cannot tridiagonalise, by a Cholesky factorisation for
/// each penalty. Nothing if `products` lost a column's variance to cancellation.
template <std::same_as<DoubleDouble> Number>
std::optional<PenaltyPath> ridge_path(const CrossProducts<Number>& products, const Frame& frame,
                                      const CrossProducts<Number>& whole,
                                      const List<double>& penalties) {
    const Index terms = products.terms;
    const Square<DoubleDouble> moments = products.moments(true);
    Eigen::VectorXd squares(terms);
    for (Index j = 0; j < terms; ++j) {
        squares[j] = moments[j][j].high;
        const bool lost = squares[j] < alias_tolerance * whole.sums[j][j].high;
        if (lost && products.rows < whole.rows) return std::nullopt;
    }
    PenaltyPath path(terms, penalties.size());
    parallel_for(penalties.size(), [&](Index c) {
        const Eigen::VectorXd ridge =
            squares * (penalties[c] / static_cast<double>(std::max<Index>(products.rows - 1, 1)));
        const NormalEquations equations(products, frame, whole, ridge);
        const Cholesky<DoubleDouble>& factor = equations.factor();
        for (Index j = 0; j < terms; ++j) path.slopes(j, c) = factor.slope(j).high;
        path.degrees_of_freedom[c] =
            static_cast<double>(factor.rank()) - ridge.dot(factor.inverse_diagonal());
    });
    return path;
}

}  // namespace ockham::detail
