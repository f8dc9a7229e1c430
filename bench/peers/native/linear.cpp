// Eigen's QR and mlpack's linear regression. Each writes the slopes.

#include <Eigen/QR>
#include <mlpack/core.hpp>
#include <mlpack/methods/linear_regression.hpp>

/// Solves `repeats` times, on a column-major matrix whose last column is ones.
extern "C" void eigen_qr(const double* design, const double* y, int rows, int cols, int repeats,
                         double* out) {
    const Eigen::Map<const Eigen::MatrixXd> matrix(design, rows, cols + 1);
    const Eigen::Map<const Eigen::VectorXd> target(y, rows);
    for (int i = 0; i < repeats; ++i) {
        const Eigen::VectorXd solution = matrix.householderQr().solve(target);
        std::copy_n(solution.data(), cols, out);
    }
}

/// Our rows are mlpack's columns, so it reads them in place.
extern "C" void mlpack_fit(double* x, double* y, int rows, int cols, double* out) {
    const arma::mat points(x, cols, rows, false, true);
    const arma::rowvec responses(y, rows, false, true);
    const mlpack::LinearRegression<> model(points, responses);
    std::copy_n(model.Parameters().memptr() + 1, cols, out);
}
