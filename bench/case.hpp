#pragma once

// Inputs and answers of a benchmark. The peer harness names a folder in OCKHAM_CASE, with a file
// for each matrix; without it, a program makes its own inputs.

#include <ockham/core/dataset.hpp>
#include <ockham/core/random.hpp>

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <string>

namespace ockham::bench {

/// The path of the case's file for `name`; empty without a case.
inline std::string path_of(const std::string& name) {
    const char* folder = std::getenv("OCKHAM_CASE");
    return folder != nullptr ? std::string(folder) + "/" + name : "";
}

/// The number in the environment variable OCKHAM_`name`, or `otherwise`.
inline Index setting(const std::string& name, Index otherwise) {
    const char* text = std::getenv(("OCKHAM_" + name).c_str());
    return text != nullptr ? std::stol(text) : otherwise;
}

/// The case's matrix `name`, or without a case standard normal values of the given shape.
/// A file holds its rows, columns and bytes a value as 64-bit integers, then the values by row.
template <Real T>
RowMatrix<T> input(const std::string& name, Index rows, Index cols) {
    if (path_of(name).empty()) {
        Random generator(std::hash<std::string>{}(name));
        return RowMatrix<T>::NullaryExpr(rows, cols,
                                         [&] { return static_cast<T>(generator.normal()); });
    }
    std::ifstream file(path_of(name), std::ios::binary);
    std::int64_t header[3] = {};
    file.read(reinterpret_cast<char*>(header), sizeof header);
    detail::require(header[2] == sizeof(T), path_of(name), " is absent or of another type");
    RowMatrix<T> matrix =
        detail::allocate_rows<T>(header[0], header[1]);  // on huge pages, as NumPy's are
    file.read(reinterpret_cast<char*>(matrix.data()), matrix.size() * header[2]);
    return matrix;
}

/// The case's target `name`, or without a case the sum of the first and last feature plus noise.
template <Real T>
Eigen::VectorX<T> target(const std::string& name, const RowMatrix<T>& x) {
    const Eigen::VectorX<T> y = input<T>(name, x.rows(), 1);
    return path_of(name).empty() ? Eigen::VectorX<T>(y + x.col(0) + x.col(x.cols() - 1)) : y;
}

/// Hands a result to the harness, which checks it against the peers'.
template <class Values>
void answer(const std::string& name, const Eigen::DenseBase<Values>& values) {
    if (path_of(name).empty()) return;
    const RowMatrix<double> matrix = detail::to_rows<double>(values);
    const std::int64_t header[3] = {matrix.rows(), matrix.cols(), sizeof(double)};
    std::ofstream file(path_of(name), std::ios::binary);
    file.write(reinterpret_cast<const char*>(header), sizeof header);
    file.write(reinterpret_cast<const char*>(matrix.data()), matrix.size() * header[2]);
}

/// Times `call` for as long as the library asks, and reports its best time as the counter `best`,
/// which is how the harness times peers too. Returns the last result.
template <std::invocable Call>
std::invoke_result_t<Call> measure(benchmark::State& state, const Call& call) {
    using Clock = std::chrono::steady_clock;
    std::optional<std::invoke_result_t<Call>> result;
    double best = detail::infinity;
    const auto run = [&] {
        result.reset();
        const Clock::time_point start = Clock::now();
        result.emplace(call());
        benchmark::DoNotOptimize(result);
        best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
    };
    for ([[maybe_unused]] auto iteration : state) run();
    // As for the peers: a first call also pays for starting threads and for fresh memory.
    if (state.iterations() == 1 && best < 0.5) run();
    state.counters["best"] = best;
    return *std::move(result);
}

}  // namespace ockham::bench

/// Registers the function template `name` as name<float> and name<double>.
#define OCKHAM_BENCHMARK(name)                                                     \
    BENCHMARK_TEMPLATE(name, float)->UseRealTime()->Unit(benchmark::kMillisecond); \
    BENCHMARK_TEMPLATE(name, double)->UseRealTime()->Unit(benchmark::kMillisecond)
