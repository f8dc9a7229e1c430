// What each part of a comparison contributes: the test RMSE of `Compare{.best = true}`, refitted on
// all training rows, with one part left out at a time.
//
// Usage: accuracy_bench TABLE TARGET TRAINING_ROWS [PART ...]. A part is a family, or `log`.

#include <ockham/compare.hpp>
#include <ockham/io/csv.hpp>

#include <ctime>
#include <iostream>
#include <map>
#include <mutex>

namespace {

using namespace ockham;

/// Keeps each model by its rows' targets, so that the comparisons share their fits.
struct Remembering {
    struct Memory {
        std::mutex mutex;
        std::map<std::vector<double>, AnyModel<>> models;
    };
    AnyLearner<> learner;
    std::shared_ptr<Memory> memory = std::make_shared<Memory>();

    AnyModel<> fit(const Dataset<>& data) const {
        const std::vector<double> key(data.target().begin(), data.target().end());
        if (const std::scoped_lock lock(memory->mutex); memory->models.contains(key))
            return memory->models.at(key);
        const AnyModel<> model = learner.fit(data);
        const std::scoped_lock lock(memory->mutex);
        return memory->models.emplace(key, model).first->second;
    }
};

Candidate<> remembering(Candidate<> family) {
    if (family.blends) return family;
    family.learner = Remembering{family.learner};
    if (family.settled) {
        family.settled = [settled = family.settled,
                          memory =
                              std::make_shared<Remembering::Memory>()](const AnyModel<>& model) {
            return Remembering{settled(*model.get_if<AnyModel<>>()), memory};
        };
    }
    return family;
}

}  // namespace

int main(int count, char** arguments) {
    const Dataset table = read_csv(arguments[1], {.target = arguments[2]});
    std::vector<Index> training, testing;
    for (Index i = 0; i < table.rows(); ++i)
        (i < std::stol(arguments[3]) ? training : testing).push_back(i);
    const Dataset train = Screen{}.apply(table.select_rows(training)).data;
    const Dataset test = table.select_rows(testing);

    std::vector<Candidate<>> families;
    for (const Candidate<>& family : every_family()) families.push_back(remembering(family));
    const auto report = [&](const std::string& left_out, bool best) {
        const std::clock_t start = std::clock();
        std::vector<Candidate<>> rest = families;
        std::erase_if(rest, [&](const Candidate<>& family) { return family.family == left_out; });
        const TargetScale scale = left_out == "log" ? TargetScale::linear : TargetScale::automatic;
        const Comparison result = Compare{.best = best, .scale = scale}.run(rest, train);
        const AnyModel<> model = result.settled.fit(train);
        std::cout << left_out << '\t' << rmse(test.target(), model.predict(test)) << '\t'
                  << static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC << '\t'
                  << result.chosen << ' ' << families.back().settings_of(model) << '\n';
    };
    report("best", true);
    report("default", false);
    for (int k = 4; k < count; ++k) report(arguments[k], true);
}
