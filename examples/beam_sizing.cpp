// Sizes the lightest steel cantilever of hollow rectangular section that neither yields nor sags.

#include <ockham/evolve.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    // Newtons and millimetres.
    constexpr double load = 5000, length = 1500, modulus = 200e3, density = 7.85e-6;
    constexpr double most_stress = 160, most_sag = 6;

    const auto fitness = [&](const std::vector<double>& size) {
        const double width = size[0], height = size[1], wall = size[2];
        const double inner_width = width - 2 * wall, inner_height = height - 2 * wall;
        const double area = width * height - inner_width * inner_height;
        const double inertia =
            (width * std::pow(height, 3) - inner_width * std::pow(inner_height, 3)) / 12;
        const double stress = load * length * (height / 2) / inertia;
        const double sag = load * std::pow(length, 3) / (3 * modulus * inertia);
        // Each limit as a share that must stay at or below 1. A thin, tall wall would buckle.
        const double worst = std::max({stress / most_stress, sag / most_sag, height / (50 * wall)});
        return Fitness(density * area * length, worst - 1);
    };
    const auto run = evolve(RealVector{.low = {40, 40, 2}, .high = {200, 250, 12}}, fitness);

    if (!run.fitness.feasible()) {
        std::cout << "No section within the bounds is strong enough\n";
        return 1;
    }
    std::cout << run.best[0] << " by " << run.best[1] << " mm with a wall of " << run.best[2]
              << " mm weighs " << run.fitness.loss << " kg\n";
}
