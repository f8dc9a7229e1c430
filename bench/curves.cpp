#include <ockham/symbolic/curve_fit.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

/// One fit, with the defaults, of the formula in the file "formula". The columns are called x, or
/// x1, x2, ... The answer is the fitted values.
void fit(benchmark::State& state) {
    const auto x = bench::input<double>("x", 200, 1);
    std::vector<std::string> names;
    for (Index j = 1; j <= x.cols(); ++j)
        names.push_back(x.cols() == 1 ? "x" : std::string("x").append(std::to_string(j)));
    const Dataset<> data = Dataset{x, bench::target<double>("y", x)}.with_names(names);
    CurveFit learner{.formula = "a*tanh(b*x) + c",
                     .seed = static_cast<std::uint64_t>(bench::setting("SEED", 0))};
    if (std::ifstream file(bench::path_of("formula")); file) std::getline(file, learner.formula);

    const auto model = bench::measure(state, [&] { return learner.fit(data); });
    bench::answer("fitted", model.predict(data));
}
BENCHMARK(fit)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
