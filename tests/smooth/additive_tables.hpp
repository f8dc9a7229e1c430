#pragma once

#include "support/testing.hpp"

#include <numbers>

namespace ockham::testing {

/// Columns uniform on [0, 1], and the target `truth(row)` + noise × normal.
inline Dataset<> uniform_table(Index rows, Index cols, std::uint64_t seed, double noise,
                               const std::function<double(const double*)>& truth) {
    Random generator(seed);
    RowMatrix<double> x(rows, cols);
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) {
        for (Index j = 0; j < cols; ++j) x(i, j) = generator.uniform();
        y[i] = truth(&x(i, 0)) + noise * generator.normal();
    }
    return {std::move(x), y};
}

/// The test function of Gu and Wahba (1991), which reads three columns.
inline double gu_wahba(const double* x) {
    return 2 * std::sin(std::numbers::pi * x[0]) + std::exp(2 * x[1]) +
           0.2 * std::pow(x[2], 11) * std::pow(10 * (1 - x[2]), 6) +
           10 * std::pow(10 * x[2], 3) * std::pow(1 - x[2], 10);
}

/// A table that calls for every kind of term: a line in `age`, a curve in `dose`, an effect of
/// `site`, a step in `bmi` for smokers only, `dose` × `hours`, and missing values.
inline Dataset<> clinic_table(Index rows, std::uint64_t seed, double noise = 0.3) {
    Random generator(seed);
    RowMatrix<double> x(rows, 6);
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) {
        const double age = generator.uniform(20, 60), bmi = generator.uniform(18, 42);
        const double dose = generator.uniform(), hours = generator.uniform(-1, 1);
        const auto smoker = static_cast<double>(generator.below(2));
        const auto site = static_cast<double>(generator.below(4));
        x.row(i) << age, bmi, smoker, dose, hours, site;
        y[i] = 0.1 * age + smoker * 2 * (1 + std::tanh((bmi - 30) / 3)) + std::sin(6 * dose) +
               4 * (dose - 0.5) * hours + (site == 2 ? 1 : 0) + noise * generator.normal();
        if (i % 20 == 0) {
            x(i, 0) = detail::not_a_number;
            y[i] += 2 - 0.1 * age;
        }
    }
    return {std::move(x),
            y,
            {{"age"},
             {"bmi"},
             {"smoker", {"no", "yes"}},
             {"dose"},
             {"hours"},
             {"site", {"a", "b", "c", "d"}}}};
}

}  // namespace ockham::testing
