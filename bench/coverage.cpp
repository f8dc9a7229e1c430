// How often the interval of the test RMSE holds. This counts, and times nothing of interest.

#include "case.hpp"

#include <ockham/compare/compare.hpp>
#include <ockham/linear/mean.hpp>

namespace {

using namespace ockham;

/// Compares the mean alone on each row of "targets", and answers with that mean and the interval.
void rmse_intervals(benchmark::State& state) {
    const auto targets = bench::input<double>("targets", 100, 1000);
    const Index rows = targets.cols(), group_size = bench::setting("GROUP_SIZE", 1);
    detail::List<Index> groups(rows);
    for (Index i = 0; i < rows; ++i) groups[i] = i / group_size;
    RowMatrix<double> found(targets.rows(), 3);
    for ([[maybe_unused]] auto iteration : state) {
        parallel_for(targets.rows(), [&](Index trial) {
            Dataset<> data(RowMatrix<double>(rows, 0), targets.row(trial).transpose());
            if (group_size > 1) data = data.with_groups(groups);
            if (bench::setting("TIMED", 0) != 0) data = data.with_time_order();
            const Compare procedure{.seed = static_cast<std::uint64_t>(trial)};
            const TestScores test = procedure.run<double>({{"mean", Mean{}}}, data).test;
            found.row(trial) << test.predicted[0], test.rmse_low, test.rmse_high;
        });
    }
    bench::answer("found", found);
}
BENCHMARK(rmse_intervals)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
