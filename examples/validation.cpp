// Tunes k-NN, estimates its error by nested cross-validation, and confirms that on a test part.

#include <ockham/io/csv.hpp>
#include <ockham/neighbors.hpp>
#include <ockham/prepare.hpp>
#include <ockham/validate.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const Dataset cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg"});
    const auto [train, test] = split(cars, HoldOut{.fraction = 0.3, .seed = 1});

    // Each fold fills its own gaps and chooses its own k.
    const Pipeline learner{Impute{}, Tuned{grid(Knn{}, &Knn::k, {1, 3, 5, 9, 15}), KFold{}}};
    const auto cv = cross_validate(learner, train, KFold{.folds = 10, .seed = 1});
    std::cout << "Cross-validated RMSE: " << cv.score(rmse) << " ± " << cv.standard_error(rmse)
              << '\n';

    const auto model = learner.fit(train);
    std::cout << "Test RMSE with k = " << model.model().learner().k << ": "
              << rmse(test.target(), model.predict(test)) << '\n';
}
