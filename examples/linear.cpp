// Least squares with its inference, and a lasso that picks its own penalty.

#include <ockham/io/csv.hpp>
#include <ockham/linear.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const Dataset cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg"}).drop_missing();

    const auto line = LeastSquares{}.fit(cars);
    std::cout << line.summary() << "\nleave-one-out RMSE: "
              << cross_validate(LeastSquares{}, cars, LeaveOneOut{}).score(rmse) << '\n';

    Index row = 0;
    const double distance = line.diagnostics(cars).cooks_distances.maxCoeff(&row);
    const Intervals band = line.prediction_intervals(cars);
    std::cout << "row " << cars.row_number(row) << " pulls hardest (Cook's distance " << distance
              << "): " << cars.target()[row] << " mpg, where " << band.lower[row] << " to "
              << band.upper[row] << " was expected\n";

    const auto sparse =
        TunedPenalty{Lasso{}, KFold{}, Choice::one_standard_error}.fit(cars).model();
    std::cout << "\nthe lasso with penalty " << sparse.penalty() << " keeps:\n";
    for (const std::string& name : sparse.term_names()) {
        if (sparse.coefficient(name) != 0) std::cout << "  " << name << '\n';
    }
}
