// Two online learners follow a simulated heater whose gain drops halfway through.

#include <ockham/core/random.hpp>
#include <ockham/linear/online_sgd.hpp>
#include <ockham/linear/recursive_least_squares.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    RecursiveLeastSquares<float> recursive(2, {.forgetting = 0.99});
    OnlineSgd<float> descent(2);

    Random generator(1);
    for (int tick = 1; tick <= 2000; ++tick) {
        const double gain = tick <= 1000 ? 0.05 : 0.03;
        const Eigen::Vector2d inputs(generator.uniform(0, 800), generator.uniform(15, 25));
        const auto temperature =
            static_cast<float>(gain * inputs[0] + inputs[1] + 0.2 * generator.normal());

        // Neither call allocates or throws. A failed sensor's NaN would only make it return false.
        recursive.update(inputs, temperature);
        descent.update(inputs, temperature);
        if (tick % 250 == 0) {
            std::cout << "tick " << tick << ": gain " << gain << ", recursive least squares "
                      << recursive.coefficients()[0] << ", SGD " << descent.coefficients()[0]
                      << '\n';
        }
    }
}
