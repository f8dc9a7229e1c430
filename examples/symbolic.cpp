// Finds the law of a pendulum in noisy measurements, and fits a known curve.

#include <ockham/symbolic.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    Random generator(1);
    Eigen::MatrixXd x(200, 3);
    Eigen::VectorXd period(x.rows());
    for (Index i = 0; i < x.rows(); ++i) {
        x.row(i) << generator.uniform(0.2, 3), generator.uniform(1, 25), generator.uniform(1, 5);
        period[i] = 2 * std::numbers::pi * std::sqrt(x(i, 0) / x(i, 1)) + 0.01 * generator.normal();
    }
    const auto swings = Dataset(x, period).with_names({"length", "gravity", "mass"});

    const auto law = Symbolic{.limits = {.iterations = 3}}.fit(swings);
    for (const ScoredFormula& member : law.front()) {
        std::cout << "RMSE " << std::sqrt(member.error) << ": " << member.formula.text() << '\n';
    }
    std::cout << "\nChosen: period = " << law.formula() << "\n\n";

    const auto curve = CurveFit{.formula = "c*length**a*gravity**b", .tries = 4}.fit(swings);
    for (const auto& [name, value, standard_error] : curve.parameters()) {
        std::cout << name << " = " << value << " ± " << standard_error << '\n';
    }
}
