// A pruned tree that can be read, and two ensembles that predict better.

#include <ockham/io/csv.hpp>
#include <ockham/trees.hpp>
#include <ockham/validate.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    const auto cars = read_csv("examples/data/auto_mpg.csv", {.target = "mpg"});
    const auto [train, test] = split(cars, HoldOut{.fraction = 0.3, .seed = 1});

    // Trees take the gaps in horsepower and the text in origin as they are.
    const auto tree = Tree{}.fit(train);
    std::cout << tree << "\nCross-validation kept " << tree.leaf_count() << " of "
              << tree.candidates().front().leaves << " leaves.\n\n";

    const auto forest = Forest{}.fit(train);
    const auto boosted = Boosting{}.fit(train);
    std::cout << "Test RMSE\n  tree      " << rmse(test.target(), tree.predict(test))
              << "\n  forest    " << rmse(test.target(), forest.predict(test)) << " (out of bag "
              << std::sqrt(forest.out_of_bag_error()) << ")\n  boosting  "
              << rmse(test.target(), boosted.predict(test)) << " (" << boosted.rounds()
              << " rounds)\n\n";

    std::cout << "Rise in the forest's test MSE when a column is shuffled\n";
    for (const ColumnImportance& column : permutation_importance(forest, test)) {
        std::cout << "  " << column.name << ": " << column.loss << '\n';
    }
}
