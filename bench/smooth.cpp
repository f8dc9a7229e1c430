#include <ockham/linear/pls.hpp>
#include <ockham/smooth/additive.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

Additive additive() { return {.pairs = bench::setting("PAIRS", 0)}; }

Pls pls() { return {.max_components = bench::setting("COMPONENTS", 10)}; }

template <auto MakeLearner>
void fit(benchmark::State& state) {
    const auto x = bench::input<double>("x", 4000, 10);
    const auto y = bench::target<double>("y", x);
    const auto model =
        bench::measure(state, [&] { return MakeLearner().fit(Dataset<>::borrow(x, y)); });
    bench::answer("predicted", model.predict(bench::input<double>("queries", 1000, 10)));
    if constexpr (requires { model.components(); }) {
        const Index tried = model.validation_errors().size() - 1;
        bench::answer("components", Eigen::Vector2<Index>(model.components(), tried));
    }
}
BENCHMARK(fit<additive>)->Name("additive")->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(fit<pls>)->Name("pls")->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
