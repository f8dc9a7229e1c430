// Saves a model with its held-out errors, loads it, predicts with intervals, and exports it as C.

#include <ockham/io.hpp>
#include <ockham/io/json.hpp>
#include <ockham/trees.hpp>
#include <ockham/validate.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const auto cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg"});
    const Boosting learner{.rounds = 50};
    const auto held_out = cross_validate(learner, cars);

    // `save_model` and `load_model` do the same with a file.
    const std::string text = model_to_json(
        SavedModel<>{.model = learner.fit(cars),
                     .target = "mpg",
                     .held_out = Conformal(held_out.truth() - held_out.predictions())});
    const SavedModel<> saved = model_from_json(text);

    const Forecast forecast = Forecaster(saved.model, saved.held_out).predict(cars, 0.9);
    std::cout << "The first car: " << forecast.estimate[0] << " mpg, or " << forecast.lower[0]
              << " to " << forecast.upper[0] << " at 90%\n";

    const CSource source = export_c(saved.model, {.name = "mpg", .use_float = true});
    std::cout << "In C its tables take " << source.table_bytes << " bytes, and it differs by "
              << source.largest_difference << '\n';
}
