#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/ridge.hpp>
#include <ockham/validate.hpp>

#include "case.hpp"

using namespace ockham;

namespace {

/// Times `work` on the whole public path from a matrix, input checks and summaries included.
template <Real T, class Work>
auto from_matrix(benchmark::State& state, const Work& work) {
    const auto x = bench::input<T>("x", 100'000, 32);
    const auto y = bench::target<T>("y", x);
    return bench::measure(state, [&] { return work(Dataset<T>::borrow(x, y)); });
}

template <Real T, class R>
void resample(benchmark::State& state, const R& resampler) {
    const auto cv = from_matrix<T>(state, [&](const Dataset<T>& data) {
        return cross_validate(LeastSquares{}, data, resampler);
    });
    bench::answer("predicted", cv.predictions());
}

}  // namespace

template <Real T>
void fit(benchmark::State& state) {
    const auto line =
        from_matrix<T>(state, [](const Dataset<T>& data) { return LeastSquares{}.fit(data); });
    bench::answer("slopes", line.coefficients());
}
OCKHAM_BENCHMARK(fit);

/// A thousand fits to one small dataset, since a single one is over too soon for the clock.
template <Real T>
void thousand_fits(benchmark::State& state) {
    const auto x = bench::input<T>("x", 50, 3);
    const Dataset<T> data(x, bench::target<T>("y", x));
    const auto line = bench::measure(state, [&] {
        for (int i = 1; i < 1000; ++i)
            benchmark::DoNotOptimize(LeastSquares{}.fit(data).intercept());
        return LeastSquares{}.fit(data);
    });
    bench::answer("slopes", line.coefficients());
}
OCKHAM_BENCHMARK(thousand_fits);

template <Real T>
void leave_one_out(benchmark::State& state) {
    resample<T>(state, LeaveOneOut{});
}
OCKHAM_BENCHMARK(leave_one_out);

template <Real T>
void ten_fold(benchmark::State& state) {
    resample<T>(state, KFold{.folds = 10});
}
OCKHAM_BENCHMARK(ten_fold);

template <Real T>
void ten_fold_ridge_path(benchmark::State& state) {
    from_matrix<T>(state, [](const Dataset<T>& data) {
        const auto path = grid(Ridge{}, &Ridge::penalty, Ridge::penalties(data, 10));
        return cross_validate_all(path, data, KFold{.folds = 10});
    });
}
OCKHAM_BENCHMARK(ten_fold_ridge_path);

BENCHMARK_MAIN();
