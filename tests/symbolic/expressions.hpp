#pragma once

#include "support/testing.hpp"

#include <ockham/symbolic.hpp>

namespace ockham::testing {

/// `rows` points, uniform between `low` and `high` in each named variable, and `law` at them.
inline Dataset<> table_of(const std::string& law, const std::vector<std::string>& names, double low,
                          double high, Index rows = 300, std::uint64_t seed = 1) {
    const Formula formula = Formula::parse(law, names);
    Random generator(seed);
    RowMatrix<double> x(rows, std::ssize(names));
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < x.cols(); ++j) x(i, j) = generator.uniform(low, high);
        y[i] = formula(std::span<const double>(&x(i, 0), names.size()));
    }
    return Dataset<>(x, y).with_names(names);
}

/// With normal noise added to the target.
inline Dataset<> with_noise(const Dataset<>& data, double deviation, std::uint64_t seed = 9) {
    return data.with_target(data.target() + deviation * normal_matrix(data.rows(), 1, seed));
}

}  // namespace ockham::testing
