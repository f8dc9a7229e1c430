#include "support/testing.hpp"

#include <ockham/compare/compare.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/validate/split.hpp>

namespace ockham::testing {
namespace {

/// Least squares with its predictions moved: a candidate that is worse by a known amount.
struct Shifted {
    double shift = 0;

    struct Moved {
        LeastSquaresModel<double> line;
        double shift;
        Eigen::VectorXd predict(const Dataset<>& data) const {
            return line.predict(data).array() + shift;
        }
    };
    Moved fit(const Dataset<>& data) const { return {LeastSquares{}.fit(data), shift}; }
};

struct Failing {
    ConstantModel<double> fit(const Dataset<>& /*data*/) const { throw Error("out of order"); }
};

std::vector<Candidate<>> mean_and_line() {
    return {{"mean", Mean{}, true}, {"linear", LeastSquares{}}};
}

TEST_CASE("A comparison is a split, a cross-validation and one test") {
    const Dataset<> data = linear_table(200, 3, 1);
    const Comparison<double> result = Compare{.seed = 7}.run(mean_and_line(), data);
    const auto [train, test] = split(data, HoldOut{.fraction = 0.2, .seed = 7});
    const auto cv = cross_validate(Refitted{LeastSquares{}}, train, KFold{.seed = 8});
    CHECK(result.test_rows == 40);
    CHECK(result.chosen == "linear");
    CHECK(result.ranking[1].family == "mean");
    CHECK_THAT(result.ranking[0].rmse, near(cv.score(rmse), 1e-9));
    CHECK_THAT(result.test.rmse,
               near(rmse(test.target(), LeastSquares{}.fit(train).predict(test))));
}

TEST_CASE("The test rows have no part in the ranking") {
    const Dataset<> data = linear_table(100, 2, 2);
    const Folds outer = HoldOut{.fraction = 0.2}.partition(data);
    RowMatrix<double> x = data.features();
    x(outer.train(0).front(), 0) = detail::not_a_number;
    Eigen::VectorXd y = data.target();
    const Comparison<double> before = Compare{}.run(mean_and_line(), Dataset<>(x, y));
    for (const Index row : outer.test(0)) y[row] = x(row, 0) = 1e6;
    const Comparison<double> after = Compare{}.run(mean_and_line(), Dataset<>(x, y));
    CHECK(after.ranking[0].family == "linear");
    CHECK(after.ranking[0].rmse == before.ranking[0].rmse);
    CHECK(after.test.rmse > 1e3 * before.test.rmse);
}

TEST_CASE("The simplest candidate near the best is chosen") {
    const Dataset<> data = linear_table(2000, 2, 3, 1);
    const auto chosen = [&](double shift, double tolerance) {
        const std::vector<Candidate<>> candidates = {{"simple", Shifted{shift}},
                                                     {"best", Shifted{}}};
        return Compare{.tolerance = tolerance}.run(candidates, data).chosen;
    };
    CHECK(chosen(0.005, 0) == "simple");
    // A shift of 0.5 raises an RMSE of 1 to √1.25 = 1.118.
    CHECK(chosen(0.5, 0) == "best");
    CHECK(chosen(0.5, 0.08) == "best");
    CHECK(chosen(0.5, 0.16) == "simple");
}

TEST_CASE("The test interval covers the model's true error about 95 times in 100") {
    int covered = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
        const Comparison<double> result =
            Compare{}.run(mean_and_line(), linear_table(250, 1, seed));
        // For y = 1 + x + 0.5 ε and standard normal x, the errors in level and slope add in
        // squares.
        const double level = result.model.predict_one({0}),
                     slope = result.model.predict_one({1}) - level;
        const double truth = std::hypot(0.5, level - 1, slope - 1);
        covered += result.test.rmse_low < truth && truth < result.test.rmse_high ? 1 : 0;
    }
    CHECK(covered > 360);
    CHECK(covered < 395);
}

TEST_CASE("A candidate that fails is reported, and the rest go on") {
    const Dataset<> data = linear_table(30, 1, 4);
    const std::vector<Candidate<>> candidates = {{"broken", Failing{}}, {"mean", Mean{}}};
    const Comparison<double> result = Compare{}.run(candidates, data);
    CHECK(result.chosen == "mean");
    CHECK(result.skipped.at(0).reason == "out of order");
    CHECK_REFUSED(Compare{}.run(std::vector{candidates[0]}, data), "broken", "out of order");
}

TEST_CASE("Tiny tables get fewer folds, or a message") {
    CHECK(Compare{}.run(mean_and_line(), linear_table(5, 1, 5)).folds == 4);
    CHECK_REFUSED(Compare{}.run(mean_and_line(), four_points()), "at least 5 rows", "has 4");
    CHECK_REFUSED(Compare{.folds = 9}.run(mean_and_line(), linear_table(10, 1, 5)), "9 rows");
    CHECK_REFUSED(Compare{}.run(mean_and_line(), table({1, 2, 3, 4, 5}, {2, 2, 2, 2, 2})),
                  "nothing to predict");
}

}  // namespace
}  // namespace ockham::testing
