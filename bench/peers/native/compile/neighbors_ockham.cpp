// Least squares, and nested cross-validation of k-NN: neighbors_mlpack.cpp is the same program.

#include <ockham/ockham.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const auto cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg"}).drop_missing();
    std::cout << LeastSquares{}.fit(cars).summary();
    const Tuned knn{grid(Knn{}, &Knn::k, {1, 3, 5, 9}), KFold{}};
    std::cout << "k-NN RMSE: " << cross_validate(knn, cars, KFold{.folds = 10}).score(rmse) << '\n';
}
