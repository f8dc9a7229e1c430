#include <ockham/decide.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/trees.hpp>

#include "decide/simulators.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

/// A model that is the given function of a row.
struct KnownFunction {
    Simulator function;
    Eigen::VectorXd predict(const Dataset<>& data) const {
        return simulate(function, data).target();
    }
};

SavedModel<> known(const Simulator& function, const Dataset<>& inputs) {
    return {.model = AnyModel<>(KnownFunction{function}, inputs.schema()),
            .region = TrainingRegion(simulate(function, inputs))};
}

/// Columns `speed` from 0 to 1, `passes` from 1 to 9, and `tool`. Nobody used the label "laser".
Dataset<> machining(Index rows) {
    Random generator(4);
    RowMatrix<double> cells(rows, 3);
    for (Index i = 0; i < rows; ++i) {
        cells.row(i) << generator.uniform(), static_cast<double>(1 + generator.below(9)),
            static_cast<double>(i % 3);
    }
    return {cells,
            Eigen::VectorXd::Zero(rows),
            {{"speed"}, {"passes"}, {"tool", {"drill", "mill", "saw", "laser"}}}};
}

/// For each tool, the best speed is another; the best of all is 0.4 with the mill and 4.3 passes.
double roughness(const Eigen::RowVectorXd& x) {
    const double extra[] = {1, 0, 2, -9};
    return 10 * std::pow(x[0] - 0.2 * (x[2] + 1), 2) + std::pow(x[1] - 4.3, 2) +
           extra[static_cast<int>(x[2])];
}

Eigen::VectorXd row_of(const BestInputs& best) { return best.inputs.features().transpose(); }

}  // namespace

TEST_CASE("the best inputs keep labels and whole numbers, and obey what is fixed and bounded") {
    const SavedModel<> saved = known(roughness, machining(300));
    const BestInputs best = best_inputs(saved);
    CHECK(gap(row_of(best), values({0.4, 4, 1})) < 1e-6);
    CHECK_THAT(best.prediction, near(0.09, 1e-9));
    CHECK(best.distance < 1);
    CHECK_FALSE(best.held_back);
    CHECK(std::isnan(best.lower));

    CHECK(gap(row_of(best_inputs(saved, {.continuous = {"passes"}})), values({0.4, 4.3, 1})) <
          1e-6);
    CHECK(gap(row_of(best_inputs(saved,
                                 {.fixed = {{"tool", "saw"}}, .bounds = {{"passes", {5.5, 8}}}})),
              values({0.6, 6, 2})) < 1e-6);
    CHECK(gap(row_of(best_inputs(saved,
                                 {.fixed = {{"speed", 0.0}, {"passes", 2.5}, {"tool", "mill"}}})),
              values({0, 2.5, 1})) == 0);
    const BestInputs worst = best_inputs(saved, {.goal = Goal::maximize, .near_data = false});
    CHECK(gap(row_of(worst), values({saved.model.schema().summary(0).high, 9, 0})) < 1e-12);
    const BestInputs aimed = best_inputs(saved, {.goal = Goal::aim, .aim = 5});
    CHECK_THAT(aimed.prediction, near(5, 1e-7));
    CHECK(aimed.distance < 0.5);
}

TEST_CASE("the best inputs stay out of the empty corners of the data's box") {
    // The second column is within 0.05 of the first, and the target is their difference.
    RowMatrix<double> cells = uniform_runs({0, -0.05}, {1, 0.05}, 200, 1).features();
    cells.col(1) += cells.col(0);
    const Dataset<> data(cells, cells.col(1) - cells.col(0) + 1e-3 * normal_matrix(200, 1, 2));
    SavedModel<> saved{.model = LeastSquares{}.fit(data), .region = TrainingRegion(data)};

    const BestInputs best = best_inputs(saved, {.goal = Goal::maximize});
    CHECK(best.prediction > 0.045);
    CHECK(best.prediction < 0.075);
    CHECK(best.held_back);
    CHECK_THAT(best.upper - best.lower, near(2 * 1.97e-3, 5e-4));

    const BestInputs corner = best_inputs(saved, {.goal = Goal::maximize, .near_data = false});
    CHECK(corner.prediction > 0.95);
    CHECK(corner.distance > 10);

    // With the first column far outside, the second goes no further from the band than it must.
    const BestInputs forced =
        best_inputs(saved, {.fixed = {{"x0", 1.5}}, .bounds = {{"x1", {-9, 9}}}});
    CHECK(forced.distance > 1);
    CHECK_THAT(forced.prediction, near(0, 0.15));

    saved.region.reset();
    const BestInputs in_box = best_inputs(saved, {.goal = Goal::maximize});
    CHECK_THAT(in_box.prediction, near(corner.prediction, 1e-9));
    CHECK(std::isnan(in_box.distance));
}

TEST_CASE("the best mixture still sums to one") {
    RowMatrix<double> shares = uniform_runs({0.2, 0.2, 0.2, 0.2}, {1, 1, 1, 1}, 300, 1).features();
    for (auto row : shares.rowwise()) row /= row.sum();
    // Its least value on the plane is where each share is 0.1 below the centre of the bowl.
    const auto bowl = [](const Eigen::RowVectorXd& x) {
        return (x - Eigen::RowVector4d(0.3, 0.4, 0.35, 0.35)).squaredNorm();
    };
    const BestInputs best = best_inputs(known(bowl, {shares, Eigen::VectorXd::Zero(300)}));
    CHECK(gap(row_of(best), values({0.2, 0.3, 0.25, 0.25})) < 0.01);
}

TEST_CASE("the best inputs of a tree are in its best leaf, on any number of threads") {
    const Dataset<> data = simulate(roughness, machining(300));
    const SavedModel<> saved{.model = Tree{}.fit(data), .region = TrainingRegion(data)};
    const BestInputs best = best_inputs(saved);
    CHECK(best.prediction == saved.model.predict(data).minCoeff());
    with_threads(3, [&] { CHECK(row_of(best_inputs(saved)) == row_of(best)); });
}

TEST_CASE("a callback stops the search for the best inputs") {
    Index calls = 0;
    const auto stop = [&](const Progress&) { return ++calls < 2; };
    CHECK(best_inputs(known(roughness, machining(60)), {.progress = stop}).prediction < 1);
    CHECK(calls == 2);
}

TEST_CASE("a search of inputs refuses what it cannot do, by name") {
    const SavedModel<> saved = known(roughness, machining(60));
    CHECK_REFUSED(best_inputs(saved, {.goal = Goal::aim}), "aim");
    CHECK_REFUSED(best_inputs(saved, {.fixed = {{"feed", 1.0}}}), "feed");
    CHECK_REFUSED(best_inputs(saved, {.fixed = {{"tool", "laser"}}}), "'laser'",
                  "'drill', 'mill', 'saw'");
    CHECK_REFUSED(best_inputs(saved, {.fixed = {{"speed", "fast"}}}), "'speed' holds numbers");
    CHECK_REFUSED(best_inputs(saved, {.bounds = {{"tool", {0, 1}}}}), "'tool' holds labels");
    CHECK_REFUSED(best_inputs(saved, {.bounds = {{"speed", {2, 1}}}}), "'speed'", "2 and 1");
    CHECK_REFUSED(best_inputs(saved, {.bounds = {{"speed", {0, detail::infinity}}}}), "'speed'",
                  "finite");
    CHECK_REFUSED(best_inputs(saved, {.bounds = {{"passes", {2.1, 2.9}}}}), "'passes'",
                  "continuous");
    CHECK_REFUSED(best_inputs(saved, {.fixed = {{"speed", 1.0}}, .bounds = {{"speed", {0, 1}}}}),
                  "both");
    CHECK_REFUSED(suggest_runs({LeastSquares{}.fit(four_points())}, 1), "Gaussian process");
}
