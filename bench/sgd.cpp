#include <ockham/linear/sgd.hpp>

#include "case.hpp"

using namespace ockham;

/// The whole public path from a matrix to a model, input checks and scaling included.
template <Real T>
void fit(benchmark::State& state) {
    const auto x = bench::input<T>("x", 100'000, 32);
    const auto y = bench::target<T>("y", x);
    const Sgd sgd{.epochs = bench::setting("EPOCHS", 5), .tolerance = 0};
    const auto line = bench::measure(state, [&] { return sgd.fit(Dataset<T>::borrow(x, y)); });
    bench::answer("predicted", line.predict(x));
}
OCKHAM_BENCHMARK(fit);

/// The limit: reading the features once an epoch, in order, on one thread.
template <Real T>
void read_only(benchmark::State& state) {
    const auto x = bench::input<T>("x", 100'000, 32);
    const Index epochs = bench::setting("EPOCHS", 5);
    bench::measure(state, [&] {
        Index finite = 0;
        for (Index epoch = 0; epoch < epochs; ++epoch) {
            benchmark::ClobberMemory();
            finite += detail::all_finite(x.data(), x.size()) ? 1 : 0;
        }
        return finite;
    });
}
OCKHAM_BENCHMARK(read_only);

BENCHMARK_MAIN();
