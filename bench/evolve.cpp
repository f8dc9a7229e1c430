#include <ockham/evolve.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

/// Evolves tours with 2-opt until one is as short as OCKHAM_OPTIMUM, or none has been shorter for
/// 100 generations. Distances are rounded to integers, as in TSPLIB.
void tour(benchmark::State& state) {
    const double unit = bench::path_of("cities").empty() ? 1000 : 1;
    const RowMatrix<double> cities = unit * bench::input<double>("cities", 100, 2);
    const auto optimum = static_cast<double>(bench::setting("OPTIMUM", 0));
    const auto seed = static_cast<std::uint64_t>(bench::setting("SEED", 0));
    const auto run = bench::measure(state, [&] {
        Eigen::MatrixXd distances(cities.rows(), cities.rows());
        for (Index a = 0; a < cities.rows(); ++a) {
            distances.col(a) = (cities.rowwise() - cities.row(a)).rowwise().norm().array().round();
        }
        const Tours tours(distances);
        return evolve(
            Permutation{tours.cities()},
            [&](const std::vector<Index>& order) { return tours.length(order); },
            {.local_search = [&](std::vector<Index>& order, Random&) { tours.two_opt(order); },
             .limits = {.target_error = optimum},
             .seed = seed});
    });
    bench::answer("result",
                  Eigen::Vector2d(run.fitness.loss, static_cast<double>(run.history.size())));
}
BENCHMARK(tour)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
