// Expected values are those of R's lm, summary, vcov, confint, predict, hatvalues, rstandard,
// rstudent, cooks.distance, AIC and BIC.

#include <ockham/linear/calibration.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/stats/criteria.hpp>

#include "linear/tables.hpp"

using namespace ockham;
using namespace ockham::testing;

namespace {

Dataset<> ten_weighted_rows() {
    return ten_rows().with_weights(values({1, 2, .5, 1, 3, 1, 2, 1, .25, 1}));
}

Dataset<> two_new_rows() {
    RowMatrix<double> x(2, 2);
    x << 2.5, 2, 20, 0;
    return Dataset<>::without_target(x, ten_rows().schema());
}

}  // namespace

TEST_CASE("the summary of a weighted fit with a category equals R's") {
    const auto model = LeastSquares{}.fit(ten_weighted_rows());
    const Summary summary = model.summary();
    CHECK(gap(all_coefficients(model), values({1.838046898792, 0.85911075017765, 2.4792880587419,
                                               -0.29594964978175})) < 1e-12);
    CHECK_THAT(model.intercept_standard_error(), near(0.74066868708851));
    CHECK(gap(model.standard_errors(),
              values({0.08587746492875, 0.6477374395503, 0.90098283526417})) < 1e-12);
    CHECK_THAT(summary.terms[1].t, near(10.003913726266));
    CHECK_THAT(summary.terms[1].p / 5.7790731217629e-05, near(1));
    CHECK_THAT(summary.terms[3].p, near(0.75371421075584));
    CHECK(gap(model.covariance().col(0), values({0.5485901040334222, -0.0501495850816034,
                                                 -0.3229169711662069, -0.269185272864489})) <
          1e-12);
    CHECK_THAT(model.covariance()(2, 3), near(0.2284123959178912));
    CHECK_THAT(summary.adjusted_r_squared, near(0.91861832122296));
    CHECK_THAT(summary.f, near(34.863333923341));
    CHECK_THAT(summary.f_p / 3.4215826263654e-04, near(1));
    CHECK_THAT(information(model, ten_weighted_rows(), Aic{}), near(33.236702913011));
    CHECK_THAT(information(model, ten_weighted_rows(), Bic{}), near(34.749628377981));

    std::ostringstream text;
    text << summary;
    CHECK(text.str() ==
          "              Estimate  Std. Error  t value  Pr(>|t|)\n"
          "(Intercept)    1.83805      0.7407    2.482    0.0477 *\n"
          "a             0.859111     0.08588    10.00  5.78e-05 ***\n"
          "g=q            2.47929      0.6477    3.828   0.00868 **\n"
          "g=r          -0.295950      0.9010  -0.3285     0.754\n"
          "---\n"
          "Significance: *** 0.001, ** 0.01, * 0.05, . 0.1\n\n"
          "Residual standard error: 1.019 on 6 degrees of freedom (10 rows)\n"
          "R-squared: 0.9457, adjusted: 0.9186\n"
          "F-statistic: 34.86 on 3 and 6 degrees of freedom, p-value: 0.000342\n");
}

TEST_CASE("intervals equal R's") {
    const auto model = LeastSquares{}.fit(ten_weighted_rows());
    const Intervals each = model.coefficient_intervals(0.9);
    CHECK(gap(each.lower, values({0.39879411164644, 0.69223535378745, 1.2206174392563,
                                  -2.04672172834985})) < 1e-12);
    const Intervals mean = model.confidence_intervals(two_new_rows().features());
    CHECK(gap(mean.lower, values({1.6980243497312, 16.0308382450257})) < 1e-12);
    CHECK(gap(mean.upper, values({5.6817238991775, 22.0096855596642})) < 1e-12);
    const Intervals fresh = model.prediction_intervals(two_new_rows().with_weights(values({1, 4})));
    CHECK(gap(fresh.upper, values({6.88072870504818, 22.25911596826053})) < 1e-12);
    CHECK_THAT(model.prediction_intervals(two_new_rows().features()).lower[0],
               near(0.49901954386055));
    CHECK_REFUSED(model.coefficient_intervals(95), "level", "95");
    CHECK_REFUSED(model.standard_errors_at(values({1, 2})), "1 columns", "2");
}

TEST_CASE("diagnostics equal R's") {
    const auto model = LeastSquares{}.fit(ten_weighted_rows());
    const Diagnostics rows = model.diagnostics(ten_weighted_rows());
    CHECK(gap(rows.leverages.tail(3),
              values({0.2537136669712, 0.16373972185565, 0.67779920820221})) < 1e-12);
    CHECK(gap(rows.standardized_residuals.tail(2),
              values({0.872618363999191, -2.117868307647545})) < 1e-12);
    CHECK(gap(rows.studentized_residuals.tail(2), values({0.852519525907818, -3.84795626309341})) <
          1e-12);
    CHECK(gap(rows.cooks_distances.tail(2), values({0.037273595266486, 2.3589153991279})) < 1e-12);
    CHECK_REFUSED(model.diagnostics(ten_rows().select_rows({1, 2})), "10 training rows", "2");

    const Dataset<> lone = table({0, 0, 0, 1}, {1, 2, 3, 10});
    CHECK(std::isnan(LeastSquares{}.fit(lone).diagnostics(lone).cooks_distances[3]));
}

TEST_CASE("without an intercept the summary is about zero, as R's") {
    const Summary summary =
        LeastSquares{.intercept = false}.fit(ten_rows().select_columns({"a"})).summary();
    REQUIRE(summary.terms.size() == 1);
    CHECK_THAT(summary.terms[0].standard_error, near(0.094284959309811));
    CHECK_THAT(summary.adjusted_r_squared, near(0.93545933844565));
    CHECK_THAT(summary.f, near(145.9410830190983));
}

TEST_CASE("the summary says what is aliased or undefined") {
    std::ostringstream text;
    text << LeastSquares{}.fit(table({3, 3, 3}, {0.1, 0.1, 0.1})).summary();
    CHECK_THAT(text.str(), mentions({"aliased", "R-squared: undefined"}));
}

TEST_CASE("a polynomial's inference is that of its raw powers in R") {
    const auto model = Polynomial{.degree = 2}.fit(ten_weighted_rows());
    CHECK(model.term_names() == std::vector<std::string>{"a", "a^2", "g=q", "g=r"});
    CHECK(gap(all_coefficients(model),
              values({0.5717876171561931, 1.4085369189697889, -0.0363211568551581,
                      2.1629979237644652, -0.8299160063016678})) < 1e-12);
    CHECK(gap(model.covariance().diagonal().cwiseSqrt(),
              values({0.4980104574245475, 0.1419313150712896, 0.0088945835148953,
                      0.3494869025561017, 0.4917408876343725})) < 1e-12);
    CHECK(gap(model.confidence_intervals(two_new_rows()).upper,
              values({4.2115346681018, 17.6613685330861})) < 1e-12);
    CHECK_THAT(model.diagnostics(ten_weighted_rows()).cooks_distances[9], near(0.973238441139126));
}

TEST_CASE("calibrating a line gives Fieller's interval") {
    // (y - 4 - 2.2 d)² = t² 0.9 (1 / m + 1 / 4 + d² / 5) for d = x - 1.5. On 2 degrees of freedom,
    // t² = 2 level² / (1 - level²).
    const auto line = LeastSquares{}.fit(four_points());
    for (const double y : {5.0, 20.0}) {
        const double noise = 0.9 * 2 * 0.81 / 0.19, rise = y - 4;
        const double a = 2.2 * 2.2 - noise / 5, c = rise * rise - noise * (1.0 / 3 + 1.0 / 4);
        const double half_width = std::sqrt(2.2 * rise * 2.2 * rise - a * c) / a;
        const Calibration found = calibrate(line, y, {.level = 0.9, .weight = 3});
        CHECK_THAT(found.x, near(1.5 + rise / 2.2));
        CHECK_THAT(found.lower, near(1.5 + 2.2 * rise / a - half_width));
        CHECK_THAT(found.upper, near(1.5 + 2.2 * rise / a + half_width));
        CHECK(found.extrapolated == (y == 20));
    }
    CHECK(calibrate(line, 5, {.level = 0.99}).upper == detail::infinity);
}

TEST_CASE("calibrating a curve inverts its prediction interval") {
    const auto curve =
        Polynomial{.degree = 2}.fit(table({1, 2, 3, 4, 5, 6}, {1.1, 3.9, 9.2, 15.8, 25.1, 36}));
    const Calibration found = calibrate(curve, 20);
    const Intervals band = curve.prediction_intervals(values({found.lower, found.x, found.upper}));
    CHECK(gap(values({band.upper[0], band.estimate[1], band.lower[2]}), values({20, 20, 20})) <
          1e-12);

    const auto bowl = Polynomial{.degree = 2}.fit(table({-2, -1, 0, 1, 2}, {4, 1, 0, 1, 4}));
    CHECK_REFUSED(calibrate(bowl, 2), "at 2 values");
    CHECK_REFUSED(calibrate(bowl, -1), "at 0 values");
    CHECK_REFUSED(calibrate(LeastSquares{}.fit(stack_loss()), 2), "one numeric column", "3");
}
