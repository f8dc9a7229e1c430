// Fitting, predicting and cross-validating the subject.

#include "../interfaces.hpp"

#include <malloc.h>

using namespace ockham;
using bench::Trial;

namespace {

/// A figure from Linux's account of this process, in bytes.
double status(const std::string& key) {
    std::ifstream file("/proc/self/status");
    std::string word;
    while (file >> word && word != key) continue;
    double kilobytes = 0;
    file >> kilobytes;
    return 1024 * kilobytes;
}

/// As `bench::measure`, and reports the most that resident memory rose as the counter `bytes`.
template <std::invocable Call>
std::invoke_result_t<Call> measure_with_memory(benchmark::State& state, const Call& call) {
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
    const double before = status("VmRSS:");
    auto result = bench::measure(state, call);
    // A quick door is entered several times, and only the first time is no model in memory.
    static const double first_rise = status("VmHWM:") - before;
    state.counters["bytes"] = first_rise;
    return result;
}

void fit(benchmark::State& state) {
    Trial& trial = Trial::current();
    measure_with_memory(state, [&] {
        trial.fit();
        return true;
    });
    bench::answer_head("fit", trial.fitted().batch(trial.first_queries()));
}
BENCHMARK(fit)->UseRealTime();

void predict(benchmark::State& state) {
    Trial& trial = Trial::current();
    const bench::Subject& subject = trial.fitted();
    bench::answer_head("predict",
                       measure_with_memory(state, [&] { return subject.batch(trial.queries()); }));
}
BENCHMARK(predict)->UseRealTime();

/// A hundred rows, since one is over too soon for the clock.
void one(benchmark::State& state) {
    Trial& trial = Trial::current();
    const bench::Subject& subject = trial.fitted();
    bench::answer("one",
                  bench::measure(state, [&] { return subject.singly(trial.queries(), 100); }));
}
BENCHMARK(one)->UseRealTime();

/// Also gives each row's fold, so that the peers can use the same ones.
void cv(benchmark::State& state) {
    const Trial& trial = Trial::current();
    const auto result =
        measure_with_memory(state, [&] { return trial.subject().validate(trial.dataset()); });
    const Dataset<bench::Scalar> data = trial.dataset();
    bench::Values by_row(data.rows());
    for (Index slot = 0; const Index row : result.rows())
        by_row[row] = result.predictions()[slot++];
    bench::answer_head("cv", by_row);

    const Folds folds = KFold{}.partition(data);
    for (Index fold = 0; fold < folds.size(); ++fold) {
        for (const Index row : folds.test(fold)) by_row[row] = static_cast<bench::Scalar>(fold);
    }
    bench::answer("folds", by_row);
}
BENCHMARK(cv)->UseRealTime();

}  // namespace
