#pragma once

#include <ockham/sparse.hpp>

#include "support/testing.hpp"

namespace ockham::testing {

using SparseRows = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// Positive values. Column j has one in a share 1 / (j + 1) of the rows, so the first is dense.
inline Eigen::MatrixXd thinning_matrix(Index rows, Index cols, std::uint64_t seed) {
    Random generator(seed);
    Eigen::MatrixXd x = Eigen::MatrixXd::Zero(rows, cols);
    for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < cols; ++j) {
            if (generator.below(j + 1) == 0) x(i, j) = generator.uniform(1, 3);
        }
    }
    return x;
}

inline SparseRows sparse_of(const Eigen::MatrixXd& x) { return x.sparseView(0, 0); }

/// 2 + the columns 0, 3, 6, ... with alternating signs + noise × normal.
inline Eigen::VectorXd every_third_target(const Eigen::MatrixXd& x, double noise) {
    Eigen::VectorXd y = (noise * normal_matrix(x.rows(), 1, 77)).array() + 2;
    for (Index j = 0; j < x.cols(); j += 3) y += (j % 2 == 0 ? 1.0 : -1.0) * x.col(j);
    return y;
}

}  // namespace ockham::testing
