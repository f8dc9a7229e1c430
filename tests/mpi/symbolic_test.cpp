#include "mpi/world.hpp"

#include <ockham/mpi/symbolic.hpp>

using namespace ockham;
using namespace ockham::testing;

namespace {

/// y = 2 x₀ x₁ + 3 x₂, with noise.
Dataset<> product_table(double noise) {
    const RowMatrix<double> x = normal_matrix(100, 4, 1);
    const Eigen::VectorXd y = 2 * x.col(0).cwiseProduct(x.col(1)) + 3 * x.col(2) + noise * x.col(3);
    return {x.leftCols(3), y};
}

}  // namespace

TEST_CASE("islands across ranks find the front that they find in one process") {
    const World& w = world();
    const Dataset<> data = product_table(0.5);
    const Symbolic symbolic{.choice = GENERATE(FormulaChoice::automatic, FormulaChoice::held_out),
                            .limits = {.iterations = 3},
                            .seed = 1};
    const auto spread =
        mpi::search_formulas(w.all, symbolic, w.last() ? data : World::nothing(), 8);
    const auto alone = symbolic.fit(data);
    CHECK(spread.formulas() == alone.formulas());
    CHECK(spread.chosen() == alone.chosen());
    CHECK(spread.stop_reason() == StopReason::iterations);
}

TEST_CASE("more islands, or fewer than the ranks, recover an exact formula") {
    const World& w = world();
    const Dataset<> data = product_table(0);
    const auto model = mpi::search_formulas(w.all, Symbolic{}, data, GENERATE(2, 12));
    CHECK(model.stop_reason() == StopReason::converged);
    CHECK(gap(model.predict(data), data.target()) < 1e-10);
    CHECK(same_everywhere(model.predict(data)));
}

TEST_CASE("a plain search on more ranks keeps what the first one finds") {
    const World& w = world();
    const Dataset<> data = product_table(0.5);
    const Symbolic plain{.search = FormulaSearch::plain, .limits = {.iterations = 3}};
    const auto spread = mpi::search_formulas(w.all, plain, data), alone = plain.fit(data);
    CHECK(spread.front().back().error <= alone.front().back().error * (1 + 1e-9));
    CHECK(same_everywhere(spread.predict(data)));
    if (w.size == 4) CHECK(spread.formulas() != alone.formulas());
}

TEST_CASE("one rank's callback or error ends the search on all") {
    const World& w = world();
    const Dataset<> data = product_table(0.5);
    Index rounds = 0;
    Symbolic symbolic{.progress = [&](const Progress&) { return ++rounds < 2 || !w.last(); }};
    CHECK(mpi::search_formulas(w.all, symbolic, data).stop_reason() == StopReason::callback);
    CHECK(rounds == 2);

    symbolic.progress = [&](const Progress&) {
        detail::require(!w.last(), "the disk is full");
        return true;
    };
    CHECK_REFUSED(mpi::search_formulas(w.all, symbolic, data),
                  w.blames_last() + "the disk is full");
    CHECK_REFUSED(mpi::search_formulas(w.all, Symbolic{}, data, 1), "islands is 1");
    if (w.size == 1) return;
    CHECK_REFUSED(mpi::search_formulas(w.all, Symbolic{.seed = w.last() ? 1U : 2U}, data),
                  "same Symbolic");
}
