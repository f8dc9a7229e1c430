// The README's first example in mlpack, without the categorical column or standard errors.

#include <mlpack.hpp>

#include <iostream>

int main() {
    using namespace mlpack;
    arma::mat cars;
    Load("examples/data/auto_mpg.csv", cars, Fatal + HasHeaders + MissingToNan);
    cars.shed_row(7);
    cars = cars.cols(arma::find_finite(arma::sum(cars)));
    const arma::mat x = cars.tail_rows(6);
    const arma::rowvec y = cars.row(0);
    std::cout << LinearRegression<>(x, y).Parameters();
    KFoldCV<LinearRegression<>, MSE> folds(10, x, y);
    std::cout << "RMSE: " << std::sqrt(folds.Evaluate()) << '\n';
}
