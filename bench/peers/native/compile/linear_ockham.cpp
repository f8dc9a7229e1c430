// Cross-validated linear regression: linear_mlpack.cpp is the same program.

#include <ockham/ockham.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const auto cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg", .drop = {"origin"}})
                          .drop_missing();
    const auto cv = cross_validate(LeastSquares{}, cars, KFold{.folds = 10});
    std::cout << "RMSE: " << cv.score(rmse) << '\n';
}
