#include <ockham/stats.hpp>
#include <ockham/stats/detail/quantile.hpp>

#include "support/testing.hpp"

using namespace ockham;
using namespace ockham::testing;

TEST_CASE("Descriptive statistics, at any offset") {
    const double offset = GENERATE(0.0, 1.7e9);
    const Eigen::VectorXd x = values({0, 1, 2, 3}).array() + offset, y = values({1, 3, 4, 8});
    CHECK(mean(x) == offset + 1.5);
    CHECK_THAT(variance(x), near(5.0 / 3));
    CHECK_THAT(deviation(y), near(std::sqrt(26.0 / 3)));
    CHECK_THAT(covariance(x, y), near(11.0 / 3));
    CHECK_THAT(correlation(x, y), near(11 / std::sqrt(130.0)));
}

TEST_CASE("Weights are relative, and weight 0 removes a value") {
    const Eigen::VectorXd x = values({1, 4, 1000}), weights = values({20, 10, 0});
    CHECK_THAT(mean(x, weights), near(2));
    CHECK_THAT(variance(x, weights), near(4));  // weights 4/3 and 2/3: (4/3 + 8/3) / (2 - 1)
    CHECK_THAT(covariance(x, -x, weights), near(-4));
    CHECK_REFUSED(mean(x, values({1, -1, 1})), "weight 1", "-1");
}

TEST_CASE("Undefined statistics are NaN") {
    CHECK(std::isnan(variance(values({3}))));
    CHECK(std::isnan(mean(values({3, detail::not_a_number}))));
    CHECK(std::isnan(correlation(values({0.1, 0.1, 0.1}), values({1, 2, 3}))));
    CHECK(covariance(values({0.1, 0.1, 0.1}), values({1, 2, 3})) == 0);
    CHECK_REFUSED(mean(values({})), "at least one");
}

TEST_CASE("Metrics of the line through four points") {
    const Eigen::VectorXd truth = values({1, 3, 4, 8}), line = values({0.7, 2.9, 5.1, 7.3});
    CHECK_THAT(sae(truth, line), near(2.2));
    CHECK_THAT(mae(truth, line), near(0.55));
    CHECK_THAT(sse(truth, line), near(1.8));
    CHECK_THAT(mse(truth, line), near(0.45));
    CHECK_THAT(rmse(truth, line), near(std::sqrt(0.45)));
    CHECK_THAT(r2(truth, line), near(1 - 1.8 / 26));
    CHECK_THAT(r2(truth.array() + 1e9, line.array() + 1e9), near(1 - 1.8 / 26, 1e-7));
    CHECK_REFUSED(mse(truth, values({1})), "4 true values", "1 predictions");
    STATIC_REQUIRE(r2.higher_is_better && !mse.higher_is_better);
}

TEST_CASE("A metric's integer weights act as repeats") {
    for (const Metric& metric : {sae, mae, sse, mse, rmse, r2}) {
        CHECK_THAT(metric(values({1, 3, 9, 4}), values({2, 5, 0, 4}), values({2, 1, 0, 1})),
                   near(metric(values({1, 1, 3, 4}), values({2, 2, 5, 4}))));
    }
}

TEST_CASE("R² is about the mean, and undefined for a constant target") {
    CHECK(std::isnan(r2(values({0.1, 0.1, 0.1}), values({0.2, 0.2, 0.2}))));
    CHECK_THAT(r2(values({11, 10, 12}), values({1, 2, 3}) * 67 / 14), near(-593.0 / 28));
}

TEST_CASE("Information criteria follow their formulas") {
    CHECK(Aic{}(-10, 3, 100) == 26);
    CHECK_THAT(Bic{}(-10, 3, 100), near(20 + 3 * std::log(100)));
    CHECK_THAT(Mdl{}(-10, 3, 100), near(10 + 1.5 * std::log(100)));
    CHECK(Aicc{}(0, 3, 5) == 30);
    CHECK(Aicc{}(0, 4, 5) == detail::infinity);
    CHECK(Aicc{}(0, 5, 5) == detail::infinity);
}

TEST_CASE("Weighted quantiles") {
    const auto quantile = [](std::vector<detail::WeightedValue> list, double share) {
        return detail::weighted_quantile(list, share);
    };
    CHECK(quantile({{5, 1}, {1, 1}, {3, 1}}, 0.5) == 3);
    CHECK(quantile({{5, 1}, {1, 1}, {3, 1}, {9, 1}}, 0.5) == 4);
    CHECK(quantile({{5, 1}, {1, 4}, {3, 1}, {9, 1}}, 0.5) == 1);
    CHECK(quantile({{5, 1}, {1, 4}, {3, 1}, {9, 1}}, 0.8) == 5);
}

TEST_CASE("Relative and logarithmic errors follow their definitions") {
    const Eigen::Vector3d truth(2, 4, 10), predicted(3, 3, 10);
    CHECK_THAT(mape(truth, predicted), near((0.5 + 0.25) / 3));
    CHECK_THAT(mape(truth, predicted, Eigen::Vector3d(1, 2, 1)), near(0.25));
    CHECK_THAT(rmsle(truth, predicted),
               near(std::hypot(std::log(3.0 / 4), std::log(5.0 / 4)) / std::sqrt(3.0)));
    CHECK(std::isinf(rmsle(truth, Eigen::Vector3d(3, -1, 10))));
    CHECK_REFUSED(mape(Eigen::Vector3d(2, 0, 1), predicted), "MAPE", "0");
    CHECK_REFUSED(rmsle(Eigen::Vector3d(2, -3, 1), predicted), "RMSLE", "-3");
    CHECK(mape(Eigen::Vector3d(0, 4, 10), predicted, Eigen::Vector3d(0, 1, 1)) == 0.125);
}
