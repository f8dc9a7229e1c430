#include "mpi/world.hpp"

#include <ockham/mpi/linear.hpp>
#include <ockham/subset/exhaustive.hpp>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// Weighted rows far from the origin, in which only the last few have the third level.
Dataset<> awkward_table() {
    const Dataset<> data = mixed_table(400, 1);
    RowMatrix<double> x = data.features();
    x.col(0).array() += 1e4;
    for (Index i = 0; i < 390; ++i) x(i, 2) = std::min(x(i, 2), 1.0);
    return data.with_features(std::move(x), data.schema()).with_weights(random_weights(400, 2));
}

/// Eight columns, of which only the first three move the target.
Dataset<> sparse_table() {
    const RowMatrix<double> x = normal_matrix(300, 9, 3);
    const Eigen::VectorXd y = x.col(0) - x.col(1) + 0.5 * x.col(2) + 0.3 * x.col(8);
    return {x.leftCols(8), y};
}

}  // namespace

TEST_CASE("linear models of spread rows are those of the whole table") {
    const World& w = world();
    const Dataset<> data = awkward_table(), mine = w.share(data, GENERATE(false, true));

    const auto line = mpi::fit(w.all, LeastSquares{}, mine), whole = LeastSquares{}.fit(data);
    CHECK(gap(line.coefficients(), whole.coefficients()) < 1e-10);
    CHECK(gap(line.standard_errors(), whole.standard_errors()) < 1e-10);
    CHECK(line.residual_degrees_of_freedom() == whole.residual_degrees_of_freedom());
    CHECK(same_everywhere(line.predict(data)));

    const auto agrees = [&](const auto& learner) {
        return gap(mpi::fit(w.all, learner, mine).predict(data), learner.fit(data).predict(data));
    };
    CHECK(agrees(Ridge{.penalty = 0.5}) < 1e-10);
    CHECK(agrees(Polynomial{.degree = 3}) < 1e-10);
    CHECK(agrees(Polynomial{.degree = 0}) < 1e-10);
}

TEST_CASE("subset search over spread rows chooses as on the whole table") {
    const World& w = world();
    const Dataset<> data = sparse_table(), mine = w.share(data, GENERATE(false, true));

    const Selected by_bic{LeastSquares{}, Exhaustive{}, Bic{}};
    const auto few = mpi::fit(w.all, by_bic, mine), whole = by_bic.fit(data);
    CHECK(few.columns() == Subset{0, 1, 2});
    CHECK(gap(few.predict(data), whole.predict(data)) < 1e-10);
    CHECK_THAT(few.best_of_size(5).score, near(whole.best_of_size(5).score, 1e-10));

    const HashedFolds rule{.folds = 4, .seed = 5};
    FoldFactors<> in_one_process(rule);
    in_one_process.add(data);
    const auto by_folds = mpi::fit(w.all, Selected{LeastSquares{}, Exhaustive{}, rule}, mine);
    const auto expected = select_subset(Exhaustive{}, in_one_process);
    CHECK(by_folds.columns() == expected.columns());
    CHECK_THAT(by_folds.best_of_size(3).score, near(expected.best_of_size(3).score, 1e-10));
}

TEST_CASE("ranks whose searches end differently take the columns of rank 0") {
    const World& w = world();
    const Dataset<> data = sparse_table();
    Selected learner{LeastSquares{}, Exhaustive{}, Bic{}};
    if (w.rank > 0) learner.options.max_size = 1;
    const auto few = mpi::fit(w.all, learner, w.share(data));
    CHECK(few.columns() == Subset{0, 1, 2});
    CHECK(gap(few.predict(data), LeastSquares{}.fit(data.select_columns({0, 1, 2})).predict(data)) <
          1e-10);
}

TEST_CASE("bad rows on one rank stop a linear fit on all") {
    const World& w = world();
    const Dataset<> mine = w.share(awkward_table());
    CHECK_REFUSED(mpi::fit(w.all, LeastSquares{}, spoiled_on_last(mine)), w.blames_last(), "size",
                  "missing");
    CHECK_REFUSED(mpi::fit(w.all, LeastSquares{}, World::nothing()), "no rows");
    if (w.size == 1) return;
    CHECK_REFUSED(mpi::factor(w.all, w.last() ? mine.select_columns({0, 1}) : mine),
                  "same columns");
    CHECK_REFUSED(mpi::fold_factors(w.all, mine, {.seed = w.last() ? 1U : 2U}), "same HashedFolds");
}
