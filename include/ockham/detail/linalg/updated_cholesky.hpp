#pragma once

#include <ockham/detail/linalg/vector_sums.hpp>

namespace ockham::detail {

/// The Cholesky factor L of a matrix A = L Lᵀ that gains and loses rows and columns, each in
/// O(size²).
class UpdatedCholesky {
public:
    /// x ← L⁻¹ x.
    void solve_lower(List<double>& x) const {
        for (Index i = 0; i < rows_.size(); ++i)
            x[i] = (x[i] - dot(rows_[i].data(), x.data(), i)) * (1 / rows_[i][i]);
    }

    /// x ← A⁻¹ x.
    void solve(List<double>& x) const {
        solve_lower(x);
        for (Index i = rows_.size() - 1; i >= 0; --i)
            subtract_multiple(x.data(), x[i] *= 1 / rows_[i][i], rows_[i].data(), i);
    }

    /// Adds a last row to L. For the new row (a, α) of A, it is L⁻¹ a and then √(α - ‖L⁻¹ a‖²).
    void append(List<double> row) { rows_.push_back(std::move(row)); }

    /// Removes a row and column of A. Each later row of L is then one entry too long, and a Givens
    /// rotation of two neighbouring columns clears that entry.
    void remove(Index position) {
        rows_.erase(rows_.begin() + position);
        for (Index k = position; k < rows_.size(); ++k) {
            const double a = rows_[k][k], b = rows_[k][k + 1], length = std::sqrt(a * a + b * b);
            const double cosine = a / length, sine = b / length;
            for (Index i = k; i < rows_.size(); ++i) {
                double* pair = rows_[i].data() + k;
                const double first = pair[0], second = pair[1];
                pair[0] = cosine * first + sine * second;
                pair[1] = cosine * second - sine * first;
            }
            rows_[k].pop_back();
        }
    }

private:
    List<List<double>> rows_;
};

}  // namespace ockham::detail
