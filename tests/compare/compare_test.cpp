#include "support/testing.hpp"

#include <ockham/compare/compare.hpp>
#include <ockham/compare/explain.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/validate/cross_validate.hpp>
#include <ockham/validate/split.hpp>

#include <set>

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

/// Predicts 1 + x, but `blunder` where x is `trap`.
struct Blundering {
    double trap = 0, blunder = 1000;

    Blundering fit(const Dataset<>& /*data*/) const { return *this; }
    Eigen::VectorXd predict(const Dataset<>& data) const {
        const Eigen::ArrayXd x = data.features().col(0);
        return (x == trap).select(blunder, 1 + x);
    }
};

/// The mean, which notes the rows of each fit and refuses to predict a group that it saw.
struct Watchful {
    std::set<Index>* sizes;

    struct Guess {
        std::set<Index> groups;
        double mean;
        Eigen::VectorXd predict(const Dataset<>& data) const {
            for (const Index group : data.groups())
                detail::require(!groups.contains(group), "leak");
            return Eigen::VectorXd::Constant(data.rows(), mean);
        }
    };
    Guess fit(const Dataset<>& data) const {
        sizes->insert(data.rows());
        return {{data.groups().begin(), data.groups().end()}, data.target_summary().mean};
    }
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

TEST_CASE("One huge miss does not excuse itself by its own standard error") {
    const Dataset<> data = linear_table(100, 1, 6);
    const double trap = split(data, HoldOut{.fraction = 0.2}).train.features()(0, 0);
    // It knows the true line, so it wins the other folds, and its mean gap is under its error.
    const std::vector<Candidate<>> candidates = {{"wild", Blundering{trap}},
                                                 {"sound", Shifted{0.3}}};
    CHECK(Compare{}.run(candidates, data).chosen == "sound");
}

TEST_CASE("A candidate that cannot predict the test rows gives way to the next") {
    const Dataset<> data = linear_table(100, 1, 6);
    const double trap = split(data, HoldOut{.fraction = 0.2}).test.features()(0, 0);
    const std::vector<Candidate<>> candidates = {
        {"undefined", Blundering{trap, detail::not_a_number}}, {"sound", Shifted{0.3}}};
    const Comparison<double> result = Compare{}.run(candidates, data);
    CHECK(result.chosen == "sound");
    CHECK_THAT(result.skipped.at(0).reason, mentions({"test rows"}));
}

TEST_CASE("A slow candidate gets a sample or is skipped, and groups stay whole") {
    const auto fives =
        std::views::iota(0, 5000) | std::views::transform([](int i) { return i / 5; });
    const Dataset<> data =
        linear_table(5000, 1, 7).with_groups(std::vector(fives.begin(), fives.end()));
    std::set<Index> sizes;
    const auto affording = [&](double rows) {
        Candidate<> candidate("watchful", Watchful{&sizes});
        candidate.affordable_rows = [rows](const Dataset<>&) { return rows; };
        return candidate;
    };
    with_threads(1, [&] {
        const auto result =
            Compare{.effort = 0.01}.run(std::vector{affording(250'000), affording(900)}, data);
        CHECK(result.ranking.at(0).sampled_rows == 2000);
        CHECK(sizes == std::set<Index>{2000});
        CHECK(result.thinned);
        CHECK(result.residuals.size() == 1000);
        CHECK_THAT(result.skipped.at(0).reason, mentions({"too slow"}));

        sizes.clear();
        CHECK_FALSE(
            Compare{.effort = detail::infinity}.run(std::vector{affording(0)}, data).thinned);
        CHECK(sizes == std::set<Index>{3200, 4000});
    });
}

TEST_CASE("Progress counts every fit, and ends with the chosen one") {
    std::vector<FitProgress> seen;
    Compare{.progress = [&](const FitProgress& fit) { seen.push_back(fit); }}.run(
        mean_and_line(), linear_table(50, 1, 8));
    REQUIRE(seen.size() == 11);
    for (Index i = 0; const FitProgress& fit : seen) CHECK((fit.started == i++ && fit.total == 11));
    CHECK(seen.back().family == "linear");
}

TEST_CASE("Importance and local effects recover a linear model's slopes") {
    const Dataset<> data = linear_table(8000, 2, 9);
    const Comparison<double> result = Compare{}.run(mean_and_line(), data);
    const std::vector<ColumnImportance> columns = column_importance(result);
    // Shuffling a standard normal column of slope b adds 2 b² to an MSE of 0.25.
    CHECK(columns.at(0).name == "x0");
    CHECK_THAT(columns[0].loss, near(std::sqrt(2.25) - 0.5, 0.06));
    CHECK_THAT(columns.at(1).loss, near(std::sqrt(0.75) - 0.5, 0.04));

    const auto [x, y] = local_effects(result.model, data, "x1");
    CHECK_THAT(x.back(), near(2.054, 0.15));  // the normal's 98th percentile
    CHECK_THAT((y.back() - y.front()) / (x.back() - x.front()), near(0.5, 0.02));
    CHECK_THAT(y.at(12), near(1, 0.1));  // at the median, the mean of the target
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

TEST_CASE("Among equals the smallest is chosen, and the list decides within a factor of two") {
    const auto chosen = [](double first, double second) {
        std::vector<Candidate<>> twins = {{"first", LeastSquares{}}, {"second", LeastSquares{}}};
        twins[0].size = [=](const AnyModel<>&) { return first; };
        twins[1].size = [=](const AnyModel<>&) { return second; };
        return Compare{}.run(twins, linear_table(100, 2, 1)).chosen;
    };
    CHECK(chosen(201, 100) == "second");
    CHECK(chosen(200, 100) == "first");
    CHECK(chosen(detail::not_a_number, 1) == "first");
    CHECK(chosen(1000, detail::not_a_number) == "first");
}

}  // namespace
}  // namespace ockham::testing
