// Choosing k for k-NN, and looking up the cars most like a given one.

#include <ockham/io/csv.hpp>
#include <ockham/neighbors.hpp>
#include <ockham/validate.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const Dataset cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg"}).drop_missing();

    const auto best = Tuned{grid(Knn{}, &Knn::k, {1, 3, 5, 9, 15}), LeaveOneOut{}}.fit(cars);
    std::cout << "leave-one-out chooses k = " << best.learner().k << '\n';

    // A year apart counts as much as 200 pounds.
    const NeighborIndex index(cars.select_columns({"weight", "year"}).features(),
                              {.scales = Eigen::Vector2d(1, 200)});
    for (const auto [row, distance] : index.search_one(Eigen::Vector2d(3000, 78), 3)) {
        std::cout << "row " << row << ", " << distance << " away: " << cars.target()[row]
                  << " mpg\n";
    }
}
