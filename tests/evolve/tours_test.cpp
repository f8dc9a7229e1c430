#include <ockham/evolve.hpp>

#include "support/testing.hpp"

#include <fstream>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// TSPLIB's distances: Euclidean, rounded to the nearest integer.
Tours tours_between(const RowMatrix<double>& points) {
    Eigen::MatrixXd distances(points.rows(), points.rows());
    for (Index a = 0; a < points.rows(); ++a) {
        distances.col(a) = (points.rowwise() - points.row(a)).rowwise().norm().array().round();
    }
    return Tours(distances);
}

RowMatrix<double> read_cities(const std::string& path, Index count) {
    std::ifstream file(path);
    file.ignore(80, '\n');
    RowMatrix<double> points(count, 2);
    char comma = 0;
    for (Index i = 0; i < count; ++i) file >> points(i, 0) >> comma >> points(i, 1);
    REQUIRE(file);
    return points;
}

struct TourProblem {
    std::string name;
    Index cities;
    double optimum;
};

}  // namespace

TEST_CASE("crossover and mutation keep permutations whole") {
    Random generator(1);
    for (Index length = 1; length < 200; ++length) {
        const Permutation orders{1 + length % 9};
        const std::vector<Index> mother = orders.draw(generator), father = orders.draw(generator);
        std::vector<Index> child = orders.cross(mother, father, generator);
        orders.mutate(child, generator);
        CHECK(std::ranges::is_permutation(child, mother));
        CHECK(orders.cross(mother, mother, generator) == mother);
    }
}

TEST_CASE("after 2-opt no reversal shortens a tour") {
    Random generator(2);
    for (const Index cities : {1, 2, 3, 4, 9, 30}) {
        const Tours tours = tours_between(100 * normal_matrix(cities, 2, 5));
        std::vector<Index> tour = Permutation{cities}.draw(generator);
        tours.two_opt(tour);
        double shortest = tours.length(tour);
        for (Index i = 0; i < cities; ++i) {
            for (Index j = i + 2; j <= cities; ++j) {
                std::vector<Index> other = tour;
                std::reverse(other.begin() + i, other.begin() + j);
                shortest = std::min(shortest, tours.length(other));
            }
        }
        CHECK(shortest == tours.length(tour));
        CHECK(tour.front() == 0);
    }
}

TEST_CASE("with 2-opt the optimal berlin52 and kroA100 tours are found in a few generations") {
    for (const TourProblem& problem :
         {TourProblem{"berlin52", 52, 7542}, TourProblem{"kroA100", 100, 21282}}) {
        const auto path = reference_file("tsplib/" + problem.name + ".csv");
        if (!path) return;
        const Tours tours = tours_between(read_cities(*path, problem.cities));
        for (std::uint64_t seed = 0; seed < 10; ++seed) {
            const auto run = evolve(
                Permutation{problem.cities},
                [&](const std::vector<Index>& tour) { return tours.length(tour); },
                {.local_search = [&](std::vector<Index>& tour, Random&) { tours.two_opt(tour); },
                 .limits = {.iterations = 20, .target_error = problem.optimum},
                 .seed = seed});
            CAPTURE(problem.name, seed, run.history.size());
            CHECK(tours.length(run.best) == problem.optimum);
        }
    }
}

TEST_CASE("ants find the optimal eil51, berlin52 and kroA100 tours, and a280's within 1%") {
    for (const TourProblem& problem : {TourProblem{"eil51", 51, 426},
                                       {"berlin52", 52, 7542},
                                       {"kroA100", 100, 21282},
                                       {"a280", 280, 2579 * 1.01}}) {
        const auto path = reference_file("tsplib/" + problem.name + ".csv");
        if (!path) return;
        const Tours tours = tours_between(read_cities(*path, problem.cities));
        const auto run = evolve(
            Permutation{problem.cities},
            [&](const std::vector<Index>& tour) { return tours.length(tour); },
            AntColony{.tours = tours, .limits = {.target_error = problem.optimum}});
        CAPTURE(problem.name, run.evaluations);
        CHECK(tours.length(run.best) <= problem.optimum);
    }
}

TEST_CASE("ants on each kind of trail find the best order that a full search finds") {
    const RowMatrix<double> costs = normal_matrix(8, 8, 3).cwiseAbs();
    for (const Trail trail : {Trail::edges, Trail::successors, Trail::positions}) {
        const auto cost = [&](const std::vector<Index>& order) {
            double total = 0;
            for (Index place = 0, last = order.back(); const Index item : order) {
                if (trail == Trail::edges) total += costs(last, item) + costs(item, last);
                if (trail == Trail::successors && place > 0) total += costs(last, item);
                if (trail == Trail::positions) total += costs(place, item);
                last = item;
                ++place;
            }
            return total;
        };
        std::vector<Index> order = detail::first_indices(8);
        double least = cost(order);
        while (std::ranges::next_permutation(order).found) least = std::min(least, cost(order));
        // A local search that does nothing leaves all the work to the trails.
        const AntColony ants{
            .trail = trail, .local_search = [](auto&, Random&) {}, .evaluations = 2000};
        CHECK_THAT(evolve(Permutation{8}, cost, ants).fitness.loss, near(least));
        CHECK_THAT(evolve(Permutation{8}, cost, AntColony{}).fitness.loss, near(least));
    }
}

TEST_CASE("ants take tiny and coincident tours, and a seed fixes them on any number of threads") {
    for (const Index cities : {1, 2, 3, 40}) {
        for (const double scale : {0, 100}) {
            const Tours tours = tours_between(scale * normal_matrix(cities, 2, 5));
            std::vector<std::vector<Index>> last[2];
            for (const int k : {0, 1}) {
                with_threads(1 + 2 * k, [&] {
                    last[k] =
                        evolve(
                            Permutation{cities},
                            [&](const std::vector<Index>& tour) { return tours.length(tour); },
                            AntColony{.tours = tours, .limits = {.iterations = 3}})
                            .population;
                });
            }
            CHECK(last[0] == last[1]);
        }
    }
    const auto flat = [](const std::vector<Index>&) { return 0.0; };
    CHECK_REFUSED(
        evolve(Permutation{4}, flat, AntColony{.tours = Tours(Eigen::MatrixXd::Ones(3, 3))}),
        "3 cities", "4");
    CHECK_REFUSED(evolve(Permutation{4}, flat, AntColony{.evaporation = 0}), "evaporation is 0");
}

TEST_CASE("tours refuse bad distances and bad orders") {
    Eigen::MatrixXd distances = Eigen::MatrixXd::Ones(3, 3);
    CHECK_REFUSED(Tours(distances).length({0, 1, 1}), "holds 1", "once");
    CHECK_REFUSED(Tours(distances).length({0, 1}), "2 items", "3");
    CHECK_REFUSED(Tours(distances.topRows(2)), "2 by 3");
    distances(0, 2) = 5;
    CHECK_REFUSED(Tours(distances), "from 0 to 2", "equal");
}
