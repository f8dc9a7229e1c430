// Built with -ffast-math -fno-finite-math-only, which the docs allow. Those flags fold away the
// roundings that the search's functions and the double-double sums rest on.

#include <ockham/linear/least_squares.hpp>
#include <ockham/symbolic/symbolic.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    Random generator(1);
    RowMatrix<double> x(300, 2);
    for (double& cell : x.reshaped()) cell = 0.5 + 4 * generator.uniform();
    const Eigen::ArrayXd a = x.col(0), b = x.col(1);
    int failures = 0;
    const auto expect = [&](const char* what, double error, double limit) {
        std::cout << what << ": " << error << '\n';
        failures += error < limit ? 0 : 1;
    };
    for (const Eigen::ArrayXd& law : {Eigen::ArrayXd(b * a.sin()), Eigen::ArrayXd(b.cos() + a),
                                      Eigen::ArrayXd(b * (-a).exp())}) {
        const auto model = Symbolic{.limits = {.iterations = 20}}.fit(Dataset<>(x, law));
        expect(model.formula().c_str(), (model.predict(x).array() - law).abs().maxCoeff(), 1e-8);
    }

    // Wampler's first problem: 1 + t + ... + t⁵ at t = 0 to 20, which cross products in double
    // miss.
    RowMatrix<double> powers(21, 5);
    for (Index t = 0; t <= 20; ++t) {
        for (Index k = 0, power = t; k < 5; ++k, power *= t)
            powers(t, k) = static_cast<double>(power);
    }
    const auto line = LeastSquares{}.fit(Dataset<>(powers, powers.rowwise().sum().array() + 1));
    expect("least squares", (line.coefficients().array() - 1).abs().maxCoeff(), 1e-12);
    return failures;
}
