#pragma once

#include <ockham/detail/linalg/square.hpp>
#include <ockham/detail/linalg/vector_sums.hpp>

namespace ockham::detail {

/// Solves (A + μ I) b = c for a symmetric A and many μ. A is reduced once to Q T Qᵀ with T
/// tridiagonal (compare Eldén, 1977), so that each μ costs O(size²). An eigendecomposition would
/// give the same, for several times the work at the start.
class ShiftedSolver {
public:
    /// Reads the lower triangle of as many rows of `matrix` as `right` has entries.
    ///
    /// From the last row up, Householder's H = I - β u uᵀ clears a row left of its subdiagonal. The
    /// rows above then become H A H = A - u wᵀ - w uᵀ, with w = β A u - ½ β² (uᵀ A u) u.
    ShiftedSolver(Square<double> matrix, List<double> right)
        : size_(right.size()),
          reduced_(std::move(matrix)),
          subdiagonal_(size_ + 1),
          betas_(size_),
          right_(std::move(right)) {
        List<double> w(size_), product(size_);
        const List<double> zeros(size_);
        const double* last_u = zeros.data();
        for (Index m = size_ - 1; m >= 0; --m) {
            double* u = reduced_[m];
            subtract_multiple(u, last_u[m], w.data(), m + 1);
            subtract_multiple(u, w[m], last_u, m + 1);
            if (m == 0) break;
            const double norm = std::sqrt(dot(u, u, m));
            subdiagonal_[m] = -std::copysign(norm, u[m - 1]);
            u[m - 1] -= subdiagonal_[m];
            const double beta = betas_[m] = norm > 1e-100 ? 1 / (norm * std::abs(u[m - 1])) : 0;
            dispatch<Update, 32>(reduced_[0], reduced_.size(), m, last_u, w.data(), u,
                                 product.data());
            const double along_u = beta * dot(product.data(), u, m) / 2;
            for (Index k = 0; k < m; ++k) w[k] = beta * (product[k] - along_u * u[k]);
            last_u = u;
            reflect(m, right_);
        }
    }

    /// Writes b and returns the trace of (A + μ I)⁻¹, which is infinite if that does not exist.
    double solve(double shift, List<double>& b) const {
        b = right_;
        List<double> pivots(size_);
        for (Index k = 0; k < size_; ++k) {
            pivots[k] = reduced_[k][k] + shift;
            if (k > 0) {
                const double multiplier = subdiagonal_[k] / pivots[k - 1];
                pivots[k] -= multiplier * subdiagonal_[k];
                b[k] -= multiplier * b[k - 1];
            }
            if (!(pivots[k] > 0)) return infinity;
        }
        // From T + μ I = L D Lᵀ, the inverse's diagonal is sₖ = 1 / dₖ + lₖ² sₖ₊₁.
        double trace = 0, diagonal = 0;
        for (Index k = size_ - 1; k >= 0; --k) {
            const double multiplier = subdiagonal_[k + 1] / pivots[k];
            b[k] = b[k] / pivots[k] - (k + 1 < size_ ? multiplier * b[k + 1] : 0);
            diagonal = 1 / pivots[k] + multiplier * multiplier * diagonal;
            trace += diagonal;
        }
        for (Index m = 1; m < size_; ++m) reflect(m, b);
        return trace;
    }

private:
    /// Subtracts v wᵀ + w vᵀ from the first `size` rows of a lower triangle, and writes the
    /// result's product with u. Doing both at once reads the matrix once for each reflection.
    struct Update {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(double* row, Index stride, Index size,
                                                 const double* v, const double* w, const double* u,
                                                 double* product) {
            constexpr int lanes = lanes_in<double, Bytes>;
            for (Index i = 0; i < size; ++i, row += stride) {
                const double v_i = v[i], w_i = w[i], u_i = u[i];
                Pack<double, lanes> cells, v_k, w_k, u_k, before, sums = {};
                Index k = 0;
                for (; k + lanes <= i; k += lanes) {
                    load(cells, row + k);
                    load(v_k, v + k);
                    load(w_k, w + k);
                    load(u_k, u + k);
                    load(before, product + k);
                    cells = cells - v_i * w_k - w_i * v_k;
                    store(row + k, cells);
                    store(product + k, before + cells * u_i);
                    sums += cells * u_k;
                }
                double sum = fold_lanes<Fold::sum>(sums);
                for (; k <= i; ++k) {
                    const double cell = row[k] -= v_i * w[k] + w_i * v[k];
                    sum += cell * u[k];
                    product[k] = k < i ? product[k] + cell * u_i : sum;
                }
            }
        }
    };

    /// Applies the reflection that cleared row m.
    void reflect(Index m, List<double>& x) const {
        subtract_multiple(x.data(), betas_[m] * dot(reduced_[m], x.data(), m), reduced_[m], m);
    }

    Index size_;
    Square<double> reduced_;  // T's diagonal, with each row's u to its left
    List<double> subdiagonal_;
    List<double> betas_;
    List<double> right_;
};

}  // namespace ockham::detail
