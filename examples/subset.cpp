// Finds the best columns of each size, and then how well that whole procedure predicts.

#include <ockham/io/csv.hpp>
#include <ockham/subset.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const Dataset cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg"}).drop_missing();

    const Selected learner{LeastSquares{}, Exhaustive{}, Bic{}};
    const auto few = learner.fit(cars);
    for (const ScoredSubset& best : few.best_by_size()) {
        std::cout << (best.columns == few.columns() ? "* " : "  ") << "BIC " << best.score << ':';
        for (const Index column : best.columns)
            std::cout << ' ' << cars.schema().column(column).name;
        std::cout << '\n';
    }

    // Each fold searches again, so the choice cannot flatter this error.
    const auto cv = cross_validate_selection(learner, cars, KFold{.folds = 10});
    std::cout << "Cross-validated RMSE: " << cv.score(rmse) << '\n';
    for (Index j = 0; const std::string& name : cv.names) {
        std::cout << "  " << name << " was chosen in " << 100 * cv.frequencies[j++]
                  << "% of folds\n";
    }
}
