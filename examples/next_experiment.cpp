// From a simulator to a controller: compare models of its runs, ask the best for the optimum, spend
// a few more runs where they teach most, and write the surrogate as C, with its gradient.

#include <ockham/compare.hpp>
#include <ockham/decide.hpp>
#include <ockham/io.hpp>
#include <ockham/smooth.hpp>

#include <iostream>

using namespace ockham;

namespace {

/// The percentage of B in a batch reactor where A turns into B, and B into waste. It stands for a
/// simulator that takes an hour.
double reactor_yield(double celsius, double minutes) {
    const double heat = 1 / 350.0 - 1 / (celsius + 273.15);
    const double making = 0.08 * std::exp(4000 * heat), spoiling = 0.01 * std::exp(8000 * heat);
    return 100 * making / (making - spoiling) *
           (std::exp(-spoiling * minutes) - std::exp(-making * minutes));
}

Dataset<> run_reactor(const RowMatrix<double>& settings) {
    Eigen::VectorXd yields(settings.rows());
    for (Index i = 0; i < yields.size(); ++i)
        yields[i] = reactor_yield(settings(i, 0), settings(i, 1));
    return {settings, yields, {{"celsius"}, {"minutes"}}};
}

void print_best(const SavedModel<>& surrogate, const InputSearch& search) {
    const BestInputs best = best_inputs(surrogate, search);
    const double celsius = best.inputs.features()(0, 0), minutes = best.inputs.features()(0, 1);
    std::cout << "  Best: " << celsius << " C for " << minutes << " minutes. Predicted "
              << best.prediction << "%, simulated " << reactor_yield(celsius, minutes) << "%\n";
}

}  // namespace

int main() {
    Random generator(1);
    RowMatrix<double> settings(30, 2);
    for (Index i = 0; i < settings.rows(); ++i) {
        settings(i, 0) = generator.uniform(40, 120);
        settings(i, 1) = std::round(generator.uniform(5, 60));
    }
    Dataset<> runs = run_reactor(settings);

    std::vector<Candidate<>> families = every_family();
    std::erase_if(families, [](const Candidate<>& one) {
        return one.family != "linear" && one.family != "polynomial" && one.family != "gp";
    });
    const Comparison<double> comparison = Compare{.best = true}.run(families, runs);
    std::cout << "Of " << runs.rows() << " runs, the best model is: " << comparison.chosen << '\n';

    const InputSearch search{.goal = Goal::maximize,
                             .bounds = {{"celsius", {40, 120}}, {"minutes", {5, 60}}}};
    print_best({.model = comparison.settled.fit(runs), .region = TrainingRegion(runs)}, search);

    const auto surrogate = [&] {
        return SavedModel<>{.model = GaussianProcess{}.fit(runs), .region = TrainingRegion(runs)};
    };
    for (int round = 0; round < 2; ++round) {
        const Dataset<> next = suggest_runs(surrogate(), 3, search);
        settings.conservativeResize(runs.rows() + next.rows(), 2);
        settings.bottomRows(next.rows()) = next.features();
        runs = run_reactor(settings);
    }
    const SavedModel<> last = surrogate();
    std::cout << "After " << runs.rows() << " runs:\n";
    print_best(last, search);

    // The text defines reactor_predict and reactor_gradient, and needs only <math.h>.
    const CSource source = export_c(last.model, {.name = "reactor"});
    std::cout << "In C its tables take " << source.table_bytes << " bytes\n";
}
