// Reading a CSV file whole, reading it in chunks, and fitting it as it streams.

#include <ockham/io/csv.hpp>
#include <ockham/stream/factor.hpp>

#include "case.hpp"

namespace {

using namespace ockham;

/// The case's table.csv, or without a case a table of 20 features in memory.
CsvReader<> open_table() {
    const CsvOptions options{.target = "y"};
    if (const std::string path = bench::path_of("table.csv"); !path.empty()) {
        return CsvReader<>(path, options);
    }
    static std::stringstream text = [] {
        std::stringstream made;
        for (int j = 0; j < 20; ++j) made << 'x' << j << ',';
        made << "y\n"
             << bench::input<double>("table", 100'000, 21).format({6, Eigen::DontAlignCols, ","});
        return made;
    }();
    text.seekg(0);
    return CsvReader<>(ByteSource::stream(text), options);
}

/// The most memory that this program has held. `getrusage` would count its parent's too.
double peak_bytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kib = 0; word == "VmHWM:" && status >> kib) return 1024 * kib;
    }
    return detail::not_a_number;
}

void read_whole(benchmark::State& state) {
    const Dataset<> data = bench::measure(state, [] { return open_table().read_all(); });
    const auto matrix = static_cast<double>(8 * data.rows() * (data.cols() + 1));
    bench::answer("memory", Eigen::Vector2d(peak_bytes(), matrix));
    bench::answer("sums", data.features().colwise().sum().transpose());
}

void read_chunks(benchmark::State& state) {
    bench::measure(state, [] {
        CsvReader<> reader = open_table();
        Index rows = 0;
        while (const auto chunk = reader.next()) rows += chunk->rows();
        return rows;
    });
}

void fit_streamed(benchmark::State& state) {
    const auto model = bench::measure(state, [] {
        CsvReader<> reader = open_table();
        LinearFactor<> factor;
        while (const auto chunk = reader.next()) factor.add(*chunk);
        return factor.fit(LeastSquares{});
    });
    bench::answer("slopes", model.coefficients());
}

}  // namespace

BENCHMARK(read_whole)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(read_chunks)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(fit_streamed)->UseRealTime()->Unit(benchmark::kMillisecond);
