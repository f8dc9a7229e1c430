#include "support/testing.hpp"

#include <ockham/stream/factor_search.hpp>
#include <ockham/subset/exhaustive.hpp>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// Columns that matter, noise, an exact copy, and a level that only the last row has.
Dataset<> table_for_factors() {
    const Dataset<> mixed = mixed_table(240, 4);
    RowMatrix<double> x(240, 9);
    x << mixed.features(), normal_matrix(240, 5, 8), 2 * mixed.features().col(0);
    std::vector<Column> columns = mixed.schema().columns();
    for (const char* name : {"a", "b", "c", "d", "e", "copy"}) columns.push_back({name});
    columns[2].levels.emplace_back("rare");
    x(239, 2) = 3;
    return Dataset(x, mixed.target(), columns).with_weights(random_weights(240, 1));
}

struct HashedResampler {
    Folds partition(const Dataset<>& data) const {
        Folds folds;
        folds.add_repeat(detail::List<Index>(HashedFolds{}.assign(data)));
        return folds;
    }
};

using Chosen = SelectedModel<double, LeastSquaresModel<double>>;

void check_same_search(const Chosen& actual, const Chosen& expected, const Dataset<>& data) {
    CHECK(actual.columns() == expected.columns());
    CHECK(gap(actual.predict(data), expected.predict(data)) < 1e-10);
    REQUIRE(actual.best_by_size().size() == expected.best_by_size().size());
    for (const ScoredSubset& best : expected.best_by_size()) {
        CHECK_THAT(actual.best_of_size(std::ssize(best.columns)).score, near(best.score, 1e-10));
    }
}

}  // namespace

TEST_CASE("Subset search on factors finds what it does on the rows") {
    const Dataset<> data = table_for_factors();
    FoldFactors<> folds;
    for (Index begin = 0; begin < 240; begin += 80) {
        std::vector<Index> rows(80);
        std::iota(rows.begin(), rows.end(), begin);
        folds.add(data.select_rows(rows));
    }
    const Selected by_bic{LeastSquares{}, Exhaustive{}, Bic{}};
    check_same_search(select_subset(by_bic, folds.whole()), by_bic.fit(data), data);

    const SubsetOptions options{.max_size = 4, .choice = Choice::one_standard_error};
    check_same_search(select_subset(Exhaustive{}, folds, options),
                      Selected{LeastSquares{}, Exhaustive{}, HashedResampler{}, options}.fit(data),
                      data);
}
