// Our searches over reals, for a caller in Python that owns the functions.

#include <ockham/evolve.hpp>

#include <string_view>

using namespace ockham;

namespace {

using Point = std::vector<double>;

/// The method called `name`, with its default options.
Optimizer<Point> optimizer_for(std::string_view name, const RealVector& box, int evaluations,
                               std::uint64_t seed) {
    const auto with = [&]<class Method>(Method method) {
        method.limits = {.iterations = evaluations, .patience = evaluations};
        method.evaluations = evaluations;
        method.seed = seed;
        return Optimizer(box, method);
    };
    if (name == "Cmaes") return with(Cmaes{});
    if (name == "EvolutionStrategy") return with(EvolutionStrategy{});
    if (name == "ParticleSwarm") return with(ParticleSwarm{});
    if (name == "BeeColony") return with(BeeColony{});
    return with(Evolution<Point>{});
}

}  // namespace

/// Searches [-5, 5]ⁿ. `score(points, count, losses)` returns whether to go on.
extern "C" void search(const char* name, unsigned dimensions, int evaluations, unsigned seed,
                       bool (*score)(const double*, int, double*)) {
    Optimizer optimizer =
        optimizer_for(name, {Point(dimensions, -5), Point(dimensions, 5)}, evaluations, seed);
    for (Point points, losses; !optimizer.done(); optimizer.tell(losses)) {
        points.clear();
        for (const Point& x : optimizer.ask()) points.insert(points.end(), x.begin(), x.end());
        losses.resize(optimizer.ask().size());
        if (!score(points.data(), static_cast<int>(losses.size()), losses.data())) return;
    }
}

/// Searches Rosenbrock's function on [-5, 10]ⁿ, as pagmo defines it, and returns the least value.
extern "C" double rosenbrock(const char* name, unsigned dimensions, int evaluations) {
    Optimizer optimizer =
        optimizer_for(name, {Point(dimensions, -5), Point(dimensions, 10)}, evaluations, 1);
    optimizer.run([](const Point& x) {
        double sum = 0;
        for (std::size_t i = 0; i + 1 < x.size(); ++i) {
            const double across = x[i] * x[i] - x[i + 1];
            sum += 100 * across * across + (x[i] - 1) * (x[i] - 1);
        }
        return sum;
    });
    return optimizer.result().fitness.loss;
}
