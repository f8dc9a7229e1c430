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
    struct Problem {
        std::string name;
        Index cities;
        double optimum;
    };
    for (const Problem& problem : {Problem{"berlin52", 52, 7542}, Problem{"kroA100", 100, 21282}}) {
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

TEST_CASE("tours refuse bad distances and bad orders") {
    Eigen::MatrixXd distances = Eigen::MatrixXd::Ones(3, 3);
    CHECK_REFUSED(Tours(distances).length({0, 1, 1}), "holds 1", "once");
    CHECK_REFUSED(Tours(distances).length({0, 1}), "2 items", "3");
    CHECK_REFUSED(Tours(distances.topRows(2)), "2 by 3");
    distances(0, 2) = 5;
    CHECK_REFUSED(Tours(distances), "from 0 to 2", "equal");
}
