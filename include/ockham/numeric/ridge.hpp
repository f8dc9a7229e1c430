#pragma once

#include <ockham/numeric/standardized.hpp>

#include <Eigen/Eigenvalues>

namespace ockham::detail {

/// Solves (C + μ I) b = c for many μ. With C = Q T Qᵀ for a tridiagonal T (Eldén, 1977), each costs
/// O(p²), as with eigenvectors, and the set-up is several times less work than finding those.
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
            const double link = k + 1 < size_ ? t(k + 1, k) / pivots[k] : 0;
            b[k] = b[k] / pivots[k] - (k + 1 < size_ ? link * b[k + 1] : 0);
            diagonal = 1 / pivots[k] + link * link * diagonal;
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
        const double amount = strengths_[k] * (x[k + 1] + dot(v, x.data() + k + 2, length));
        x[k + 1] -= amount;
        subtract_multiple(x.data() + k + 2, amount, v, length);
    }

    Index size_;
    Eigen::Tridiagonalization<Symmetric> reduced_;
    Eigen::VectorXd strengths_ = reduced_.householderCoefficients();
    Eigen::VectorXd right_;
};

/// Ridge regression for each penalty; nothing if `Number` has too few digits for one of them.
template <std::same_as<double> Number>
std::optional<Path> ridge_path(const CrossProducts<Number>& products, const Frame& /*frame*/,
                               const CrossProducts<Number>& whole, const List<double>& penalties) {
    const Standardized problem(products, whole);
    if (!problem.resolved || products.terms == 0) return std::nullopt;
    const ShiftedSolver<Eigen::MatrixX<Number>> solver(problem.correlations, problem.pulls);
    const auto constants =
        static_cast<double>(std::count(problem.to_frame.begin(), problem.to_frame.end(), 0.0));
    Path path(products.terms, penalties.size());
    Eigen::VectorXd b;
    for (Index c = 0; c < penalties.size(); ++c) {
        const double shift = penalties[c] / problem.freedom, trace = solver.solve(shift, b);
        if (!(trace < 1e6)) return std::nullopt;
        problem.to_slopes(b, path.slopes.data() + c * products.terms);
        path.freedoms[c] =
            static_cast<double>(products.terms) - shift * trace - constants / (1 + shift);
    }
    return path;
}

template <std::same_as<Wide> Number>
std::optional<Path> ridge_path(const CrossProducts<Number>& products, const Frame& frame,
                               const CrossProducts<Number>& whole, const List<double>& penalties) {
    const Index terms = products.terms;
    const Square<Wide> moments = products.moments(true);
    Eigen::VectorXd squares(terms);
    for (Index j = 0; j < terms; ++j) {
        squares[j] = moments[j][j].high;
        const bool lost = squares[j] < alias_tolerance * whole.sums[j][j].high;
        if (lost && products.rows < whole.rows) return std::nullopt;
    }
    Path path(terms, penalties.size());
    parallel_for(penalties.size(), [&](Index c) {
        const Eigen::VectorXd ridge =
            squares * (penalties[c] / static_cast<double>(std::max<Index>(products.rows - 1, 1)));
        const Reduction reduction(products, frame, whole, ridge);
        const Cholesky<Wide>& factor = reduction.factor();
        for (Index j = 0; j < terms; ++j) path.slopes(j, c) = factor.slope(j).high;
        path.freedoms[c] =
            static_cast<double>(factor.rank()) - ridge.dot(factor.inverse_diagonal());
    });
    return path;
}

}  // namespace ockham::detail
