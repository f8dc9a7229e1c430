// Chooses the degree of a sensor's calibration curve, and reads a measurement back through it.

#include <ockham/linear/calibration.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/validate.hpp>

#include <iostream>

int main() {
    using namespace ockham;

    // A simulated load cell that flattens a little under load.
    Random generator(1);
    const Eigen::ArrayXd load = Eigen::ArrayXd::LinSpaced(101, 0, 1000);
    Eigen::ArrayXd signal = 0.2 + 0.02 * load - 2e-6 * load.square();
    for (double& reading : signal) reading += 0.01 * generator.normal();
    const Dataset standards{load, signal, {{"load"}}};

    const auto degrees = grid(Polynomial{}, &Polynomial::degree, {1, 2, 3, 4, 5});
    const auto curve =
        Tuned{degrees, LeaveOneOut{}, Choice::one_standard_error}.fit(standards).model();
    std::cout << curve.summary();

    const Calibration found = calibrate(curve, 12.5);
    std::cout << "\na signal of 12.5 means a load of " << found.x << " (95%: " << found.lower
              << " to " << found.upper << ")\n";
}
