// Finds a short round trip through 80 random cities, with and without a local search.

#include <ockham/evolve.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    using Tour = Permutation::Genome;
    constexpr Index count = 80;
    Random generator(1);
    Eigen::Matrix2Xd cities(2, count);
    for (double& coordinate : cities.reshaped()) coordinate = generator.uniform(0, 100);
    Eigen::MatrixXd distances(count, count);
    for (Index a = 0; a < count; ++a) {
        for (Index b = 0; b < count; ++b) distances(a, b) = (cities.col(a) - cities.col(b)).norm();
    }

    const Tours tours(distances);
    const auto length = [&](const Tour& tour) { return tours.length(tour); };
    const auto plain = evolve(Permutation{count}, length);
    const auto polished = evolve(Permutation{count}, length,
                                 {.local_search = [&](Tour& tour, Random&) { tours.two_opt(tour); },
                                  .limits = {.patience = 20}});

    std::cout << "Plain: " << plain.fitness.loss << " after " << plain.history.size()
              << " generations\n"
              << "With 2-opt: " << polished.fitness.loss << " after " << polished.history.size()
              << " generations\n";
    for (const Index city : polished.best) std::cout << city << ' ';
    std::cout << '\n';
}
