#pragma once

#include "support/testing.hpp"

namespace ockham::testing {

using Simulator = std::function<double(const Eigen::RowVectorXd&)>;

/// The rows of `inputs`, with what the simulator gives as their target.
inline Dataset<> simulate(const Simulator& simulator, const Dataset<>& inputs) {
    Eigen::VectorXd results(inputs.rows());
    for (Index i = 0; i < inputs.rows(); ++i) results[i] = simulator(inputs.features().row(i));
    return inputs.with_target(results);
}

inline Dataset<> uniform_runs(const std::vector<double>& low, const std::vector<double>& high,
                              Index rows, std::uint64_t seed) {
    Random generator(seed);
    RowMatrix<double> cells(rows, std::ssize(low));
    for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < cells.cols(); ++j)
            cells(i, j) = generator.uniform(low.begin()[j], high.begin()[j]);
    }
    return {cells, Eigen::VectorXd::Zero(rows)};
}

/// On [-5, 10] × [0, 15], its least value is 5 / 4π.
inline double branin(const Eigen::RowVectorXd& x) {
    constexpr double pi = std::numbers::pi;
    return std::pow(x[1] - 5.1 / (4 * pi * pi) * x[0] * x[0] + 5 / pi * x[0] - 6, 2) +
           10 * (1 - 1 / (8 * pi)) * std::cos(x[0]) + 10;
}

/// On the unit cube, its least value is -3.86278.
inline double hartmann3(const Eigen::RowVectorXd& x) {
    constexpr double heights[] = {1, 1.2, 3, 3.2};
    constexpr double sharpness[4][3] = {{3, 10, 30}, {0.1, 10, 35}, {3, 10, 30}, {0.1, 10, 35}};
    constexpr double centres[4][3] = {{0.3689, 0.1170, 0.2673},
                                      {0.4699, 0.4387, 0.7470},
                                      {0.1091, 0.8732, 0.5547},
                                      {0.0381, 0.5743, 0.8828}};
    double sum = 0;
    for (int k = 0; k < 4; ++k) {
        double exponent = 0;
        for (int j = 0; j < 3; ++j) exponent += sharpness[k][j] * std::pow(x[j] - centres[k][j], 2);
        sum -= heights[k] * std::exp(-exponent);
    }
    return sum;
}

}  // namespace ockham::testing
