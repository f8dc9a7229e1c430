#include "support/conformance.hpp"

#include <ockham/compare/compare.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/mean.hpp>
#include <ockham/neighbors/knn.hpp>
#include <ockham/prepare/impute.hpp>
#include <ockham/prepare/pipeline.hpp>

namespace ockham::testing {
namespace {

/// Predicts x0 + slope × x1, where the truth is x0 and noise.
struct Tilted {
    double slope = 0;

    Tilted fit(const Dataset<>& /*data*/) const { return *this; }
    Eigen::VectorXd predict(const Dataset<>& data) const {
        return data.features() * Eigen::Vector2d(1, slope);
    }
};

Dataset<> first_column_and_noise(Index rows, double noise) {
    const RowMatrix<double> x = normal_matrix(rows, 3, 5);
    return {x.leftCols(2), x.col(0) + noise * x.col(2)};
}

std::vector<Candidate<>> with_blend(std::vector<Candidate<>> candidates) {
    candidates.push_back(blend_of(candidates));
    return candidates;
}

TEST_CASE("A blend finds the weights at which errors cancel") {
    const auto model =
        Blend{std::vector<Tilted>{{3}, {-1}, {40}}}.fit(first_column_and_noise(500, 0.1));
    REQUIRE(model.members().size() == 2);
    CHECK(model.members()[0].name == "candidate 2");
    CHECK_THAT(model.members()[0].weight, near(0.75));
    CHECK_THAT(model.predict_one({2, 7}), near(2));
}

TEST_CASE("A blend is chosen when it is clearly better, and by `best` when it is at all") {
    const Dataset<> data = first_column_and_noise(20'000, 1);
    const auto run = [&](double slope, bool best) {
        return Compare{.best = best}.run(
            with_blend({{"up", Tilted{slope}}, {"down", Tilted{-slope}}}), data);
    };
    const Comparison<double> clear = run(0.5, false);
    CHECK(clear.chosen == "blend");
    CHECK_THAT(clear.ranking[0].rmse, near(1, 0.02));
    CHECK_THAT(clear.settled.fit(data).predict_one({2, 7}), near(2, 0.2));
    // A slope of 0.1 raises an RMSE of 1 by half a percent.
    CHECK(run(0.1, false).chosen != "blend");
    CHECK(run(0.1, true).chosen == "blend");
}

/// Predicts a column of noise.
struct Guess {
    Index column = 0;

    Guess fit(const Dataset<>& /*data*/) const { return *this; }
    Eigen::VectorXd predict(const Dataset<>& data) const { return data.features().col(column); }
};

TEST_CASE("A blend of many guesses gets no credit for fitting noise") {
    std::vector<Candidate<>> guesses;
    guesses.reserve(100);
    for (Index j = 0; j < 100; ++j) guesses.emplace_back(std::to_string(j), Guess{j});
    double r2_sum = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        const RowMatrix<double> x = normal_matrix(50, 101, seed);
        r2_sum += Compare{}
                      .run(with_blend(guesses), Dataset<>(x.leftCols(100), x.col(100)))
                      .standing_of("blend")
                      ->r2;
    }
    // Weights that had seen the scored rows would explain about half of the variance.
    CHECK(r2_sum < 0);
}

TEST_CASE("A blend keeps one model where a mix adds nothing") {
    const Dataset<> data = first_column_and_noise(300, 0.1);
    CHECK(Blend{std::vector<Tilted>{{1}, {0}, {2}}}.fit(data).members().size() == 1);
    const auto result =
        Compare{.best = true}.run(with_blend({{"off", Tilted{1}}, {"right", Tilted{0}}}), data);
    CHECK(result.chosen == "right");
    CHECK(result.skipped.at(0).family == "blend");
}

TEST_CASE("A blend conforms") {
    const auto blend = []<class T>(T) {
        return Blend{std::vector<Candidate<T>>{{"linear", Pipeline{Impute{}, LeastSquares{}}},
                                               {"knn", Pipeline{Impute{}, Knn{}}}},
                     rmse, TargetScale::linear, 3};
    };
    check_conformance(blend(0.0), blend(0.0F), {.takes_missing = true});
}

TEST_CASE("A skewed target is tried on the log scale, unless a scale is given") {
    const Dataset<> line = linear_table(1000, 1, 3, 0.1);
    const Dataset<> data = line.with_target(line.target().array().exp());
    const std::vector<Candidate<>> candidates = {{"mean", Mean{}}, {"linear", LeastSquares{}}};
    const Comparison<double> result = Compare{}.run(candidates, data);
    CHECK(result.ranking.size() == 2);
    CHECK(result.standing_of("linear")->log_scale);
    CHECK_THAT(result.settled.fit(data).predict_one({2}), near(std::exp(3.005), 0.02));
    CHECK_THAT(result.learner.fit(data).predict_one({2}), near(std::exp(3.005), 0.02));
    CHECK_FALSE(Compare{.scale = TargetScale::linear}.run(candidates, data).tried_log_scale);
    CHECK_FALSE(Compare{}.run(candidates, line).tried_log_scale);
    CHECK_REFUSED(Compare{.scale = TargetScale::log}.run(candidates, line), "row", "log scale");

    // The mean of |exp(0.1 ε) - 1| is close to 0.1 √(2 / π).
    const Comparison<double> relative = Compare{.metric = mape}.run(candidates, data);
    CHECK_THAT(relative.ranking[0].score, near(0.0798, 0.01));
    CHECK_THAT(relative.test.score, near(mape(relative.test.actual, relative.test.predicted)));
}

TEST_CASE("The metric governs the choice") {
    // Nine targets in ten are 0 and the rest are -10, so the median is 0 and the mean is -1.
    struct Level {
        double value;
        Level fit(const Dataset<>& /*data*/) const { return *this; }
        Eigen::VectorXd predict(const Dataset<>& data) const {
            return Eigen::VectorXd::Constant(data.rows(), value);
        }
    };
    const Dataset<> data =
        linear_table(2000, 1, 1).with_target(Eigen::VectorXd::NullaryExpr(2000, [](Index i) {
            return i % 10 == 0 ? -10.0 : 0.0;
        }));
    const std::vector<Candidate<>> levels = {{"median", Level{0}}, {"mean", Level{-1}}};
    CHECK(Compare{}.run(levels, data).chosen == "mean");
    CHECK(Compare{.metric = mae}.run(levels, data).chosen == "median");
    CHECK_REFUSED(Compare{.metric = mape}.run(levels, data), "row 1", "MAPE");
    CHECK_REFUSED(Compare{.metric = r2}.run(levels, data), "R²", "RMSLE");
}

TEST_CASE("A slow family that is far behind gets only two folds") {
    std::vector<Candidate<>> candidates = {
        {"quick", Tilted{2}}, {"far", Tilted{2}}, {"near", Tilted{0.1}}, {"right", Tilted{0}}};
    for (Candidate<>& slow : std::span(candidates).subspan(1))
        slow.affordable_rows = [](const Dataset<>&) { return 5000.0; };
    std::map<std::string, int> fits;
    const Compare counting{.progress = [&](const FitProgress& fit) { ++fits[fit.family]; },
                           .best = true};
    const Dataset<> data = first_column_and_noise(2000, 1);
    const Comparison<double> result = counting.run(candidates, data);
    CHECK(fits["far"] == 2);
    CHECK(fits["quick"] == 5);
    CHECK_FALSE(result.standing_of("near")->dropped);
    CHECK(result.ranking.back().dropped);
    CHECK_THAT(result.ranking.back().rmse, near(std::sqrt(5), 0.1));
    CHECK_FALSE(
        Compare{.effort = detail::infinity}.run(candidates, data).standing_of("far")->dropped);
}

}  // namespace
}  // namespace ockham::testing
