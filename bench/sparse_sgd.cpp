#include <ockham/sparse.hpp>

#include "case.hpp"

using namespace ockham;

/// The case's compressed rows or, without a case, 100,000 rows of 20 values.
template <Real T>
Eigen::SparseMatrix<T, Eigen::RowMajor> sparse_input() {
    const Index cols = bench::setting("COLS", 10'000);
    const RowMatrix<T> values = bench::input<T>("values", 2'000'000, 1);
    Eigen::VectorXi starts = Eigen::VectorXi::LinSpaced(100'001, 0, 2'000'000);
    Eigen::VectorXi columns(values.size());
    if (bench::path_of("starts").empty()) {
        Random generator(1);
        for (Index k = 0; k < columns.size(); ++k)
            columns[k] = static_cast<int>(k % 20 * (cols / 20) + generator.below(cols / 20));
    } else {
        starts = bench::input<double>("starts", 0, 0).cast<int>();
        columns = bench::input<double>("columns", 0, 0).cast<int>();
    }
    return typename SparseDataset<T>::Features(starts.size() - 1, cols, values.size(),
                                               starts.data(), columns.data(), values.data());
}

/// The whole public path from a matrix to a model, its copy, checks and scaling included. The rows
/// beyond the target are then predicted.
template <Real T>
void fit(benchmark::State& state) {
    const auto whole = sparse_input<T>();
    const Eigen::VectorX<T> y = bench::input<T>("y", 80'000, 1);
    const Eigen::SparseMatrix<T, Eigen::RowMajor> x = whole.topRows(y.size());
    const Sgd sgd{.epochs = bench::setting("EPOCHS", 5), .tolerance = 0, .seed = 1};
    const auto line = bench::measure(state, [&] { return sgd.fit(SparseDataset{x, y}); });
    bench::answer("predicted", line.predict(whole.bottomRows(whole.rows() - y.size())));
}
OCKHAM_BENCHMARK(fit);

BENCHMARK_MAIN();
