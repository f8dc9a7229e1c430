#include <ockham/subset.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

/// Times a whole fit, and answers with one row of 0s and 1s for the best subset of each size
/// from 1.
template <class Selector>
void run_search(benchmark::State& state, const Selector& selector, Index rows, Index cols) {
    const auto x = bench::input<double>("x", rows, cols);
    const auto y = bench::target<double>("y", x);
    const auto model = bench::measure(state, [&] { return selector.fit(Dataset<>::borrow(x, y)); });
    state.counters["subsets"] = static_cast<double>(model.evaluations());

    Eigen::MatrixXd members = Eigen::MatrixXd::Zero(std::ssize(model.best_by_size()) - 1, x.cols());
    for (Index size = 1; size <= members.rows(); ++size) {
        for (const Index column : model.best_of_size(size).columns) members(size - 1, column) = 1;
    }
    bench::answer("members", members);
}

/// Folds that the harness can give the peers too: row i is tested in fold i mod `count`.
struct Interleaved {
    Index count;

    Folds partition(const Dataset<>& data) const {
        std::vector<Index> labels = detail::first_indices(data.rows());
        for (Index& label : labels) label %= count;
        Folds folds;
        folds.add_repeat(labels);
        return folds;
    }
};

SubsetOptions up_to(Index size) { return {.max_size = bench::setting("SIZE", size)}; }

void forward_folds(benchmark::State& state) {
    run_search(state, Selected{LeastSquares{}, Forward{}, Interleaved{10}, up_to(15)}, 5000, 50);
}

void forward_bic(benchmark::State& state) {
    run_search(state, Selected{LeastSquares{}, Forward{}, Bic{}, up_to(15)}, 5000, 50);
}

void best_subset(benchmark::State& state) {
    run_search(state, Selected{LeastSquares{}, Exhaustive{}, Bic{}}, 1000, 36);
}

void forward_knn(benchmark::State& state) {
    run_search(state, Selected{Knn{.scaling = Scaling::none}, Forward{}, Interleaved{5}, up_to(5)},
               2000, 20);
}

BENCHMARK(forward_folds)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(forward_bic)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(best_subset)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(forward_knn)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace

BENCHMARK_MAIN();
