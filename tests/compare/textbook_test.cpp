// From a file to a fit, on the small tables whose values tests/data/README.md gives.

#include "support/testing.hpp"

#include <ockham/io/csv.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/stats/metrics.hpp>

namespace ockham::testing {
namespace {

TEST_CASE("Minutes against friends, with and without the outlier") {
    const Dataset<> data = read_csv(test_file("friends.csv"), {.target = "minutes"});
    const auto friends = data.features().col(0);
    CHECK_THAT(variance(friends), near(81.54351395730707));
    CHECK_THAT(deviation(friends), near(9.030144736232474));
    CHECK_THAT(covariance(friends, data.target()), near(22.425435139573054));
    CHECK_THAT(correlation(friends, data.target()), near(0.247369573664782));

    const auto line = LeastSquares{}.fit(data);
    CHECK_THAT(line.intercept(), near(27.00849131, 1e-8));
    CHECK_THAT(line.coefficient("friends"), near(0.27501188, 1e-8));
    const auto cleaned = LeastSquares{}.fit(data.select_rows(std::views::iota(1, 204)));
    CHECK_THAT(cleaned.intercept(), near(22.94755241, 1e-8));
    CHECK_THAT(cleaned.coefficient("friends"), near(0.90386595, 1e-8));
}

TEST_CASE("Minutes against three features") {
    const Dataset<> data = read_csv(test_file("minutes.csv"), {.target = "minutes"});
    const auto model = LeastSquares{}.fit(data);
    CHECK_THAT(model.intercept(), near(30.57901812, 1e-8));
    CHECK(gap(model.coefficients(), values({0.97250518, -1.86503639, 0.9232007})) < 1e-8);
    CHECK_THAT(sse(data.target(), model.predict(data)), near(6294.264578808641));
}

TEST_CASE("Exam marks against quiz marks") {
    const Dataset<> data = read_csv(test_file("exam.csv"), {.target = "exam"});
    const auto line = LeastSquares{}.fit(data);
    CHECK_THAT(line.intercept(), near(-0.34202814, 1e-8));
    CHECK_THAT(line.coefficient("quiz"), near(1.11078546, 1e-8));
    CHECK_THAT(r2(data.target(), line.predict(data)), near(0.7617388851099578));
}

}  // namespace
}  // namespace ockham::testing
