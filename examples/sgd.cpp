// Stochastic gradient descent on raw columns, and on a loss of one's own.

#include <ockham/io/csv.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/numeric/stochastic.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const Dataset cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg"}).drop_missing();

    const auto line = Sgd{}.fit(cars);
    std::cout << describe(line.stop_reason()) << " after " << line.epochs() << " epochs, at MSE "
              << line.losses().back() << "\na pound of weight changes mpg by "
              << line.coefficient("weight") << '\n';

    // The pinball loss, whose minimum is the mileage that nine cars in ten stay under.
    const auto pinball = [&](const Eigen::VectorXd& level, Index row, Eigen::VectorXd& gradient) {
        const double excess = cars.target()[row] - level[0];
        gradient[0] = excess > 0 ? -0.9 : 0.1;
        return -gradient[0] * excess;
    };
    const Descent found =
        minimize_stochastic(pinball, cars.rows(), Eigen::VectorXd::Zero(1), {.step = 1});
    std::cout << "the 90th percentile of mpg is " << found.parameters[0] << '\n';
}
