// Reads a table of cars, cross-validates least squares and k-NN, and fits boosting.

#include <ockham/ockham.hpp>

int main(int /*count*/, char** arguments) {
    using namespace ockham;
    const Dataset cars = read_csv(arguments[1], {.target = "mpg"}).drop_missing();
    const bool skilled = cross_validate(LeastSquares{}, cars).score(r2) > 0.7 &&
                         cross_validate(Knn{}, cars).score(r2) > 0.7 &&
                         r2(cars.target(), Boosting{}.fit(cars).predict(cars)) > 0.7;
    return skilled ? 0 : 1;
}
