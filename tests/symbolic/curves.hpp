#pragma once

#include "symbolic/expressions.hpp"

namespace ockham::testing {

/// `law` at evenly spaced x, plus normal noise of deviation `noise`.
inline Dataset<> even_curve(const std::string& law, double low, double high, Index rows,
                            double noise = 0, std::uint64_t seed = 1) {
    const Formula formula = Formula::parse(law, {"x"});
    const Eigen::VectorXd x = Eigen::VectorXd::LinSpaced(rows, low, high);
    Random generator(seed);
    Eigen::VectorXd y(rows);
    for (Index i = 0; i < rows; ++i) y[i] = formula({x[i]}) + noise * generator.normal();
    return Dataset{x, y}.with_names({"x"});
}

/// The treated half of R's Puromycin.
inline Dataset<> treated_enzyme() {
    return table({0.02, 0.02, 0.06, 0.06, 0.11, 0.11, 0.22, 0.22, 0.56, 0.56, 1.1, 1.1},
                 {76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200})
        .with_names({"x"});
}

/// Checks parameters, each within a share `tolerance` of its value.
inline void check_parameters(const SymbolicModel<double>& model,
                             const std::map<std::string, double>& expected, double tolerance) {
    INFO(model.formula());
    CHECK(model.stop_reason() == StopReason::converged);
    for (const auto& [name, value] : expected) {
        INFO(name);
        CHECK_THAT(model.parameter(name) / value, near(1, tolerance));
    }
}

}  // namespace ockham::testing
