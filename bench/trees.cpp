#include <ockham/trees.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

Tree tree() { return {.min_leaf = 1, .pruning = Pruning::none}; }
Forest forest() { return {.trees = bench::setting("TREES", 20)}; }
Boosting boosting() { return {.rounds = bench::setting("TREES", 100), .min_leaf = 20}; }

/// Times fitting and then predicting, so that a model that is slow to fit is fitted only once.
template <auto MakeLearner>
void fit_and_predict(benchmark::State& state) {
    const auto x = bench::input<double>("x", 50'000, 10);
    const auto y = bench::target<double>("y", x);
    const auto queries = bench::input<double>("queries", 20'000, 10);
    const auto model =
        bench::measure(state, [&] { return MakeLearner().fit(Dataset<>::borrow(x, y)); });

    using Clock = std::chrono::steady_clock;
    Eigen::VectorXd predicted;
    double best = detail::infinity;
    for (double spent = 0; spent < 0.1;) {
        const Clock::time_point start = Clock::now();
        predicted = model.predict(queries);
        const double took = std::chrono::duration<double>(Clock::now() - start).count();
        best = std::min(best, took);
        spent += took;
    }
    state.counters["predict"] = best;
    bench::answer("predict_seconds", Eigen::VectorXd::Constant(1, best));
    bench::answer("predicted", predicted);
}
BENCHMARK(fit_and_predict<tree>)->Name("tree")->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(fit_and_predict<forest>)->Name("forest")->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(fit_and_predict<boosting>)
    ->Name("boosting")
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
