// Saving and loading the subject. This needs every family's model, so it is slow to compile, and
// is linked only into the programs that time it.

#include <ockham/io/json.hpp>

#include "../interfaces.hpp"

using namespace ockham;
using bench::Trial;

namespace {

std::string model_path() {
    const std::string path = bench::path_of("model.json");
    return path.empty() ? "model.json" : path;
}

void save(benchmark::State& state) {
    Trial& trial = Trial::current();
    static const SavedModel<bench::Scalar> saved{trial.fitted().savable(trial.dataset())};
    const std::string path = model_path();
    bench::measure(state, [&] {
        save_model(path, saved);
        return true;
    });
}
BENCHMARK(save)->UseRealTime();

/// Reads what `save` wrote.
void load(benchmark::State& state) {
    const std::string path = model_path();
    const auto loaded = bench::measure(state, [&] { return load_model<bench::Scalar>(path); });
    bench::answer("load", loaded.model.predict(Trial::current().first_queries()));
}
BENCHMARK(load)->UseRealTime();

}  // namespace
