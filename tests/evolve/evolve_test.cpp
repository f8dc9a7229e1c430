#include <ockham/evolve.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

double zeros_in(const std::vector<bool>& bits) {
    return static_cast<double>(std::ranges::count(bits, false));
}

Eigen::VectorXd drawn_shares(const ParentSelection& selection, const std::vector<Fitness>& ranked) {
    const detail::ParentWheel wheel(selection, ranked);
    Eigen::VectorXd shares = Eigen::VectorXd::Zero(std::ssize(ranked));
    Random generator(1);
    for (int i = 0; i < 100000; ++i) shares[wheel.draw(generator)] += 1e-5;
    return shares;
}

/// A user's own genome: a word of five letters.
struct Words {
    using Genome = std::string;
    static char letter(Random& generator) { return static_cast<char>('a' + generator.below(26)); }
    Genome draw(Random& generator) const {
        Genome word(5, ' ');
        for (char& place : word) place = letter(generator);
        return word;
    }
    Genome cross(const Genome& mother, const Genome& father, Random& generator) const {
        const auto cut = static_cast<std::size_t>(generator.below(5));
        return mother.substr(0, cut) + father.substr(cut);
    }
    void mutate(Genome& word, Random& generator) const {
        word.begin()[generator.below(5)] = letter(generator);
    }
};

}  // namespace

TEST_CASE("each selection scheme draws parents with its textbook chances") {
    const std::vector<Fitness> ranked = {10, 11, 13, 14};
    CHECK(gap(drawn_shares(Tournament{2}, ranked), values({7, 5, 3, 1}) / 16) < 0.015);
    CHECK(gap(drawn_shares(RankSelection{2}, ranked), values({3, 2, 1, 0}) / 6) < 0.015);
    CHECK(gap(drawn_shares(Roulette{}, ranked), values({4, 3, 1, 0}) / 8) < 0.015);
    CHECK(gap(drawn_shares(Roulette{}, {5, 5, {0, 1}, {}}), values({1, 1, 0, 0}) / 2) < 0.015);
    CHECK(gap(drawn_shares(Roulette{}, {{9, 1}, {0, 3}, {0, 4}}), values({3, 1, 0}) / 4) < 0.015);
}

TEST_CASE("feasible genomes rank first, NaN last, and ties in their order") {
    const std::vector<Fitness> all = {{}, {-9, 2}, 1 + 1e-13, {50, 1}, 1, 0.5};
    CHECK(detail::ranking(all) == std::vector<Index>{5, 2, 4, 3, 1, 0});
}

TEST_CASE("every selection scheme fills a bit string, and the history tells how") {
    for (const ParentSelection& selection :
         std::vector<ParentSelection>{Tournament{}, RankSelection{}, Roulette{}}) {
        const auto run =
            evolve(BitString{60}, zeros_in,
                   {.breeding = {.selection = selection}, .limits = {.target_error = 0}});
        CHECK(run.best == std::vector<bool>(60, true));
        CHECK(run.stop_reason == StopReason::target_error);
        CHECK(run.evaluations == 100 * std::ssize(run.history));
        CHECK(std::ranges::is_sorted(run.history, std::greater{},
                                     [](const Generation& g) { return g.best.loss; }));
        CHECK_THAT(run.history.front().mean_loss, near(30, 0.05));
    }
}

TEST_CASE("without elites the best genome is still remembered") {
    const auto run = evolve(BitString{.length = 40, .mutations = 20}, zeros_in,
                            {.breeding = {.population = 10, .elites = 0},
                             .starts = {std::vector<bool>(40, true)},
                             .limits = {.iterations = 5}});
    CHECK(run.history.back().best.loss > 0);
    CHECK(zeros_in(run.best) == 0);
}

TEST_CASE("a knapsack is packed as well as by dynamic programming") {
    constexpr Index items = 40, capacity = 300;
    Random generator(3);
    detail::List<Index> weight(items), worth(items), table(capacity + 1, 0);
    for (Index i = 0; i < items; ++i) {
        weight[i] = 1 + generator.below(40);
        worth[i] = 1 + generator.below(40);
        for (Index room = capacity; room >= weight[i]; --room) {
            table[room] = std::max(table[room], table[room - weight[i]] + worth[i]);
        }
    }
    const auto run = evolve(BitString{items}, [&](const std::vector<bool>& packed) {
        Index load = 0, total = 0;
        for (Index i = 0; i < items; ++i) {
            load += packed.begin()[i] ? weight[i] : 0;
            total += packed.begin()[i] ? worth[i] : 0;
        }
        return Fitness(static_cast<double>(-total), static_cast<double>(load - capacity));
    });
    CHECK(run.fitness.feasible());
    CHECK(run.fitness.loss == static_cast<double>(-table[capacity]));
}

TEST_CASE("real vectors reach an optimum on a curved constraint") {
    // The can of volume 2π with the least surface has radius 1 and height 2.
    const auto can = [](const std::vector<double>& x) {
        return Fitness(x[0] * x[0] + x[0] * x[1], 2 - x[0] * x[0] * x[1]);
    };
    const auto run = evolve(RealVector{{0.1, 0.1}, {10, 10}}, can);
    CHECK(run.fitness.feasible());
    CHECK_THAT(run.fitness.loss, near(3, 1e-4));
    CHECK_THAT(run.best[0], near(1, 0.02));
}

TEST_CASE("integer vectors reach an optimum and stay within their bounds") {
    const IntegerVector box{{-50, 0, 7, 0}, {50, 1000, 7, 9}};
    const auto run = evolve(box, [&](const std::vector<Index>& x) {
        box.check(x);
        return static_cast<double>(std::abs(x[0] + 17) + std::abs(x[1] - 613) - x[2] - x[3]);
    });
    CHECK(run.best == std::vector<Index>{-17, 613, 7, 9});
}

TEST_CASE("a user's own genome evolves") {
    const auto wrong_letters = [](const std::string& word) {
        double wrong = 0;
        for (std::size_t i = 0; i < 5; ++i) wrong += word[i] != "razor"[i] ? 1 : 0;
        return wrong;
    };
    const auto run = evolve(Words{}, wrong_letters);
    CHECK(run.best == "razor");
    CHECK(run.stop_reason == StopReason::patience);
    CHECK(std::ranges::count(run.population, "razor") == 1);
}

TEST_CASE("a seed fixes an evolution on any number of threads") {
    const auto population = [](int threads, std::uint64_t seed) {
        std::vector<std::vector<double>> last;
        with_threads(threads, [&] {
            last = evolve(RealVector{{-1, -1}, {1, 1}},
                          [](const std::vector<double>& x) { return std::sin(9 * x[0]) * x[1]; },
                          {.breeding = {.population = 200},
                           .local_search = [](std::vector<double>& x,
                                              Random& generator) { x[1] *= generator.uniform(); },
                           .limits = {.iterations = 10},
                           .seed = seed})
                       .population;
        });
        return last;
    };
    CHECK(population(1, 4) == population(3, 4));
    CHECK(population(1, 4) != population(1, 5));
}

TEST_CASE("a migrant takes the place of the worst member") {
    Population island(BitString{30}, {.population = 8}, 1);
    island.advance([](auto children) {
        for (auto& child : children) child.fitness = zeros_in(child.genome);
    });
    island.admit({{.genome = std::vector<bool>(30, true), .fitness = 0}});
    CHECK(island.members().size() == 8);
    CHECK(zeros_in(island.members().front().genome) == 0);
}

TEST_CASE("a falling violation counts as progress") {
    const auto all_ones = [](const std::vector<bool>& bits) {
        return Fitness(0, static_cast<double>(std::ranges::count(bits, false)));
    };
    const auto run = evolve(BitString{150}, all_ones, {.limits = {.patience = 15}});
    CHECK(run.fitness.feasible());
    CHECK(run.stop_reason == StopReason::patience);
}

TEST_CASE("a callback stops an evolution") {
    const auto run = evolve(BitString{99}, zeros_in,
                            {.progress = [](const Progress& now) { return now.iteration < 3; }});
    CHECK(run.history.size() == 3);
    CHECK(run.stop_reason == StopReason::callback);
}

TEST_CASE("evolve refuses bad options by name") {
    const BitString bits{4};
    const auto first = [](const std::vector<double>& x) { return x[0]; };
    CHECK_REFUSED(evolve(BitString{}, zeros_in), "length", "0");
    CHECK_REFUSED(evolve(bits, zeros_in, {.breeding = {.population = 1}}), "population", "1");
    CHECK_REFUSED(evolve(bits, zeros_in, {.breeding = {.selection = Tournament{0}}}), "size");
    CHECK_REFUSED(evolve(bits, zeros_in, {.breeding = {.crossover_rate = 2}}), "crossover_rate");
    CHECK_REFUSED(evolve(bits, zeros_in, {.starts = {std::vector<bool>(3)}}), "3 genes", "4");
    CHECK_REFUSED(evolve(RealVector{{2.0}, {1.0}}, first), "gene 0", "low <= high");
    CHECK_REFUSED(evolve(RealVector{{0.0}, {1.0}}, first, {.starts = {{7.0}}}), "gene 0", "7");
    CHECK_REFUSED(evolve(bits, [](const auto&) { return detail::not_a_number; }), "NaN");
}
