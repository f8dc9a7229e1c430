// Fits and cross-validates a table that is never in memory as a whole.

#include <ockham/io/csv.hpp>
#include <ockham/stream/fold_factors.hpp>

#include <iostream>

int main() {
    using namespace ockham;
    CsvReader<> reader("examples/data/auto_mpg.csv",
                       {.target = "mpg", .sample_bytes = 4096, .chunk_bytes = 4096});
    FoldFactors<> folds({.folds = 5, .group = {"year"}});
    while (const auto chunk = reader.next()) folds.add(chunk->drop_missing());

    std::cout << folds.whole().fit(LeastSquares{}).summary()
              << "RMSE on unseen model years: " << folds.cross_validate(LeastSquares{}).rmse()
              << '\n';
}
