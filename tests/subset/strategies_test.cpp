#include "tables.hpp"

#include <mutex>
#include <set>

using namespace ockham;
using namespace ockham::testing;

namespace {

SelectedModel<double> minimize(const std::function<double(const Subset&)>& loss, Index columns,
                               const AnyStrategy& strategy, const SubsetOptions& options = {}) {
    return select(Mean{}, strategy, LossOfSubset{loss}, linear_table(8, columns, 1), options);
}

/// Columns 1, 3 and 4 lower the loss by their number, and each other column raises it by a half.
double additive(const Subset& subset) {
    double loss = 10;
    for (const Index j : subset) loss += j == 1 || j == 3 || j == 4 ? -static_cast<double>(j) : 0.5;
    return loss;
}

/// Column 0 is the best alone, but useless beside 1 and 2, which work only together.
double nested_trap(const Subset& subset) {
    const bool pair = detail::holds(subset, 1) && detail::holds(subset, 2);
    const double one = detail::holds(subset, 1) ? 1 : 0;
    return (pair ? 0 : (detail::holds(subset, 0) ? 5 : 10) - one) +
           0.1 * static_cast<double>(subset.size());
}

}  // namespace

TEST_CASE("every strategy finds an additive optimum and scores no subset twice") {
    for (const AnyStrategy& strategy : all_strategies()) {
        std::mutex recording;
        std::vector<Subset> scored;
        const auto recorded = [&](const Subset& subset) {
            const std::scoped_lock lock(recording);
            scored.push_back(subset);
            return additive(subset);
        };
        const auto model = minimize(recorded, 7, strategy);
        CHECK(model.columns() == Subset{1, 3, 4});
        CHECK(model.best_of_size(3).score == 2);
        CHECK(model.evaluations() == std::ssize(scored));
        CHECK(std::set(scored.begin(), scored.end()).size() == scored.size());
    }
}

TEST_CASE("every strategy obeys forced columns, sizes, costs and the budget") {
    for (const AnyStrategy& strategy : all_strategies()) {
        const auto chosen = [&](const SubsetOptions& options) {
            return minimize(additive, 6, strategy, options).columns();
        };
        CHECK(chosen({.forced = {"x0"}, .max_size = 3}) == Subset{0, 3, 4});
        CHECK(chosen({.min_size = 4}) == Subset{0, 1, 3, 4});
        CHECK(chosen({.costs = {{"x3", 3.5}, {4, 3.5}}}) == Subset{1, 4});
        CHECK(chosen({.costs = {{1, 2}, {3, 1}, {4, 1}}, .cost_weight = 0, .budget = 2}) ==
              Subset{3, 4});
        CHECK(chosen({.max_size = 0}).empty());
    }
}

TEST_CASE("the path records each step, and ties go to the lowest column") {
    CHECK(subsets_of(minimize(additive, 5, Forward{}).path()) ==
          std::vector<Subset>{{}, {4}, {3, 4}, {1, 3, 4}, {0, 1, 3, 4}, {0, 1, 2, 3, 4}});
    CHECK(subsets_of(minimize(additive, 5, Backward{.until = Until::no_improvement}).path()) ==
          std::vector<Subset>{{0, 1, 2, 3, 4}, {0, 1, 3, 4}, {1, 3, 4}});
    const HillClimb swaps{.start = Start::given({0, "x2"}), .moves = {.swap = true}};
    CHECK(subsets_of(minimize(additive, 5, swaps).path()) ==
          std::vector<Subset>{{0, 2}, {0, 4}, {3, 4}});
    CHECK(minimize(additive, 5, Forward{}).evaluations() == 1 + 5 + 4 + 3 + 2 + 1);
    CHECK(minimize(additive, 8, Exhaustive{}).evaluations() == 256);
}

TEST_CASE("wider searches escape the trap that holds forward selection") {
    CHECK(minimize(nested_trap, 5, Forward{}).columns() == Subset{0, 1, 2});
    for (const AnyStrategy& strategy : std::vector<AnyStrategy>{
             Floating{}, Beam{.width = 2}, HillClimb{}, HillClimb{.until = Until::no_move_left},
             Annealing{}, Genetic{.polish = false}}) {
        CHECK(minimize(nested_trap, 5, strategy).columns() == Subset{1, 2});
    }
}

TEST_CASE("polishing finishes what a short genetic run began") {
    const SubsetOptions brief{.limits = {.iterations = 1}};
    const Breeding few{.population = 2};
    CHECK(minimize(additive, 20, Genetic{.breeding = few, .polish = false}, brief).columns() !=
          Subset{1, 3, 4});
    CHECK(minimize(additive, 20, Genetic{.breeding = few}, brief).columns() == Subset{1, 3, 4});
}

TEST_CASE("limits and the callback stop a search with the best so far") {
    const auto stopped = [](const SubsetOptions& options) {
        const auto model = minimize(additive, 9, Forward{}, options);
        return std::pair(model.stop_reason(), model.columns().size());
    };
    using Outcome = std::pair<StopReason, std::size_t>;
    CHECK(stopped({}) == Outcome(StopReason::converged, 3));
    CHECK(stopped({.limits = {.iterations = 1}}) == Outcome(StopReason::iterations, 1));
    CHECK(stopped({.limits = {.seconds = 1e-9}}) == Outcome(StopReason::seconds, 1));
    CHECK(stopped({.limits = {.target_error = 3}}) == Outcome(StopReason::target_error, 2));
    CHECK(stopped({.limits = {.patience = 2}}) == Outcome(StopReason::patience, 3));
    CHECK(stopped({.progress = [](const Progress& now) { return now.error > 5; }}) ==
          Outcome(StopReason::callback, 2));

    const auto good_enough =
        select(LeastSquares{}, Forward{}, ScoredBy{HoldOut{}, r2}, linear_table(200, 9, 1, 0.1),
               {.limits = {.target_error = 0.85}});
    CHECK(good_enough.stop_reason() == StopReason::target_error);
    CHECK(good_enough.path().back().score >= 0.85);
    CHECK(good_enough.path().end()[-2].score < 0.85);
    CHECK(select(LeastSquares{}, Exhaustive{}, Bic{}, correlated_table(99, 60, 1),
                 {.limits = {.iterations = 3}})
              .stop_reason() == StopReason::iterations);
}

TEST_CASE("a subset whose score is NaN is never chosen") {
    const auto partly = [](const Subset& subset) {
        return subset.empty() || detail::holds(subset, 4) ? detail::not_a_number : additive(subset);
    };
    for (const AnyStrategy& strategy : all_strategies()) {
        CHECK(minimize(partly, 6, strategy).columns() == Subset{1, 3});
        CHECK_REFUSED(minimize([](const Subset&) { return detail::not_a_number; }, 3, strategy),
                      "NaN");
    }
}

TEST_CASE("a genetic search keeps within a small cap on many columns") {
    const Dataset<> plain = linear_table(100, 60, 1);
    const Dataset<> data = plain.with_target(plain.features().col(0));
    const auto model = select(LeastSquares{}, Genetic{}, Bic{}, data, {.max_size = 2});
    CHECK(model.columns() == Subset{0});
    CHECK(model.best_by_size().back().columns.size() == 2);
}

TEST_CASE("a seed fixes a search on any number of threads") {
    const Dataset<> data = correlated_table(400, 24, 2);
    for (const AnyStrategy& strategy : all_strategies()) {
        std::vector<double> scores[2];
        for (const int run : {0, 1}) {
            with_threads(1 + 2 * run, [&] {
                const auto model =
                    select(LeastSquares{}, strategy, KFold{}, data, {.limits = {.iterations = 30}});
                for (const ScoredSubset& best : model.best_by_size())
                    scores[run].push_back(best.score);
            });
        }
        CHECK(scores[0] == scores[1]);
    }
}

TEST_CASE("a hopeless exhaustive search is refused with its count") {
    CHECK_REFUSED(minimize(additive, 40, Exhaustive{}), "1099511627776 subsets", "max_size");
    CHECK(minimize(additive, 40, Exhaustive{}, {.max_size = 2}).evaluations() == 1 + 40 + 780);
    CHECK_REFUSED(select(LeastSquares{}, Exhaustive{}, Bic{}, linear_table(200, 100, 1)),
                  "e+30 subsets");
    CHECK_REFUSED(
        select(LeastSquares{}, Exhaustive{.max_subsets = 5}, Bic{}, linear_table(99, 40, 1)),
        "max_subsets = 5");
}

TEST_CASE("searches refuse bad options by name") {
    const auto with = [](const SubsetOptions& options) {
        return minimize(additive, 4, Forward{}, options);
    };
    CHECK_REFUSED(with({.forced = {"mass"}}), "mass");
    CHECK_REFUSED(with({.forced = {4}}), "column 4", "4 columns");
    CHECK_REFUSED(with({.min_size = 5}), "min_size", "5");
    CHECK_REFUSED(with({.forced = {0, 1}, .max_size = 1}), "max_size is 1", "2 columns are forced");
    CHECK_REFUSED(with({.costs = {{2, -1}}}), "x2", "-1");
    CHECK_REFUSED(with({.forced = {2}, .costs = {{2, 9}}, .budget = 3}), "budget is 3", "9");
    CHECK_REFUSED(with({.min_size = 3, .limits = {.iterations = 1}}), "iteration limit",
                  "min_size");
    CHECK_REFUSED(with({}).best_of_size(9), "size 9");
    CHECK_REFUSED(minimize(additive, 4, Beam{.width = 0}), "width");
    CHECK_REFUSED(minimize(additive, 4, HillClimb{.moves = {}}), "moves");
    CHECK_REFUSED(minimize(additive, 4, Annealing{.last_temperature = 0}), "last_temperature");
}
