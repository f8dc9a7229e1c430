#pragma once

#include "support/testing.hpp"

namespace ockham::testing {

/// Brownlee's (1965) 21 days of a nitric acid plant, R's `stackloss`.
inline Dataset<> stack_loss() {
    RowMatrix<double> cells(21, 4);
    cells << 80, 27, 89, 42, 80, 27, 88, 37, 75, 25, 90, 37, 62, 24, 87, 28, 62, 22, 87, 18, 62, 23,
        87, 18, 62, 24, 93, 19, 62, 24, 93, 20, 58, 23, 87, 15, 58, 18, 80, 14, 58, 18, 89, 14, 58,
        17, 88, 13, 58, 18, 82, 11, 58, 19, 93, 12, 50, 18, 89, 8, 50, 18, 86, 7, 50, 19, 72, 8, 50,
        19, 79, 8, 50, 20, 80, 9, 56, 20, 82, 15, 70, 20, 91, 15;
    return {cells.leftCols(3), cells.col(3), {{"air"}, {"water"}, {"acid"}}};
}

/// Ten unweighted rows of a number `a` and a category `g`.
inline Dataset<> ten_rows() {
    RowMatrix<double> x(10, 2);
    x << 1, 0, 2, 1, 3, 2, 4, 0, 5, 1, 6, 2, 7, 0, 8, 1, 9, 2, 15, 0;
    return {std::move(x),
            values({2.1, 5.3, 3.9, 5.2, 9.1, 6.4, 8.8, 11.2, 10.9, 13.5}),
            {{"a"}, {"g", {"p", "q", "r"}}}};
}

/// The intercept, then the coefficients.
template <class M>
Eigen::VectorXd all_coefficients(const M& model) {
    Eigen::VectorXd all(model.coefficients().size() + 1);
    all << model.intercept(), model.coefficients();
    return all;
}

}  // namespace ockham::testing
