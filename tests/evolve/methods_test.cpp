#include <ockham/evolve.hpp>

#include "support/testing.hpp"

#include <numeric>
#include <thread>

using namespace ockham;
using namespace ockham::testing;

namespace {

using Point = std::vector<double>;

RealVector cube(std::size_t size, double half) { return {Point(size, -half), Point(size, half)}; }

double sphere(const Point& x) { return std::inner_product(x.begin(), x.end(), x.begin(), 0.0); }

/// Its minimum is 0, at 1 in each coordinate.
double rastrigin(const Point& x) {
    double sum = 0;
    for (const double value : x) {
        sum += (value - 1) * (value - 1) + 10 * (1 - std::cos(2 * std::numbers::pi * value));
    }
    return sum;
}

/// Its axes span a factor of 1000, and are turned by a reflection if `turned`.
double ellipsoid(const Point& x, bool turned) {
    const auto size = static_cast<double>(x.size());
    const double shift = turned ? 2 * std::accumulate(x.begin(), x.end(), 0.0) / size : 0;
    const double growth = std::pow(1e6, 1 / (size - 1));
    double sum = 0, weight = 1;
    for (const double value : x)
        sum += std::exchange(weight, weight * growth) * (value - shift) * (value - shift);
    return sum;
}

}  // namespace

#define REAL_METHODS Cmaes, EvolutionStrategy, ParticleSwarm, BeeColony

TEMPLATE_TEST_CASE("a search over reals keeps to its bounds in any units", "", REAL_METHODS) {
    // The second coordinate is best on its bound, and the third is fixed.
    const RealVector box{{1e9, 0, 7, -3e-9}, {1e9 + 100, 1e-3, 7, 5e-9}};
    const auto loss = [&](const Point& x) {
        box.check(x);
        return sphere({(x[0] - 1e9 - 30) / 100, x[3] / 1e-8}) - 1e3 * x[1] + x[2];
    };
    const auto run = evolve(box, loss, TestType{.evaluations = 10001});
    CHECK_THAT(run.fitness.loss, near(6, 1e-9));
    CHECK(run.fitness.loss == loss(run.best));
    CHECK(run.evaluations == 10001);

    const auto only = evolve(RealVector{{2, 3}, {2, 3}}, sphere, TestType{});
    CHECK(only.best == Point{2, 3});
    CHECK(only.evaluations == 1);
    CHECK(only.stop_reason == StopReason::converged);
}

TEMPLATE_TEST_CASE("a large constant in the loss costs a search no digits", "", REAL_METHODS) {
    const auto run = evolve(
        cube(3, 5), [](const Point& x) { return 1e4 + sphere(x); },
        TestType{.limits = {.target_error = 1e4 + 1e-9}});
    CHECK(run.stop_reason == StopReason::target_error);
}

TEMPLATE_TEST_CASE("a search over reals meets constraints and avoids NaN", "", REAL_METHODS) {
    // The can of volume 2π with the least surface has radius 1 and height 2.
    const auto can = [](const Point& x) {
        if (x[0] > 3 || x[1] > 5) return Fitness();
        return Fitness(x[0] * x[0] + x[0] * x[1], 2 - x[0] * x[0] * x[1]);
    };
    const auto run = evolve(RealVector{{0.1, 0.1}, {10, 10}}, can, TestType{});
    CHECK(run.fitness.feasible());
    CHECK_THAT(run.fitness.loss, near(3, std::same_as<TestType, Cmaes> ? 1e-9 : 1e-3));
    CHECK_REFUSED(
        evolve(
            cube(2, 1), [](const Point&) { return Fitness(); }, TestType{.evaluations = 900}),
        "900", "NaN");
}

TEMPLATE_TEST_CASE("ask and tell find what evolve finds on any number of threads", "", REAL_METHODS,
                   Evolution<Point>) {
    const TestType method{.evaluations = 230, .seed = 3};
    Optimizer optimizer(cube(4, 5), method);
    CHECK_REFUSED(optimizer.tell({1.0}), "without an ask");
    CHECK_REFUSED(optimizer.result(), "yet");
    while (!optimizer.done()) {
        std::vector<double> losses;
        for (const Point& x : optimizer.ask()) losses.push_back(rastrigin(x));
        CHECK(rastrigin(optimizer.ask().front()) == losses.front());
        CHECK_REFUSED(optimizer.tell(Point(999)), "999 scores");
        optimizer.tell(losses);
    }
    CHECK_REFUSED(optimizer.ask(), "done");

    const auto slow = [](const Point& x) {  // slow enough to be shared among threads
        std::this_thread::sleep_for(std::chrono::microseconds(5));
        return rastrigin(x);
    };
    for (const int threads : {1, 3}) {
        with_threads(threads, [&] {
            const auto run = evolve(cube(4, 5), slow, method);
            CHECK(run.best == optimizer.result().best);
            CHECK(run.population == optimizer.result().population);
        });
    }
    CHECK(evolve(cube(4, 5), rastrigin, TestType{.evaluations = 230}).best !=
          optimizer.result().best);
}

TEMPLATE_TEST_CASE("a search scores its start, and refuses bad input", "", REAL_METHODS) {
    const Point needle = {0.123, -5};
    const auto haystack = [&](const Point& x) { return x == needle ? 0.0 : 1.0; };
    CHECK(evolve(cube(2, 5), haystack, TestType{.starts = {needle}, .evaluations = 50}).best ==
          needle);

    CHECK_REFUSED(evolve(RealVector{{0, 2}, {1, 1}}, sphere, TestType{}), "gene 1", "low <= high");
    CHECK_REFUSED(evolve(RealVector{{0, 0, 0}, {1, 1, detail::infinity}}, sphere, TestType{}),
                  "gene 2", "finite");
    CHECK_REFUSED(evolve(cube(2, 1), sphere, TestType{.starts = {needle}}), "gene 1", "-5");
    CHECK_REFUSED(evolve(cube(2, 1), sphere, TestType{.evaluations = 0}), "evaluations is 0");
}

TEST_CASE("each search refuses its own bad options by name") {
    const RealVector box = cube(2, 1);
    CHECK_REFUSED(evolve(box, sphere, Cmaes{.population = 1}), "population is 1");
    CHECK_REFUSED(evolve(box, sphere, Cmaes{.step = 2}), "step is 2", "share");
    CHECK_REFUSED(evolve(cube(2001, 1), sphere, Cmaes{}), "2001", "EvolutionStrategy");
    CHECK_REFUSED(evolve(box, sphere, EvolutionStrategy{.children = 3, .parents = 3}), "3 parents");
    CHECK_REFUSED(evolve(box, sphere, ParticleSwarm{.particles = 1}), "particles is 1");
    CHECK_REFUSED(evolve(box, sphere, BeeColony{.trials = 0}), "trials is 0");
}

TEST_CASE("CMA-ES learns a narrow valley across the axes as fast as pycma") {
    // With the bounds out of reach, pycma 4.6 takes 3,800 to 4,200 evaluations from such starts,
    // and 5,700 without its active update.
    Random generator(1);
    Index total = 0;
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        const Cmaes method{.step = 0.002,
                           .starts = {cube(10, 4).draw(generator)},
                           .limits = {.target_error = 1e-8},
                           .seed = seed};
        total += evolve(
                     cube(10, 500), [](const Point& x) { return ellipsoid(x, true); }, method)
                     .evaluations;
    }
    CHECK(total / 5 < 4400);
}

TEST_CASE("restarts with growing populations find the lowest of many minima") {
    const auto once = evolve(cube(5, 5), rastrigin, Cmaes{.restarts = 0});
    CHECK(once.stop_reason == StopReason::converged);
    CHECK(once.fitness.loss > 0.9);
    const auto run = evolve(cube(5, 5), rastrigin,
                            Cmaes{.limits = {.target_error = 1e-8}, .evaluations = 200000});
    CHECK(run.stop_reason == StopReason::target_error);
    CHECK(run.population.size() > once.population.size());
}

TEST_CASE("an evolution strategy converges on the sphere at the rate of theory") {
    // Meyer-Nieberg and Beyer (2005), for large n. With c and e + 1 the mean and mean square of the
    // best μ of λ normal numbers, ln ‖x‖ falls by (c s − s² / 2μ) / n a generation at the
    // normalised step s. With τ² = 1 / 2n, s settles where that equals (c s − e − ½) / 2n.
    constexpr double mu = 3, n = 200;
    Random generator(1);
    double c = 0, e = -1;
    for (int trial = 0; trial < 10000; ++trial) {
        Point draws(10);
        for (double& draw : draws) draw = generator.normal();
        std::ranges::sort(draws, std::greater{});
        draws.resize(3);
        c += std::accumulate(draws.begin(), draws.end(), 0.0) / mu / 10000;
        e += sphere(draws) / mu / 10000;
    }
    const double s = mu * c / 2 + std::sqrt(mu * mu * c * c / 4 + mu * (e + 0.5));
    const double theory = (c * s - s * s / (2 * mu)) / n;

    const auto run = evolve(cube(200, 5), sphere,
                            EvolutionStrategy{.children = 10,
                                              .parents = 3,
                                              .learn_scales = false,
                                              .step = 0.01,
                                              .limits = {.iterations = 3500}});
    for (const std::size_t from : {499U, 1999U}) {
        const double fall =
            std::log(run.history[from].best.loss / run.history[from + 1500].best.loss);
        CHECK_THAT(fall / 2 / 1500 / theory, near(1, 0.15));
    }
}

TEST_CASE("an evolution strategy learns unequal scales, and can keep its parents") {
    const auto scaled = evolve(
        cube(30, 5), [](const Point& x) { return ellipsoid(x, false); },
        EvolutionStrategy{.limits = {.target_error = 1e-8}, .evaluations = 40000});
    CHECK(scaled.stop_reason == StopReason::target_error);
    for (const Index parents : {1, 5}) {
        const auto kept = evolve(cube(10, 5), sphere,
                                 EvolutionStrategy{.parents = parents,
                                                   .keep_parents = true,
                                                   .limits = {.target_error = 1e-8},
                                                   .evaluations = 20000});
        CHECK(kept.stop_reason == StopReason::target_error);
    }
}

TEST_CASE("swarms and colonies find the lowest minimum of a rugged function") {
    const Limits solved = {.target_error = 1e-8};
    CHECK(evolve(cube(3, 5), rastrigin, ParticleSwarm{.limits = solved}).fitness.loss <= 1e-8);
    CHECK(evolve(cube(20, 5), rastrigin, BeeColony{.limits = solved}).fitness.loss <= 1e-8);
}
