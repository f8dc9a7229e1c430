#include <ockham/smooth/gaussian_process.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

void fit(benchmark::State& state) {
    const auto x = bench::input<double>("x", 500, 5);
    const auto y = bench::target<double>("y", x);
    const auto model =
        bench::measure(state, [&] { return GaussianProcess{}.fit(Dataset<>::borrow(x, y)); });
    bench::answer("predicted", model.predict(bench::input<double>("queries", 100, 5)));
    bench::answer("log_likelihood",
                  Eigen::VectorXd::Constant(1, model.hyperparameters().log_likelihood));
}
BENCHMARK(fit)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
