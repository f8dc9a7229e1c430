// The main job, as another project does it: read a table, compare models, and predict.

#include <ockham/ockham.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const auto cars = read_csv("auto_mpg.csv", {.target = "mpg"})
                          .select_columns({"weight", "year"})
                          .drop_missing();
    const std::vector<Candidate<>> candidates = {{"mean", Mean{}}, {"linear", LeastSquares{}}};
    const Comparison result = Compare{}.run(candidates, cars);
    const AnyModel<> model = result.learner.fit(cars);
    std::cout << result.chosen << " errs by " << result.test.rmse << " mpg\n";
    // A least-squares line passes through the means.
    const double miss = model.predict_one(cars.features().colwise().mean()) - cars.target().mean();
    return result.chosen == "linear" && std::abs(miss) < 1e-9 ? 0 : 1;
}
