#include <ockham/neighbors.hpp>
#include <ockham/validate.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

IndexOptions index_options() {
    return {.method = static_cast<SearchMethod>(bench::setting("METHOD", 0))};
}

template <Real T>
void build(benchmark::State& state) {
    const auto points = bench::input<T>("points", 100'000, 3);
    const IndexOptions options = index_options();
    bench::measure(state, [&] { return NeighborIndex(points, options); });
}
OCKHAM_BENCHMARK(build);

template <Real T>
void batch(benchmark::State& state) {
    const NeighborIndex index(bench::input<T>("points", 100'000, 3), index_options());
    const auto queries = bench::input<T>("queries", 10'000, 3);
    const Index k = bench::setting("K", 10);
    bench::answer("rows", bench::measure(state, [&] { return index.search(queries, k); }).rows);
}
OCKHAM_BENCHMARK(batch);

template <Real T>
void singly(benchmark::State& state) {
    const NeighborIndex index(bench::input<T>("points", 100'000, 3), index_options());
    const auto queries = bench::input<T>("queries", 10'000, 3);
    detail::List<Neighbor> nearest(bench::setting("K", 10));  // the caller's, as nanoflann's is
    bench::measure(state, [&] {
        Index sum = 0;
        for (Index i = 0; i < queries.rows(); ++i) {
            index.search_one(queries.row(i), nearest);
            sum += nearest.back().row;
        }
        return sum;
    });
}
OCKHAM_BENCHMARK(singly);

/// Chooses k from 1 to 30 by ten folds, and fits the winner.
template <Real T>
void tune(benchmark::State& state) {
    const auto x = bench::input<T>("x", 10'000, 10);
    const auto y = bench::target<T>("y", x);
    const Tuned tuned{grid([](Index k) { return Knn{.k = k}; }, std::views::iota(1, 31)),
                      KFold{.folds = 10}};
    const auto model = bench::measure(state, [&] { return tuned.fit(Dataset<T>::borrow(x, y)); });
    Eigen::VectorXd scores(30);
    std::ranges::transform(model.scores(), scores.begin(), &Score::value);
    bench::answer("scores", scores);

    const Folds folds = tuned.criterion.partition(Dataset<T>::borrow(x, y));
    Eigen::VectorXd labels(x.rows());
    for (Index fold = 0; fold < folds.size(); ++fold) {
        for (const Index row : folds.test(fold)) labels[row] = static_cast<double>(fold);
    }
    bench::answer("folds", labels);
}
OCKHAM_BENCHMARK(tune);

}  // namespace

BENCHMARK_MAIN();
