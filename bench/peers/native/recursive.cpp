// Recursive least squares as textbooks give it, since no peer library has a compiled one for long
// streams.

#include <Eigen/Core>

/// Writes the intercept and the slopes. It checks nothing, and starts from a wide covariance.
extern "C" void recursive_fit(const double* x, const double* y, long rows, long cols, double* out) {
    Eigen::MatrixXd covariance = 1e8 * Eigen::MatrixXd::Identity(cols + 1, cols + 1);
    Eigen::VectorXd row = Eigen::VectorXd::Ones(cols + 1), gain(cols + 1);
    Eigen::Map<Eigen::VectorXd> line(out, cols + 1);
    line.setZero();
    for (long i = 0; i < rows; ++i) {
        row.tail(cols) = Eigen::Map<const Eigen::VectorXd>(x + i * cols, cols);
        gain.noalias() = covariance * row;
        const double share = 1 / std::sqrt(1 + row.dot(gain));
        gain *= share;
        line += (y[i] - row.dot(line)) * share * gain;
        covariance.noalias() -= gain * gain.transpose();
    }
}
