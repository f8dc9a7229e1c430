// Expected values are R's: nls, vcov and confint, and for bands the delta method on deriv().

#include "symbolic/curves.hpp"

namespace ockham::testing {
namespace {

void check_interval(const ParameterInterval& found, double lower, double upper, double tolerance) {
    CHECK_THAT(found.lower / lower, near(1, tolerance));
    CHECK_THAT(found.upper / upper, near(1, tolerance));
}

TEST_CASE("Correlations, profile intervals and bands are those of R's nls") {
    const auto model = CurveFit{.formula = "V*x/(K + x)", .profile = 0.95}.fit(treated_enzyme());
    const CurveStatistics& fit = model.statistics();
    check_parameters(model, {{"V", 212.683742}, {"K", 0.06412128}}, 1e-7);
    CHECK(fit.degrees_of_freedom == 10);
    CHECK_THAT(fit.sum_of_squares, near(1195.4488144394, 1e-10));
    CHECK_THAT(fit.correlations()(0, 1), near(0.7650837, 1e-7));
    CHECK_THAT(fit.covariance()(0, 1), near(0.7650837 * 6.947155 * 0.00828095, 1e-7));
    // R interpolates the profile.
    check_interval(fit.intervals[0], 197.301948, 229.289133, 1e-5);
    check_interval(fit.intervals[1], 0.04692061, 0.08615713, 1e-5);

    const Dataset<> at = table({0.05, 0.5}, {0, 0}).with_names({"x"});
    const Intervals curve = confidence_band(model, at), fresh = prediction_band(model, at);
    CHECK(gap(curve.estimate, values({93.1832095, 188.5088805})) < 1e-7);
    CHECK(gap(curve.upper - curve.estimate, values({10.7994756, 9.8391104})) < 1e-6);
    CHECK(gap(fresh.estimate - fresh.lower, values({26.6481054, 26.2735788})) < 1e-6);
}

TEST_CASE("A profile interval is lopsided, or open, where the sum of squares is") {
    // R's BOD. The ends are the roots of S(k) = Ŝ (1 + t²/4); as k grows, S stays below that at
    // 99%.
    const Dataset<> data = table({1, 2, 3, 4, 5, 7}, {8.3, 10.3, 19, 16, 15.6, 19.8});
    const auto interval = [&](double level) {
        return CurveFit{.formula = "A*(1 - exp(-k*x0))", .profile = level}
            .fit(data)
            .statistics()
            .intervals[1];
    };
    check_interval(interval(0.95), 0.131397746702, 1.80816959474, 1e-5);
    CHECK(interval(0.99).upper == detail::infinity);
    CHECK_REFUSED(interval(95), "level", "95");
}

TEST_CASE("Error bars set the noise, where weights only share it out") {
    const Eigen::VectorXd bars = values({12, 12, 8, 8, 8, 8, 6, 6, 9, 9, 5, 5});
    const Dataset<> data = treated_enzyme().with_weights(bars.cwiseAbs2().cwiseInverse());
    const auto weighted = CurveFit{.formula = "V*x/(K + x)", .profile = 0.95}.fit(data);
    CHECK_THAT(weighted.parameters()[0].standard_error, near(4.92645345, 1e-6));
    check_interval(weighted.statistics().intervals[1], 0.054353996, 0.089341334, 1e-5);

    const auto known = CurveFit{.formula = "V*x/(K + x)", .error_bars = true}.fit(data);
    const CurveStatistics& fit = known.statistics();
    CHECK_THAT(fit.parameters[0].standard_error, near(4.05240229, 1e-6));
    CHECK_THAT(fit.reduced_chi_squared(), near(1.477895285, 1e-8));
    CHECK_THAT(fit.chi_squared_tail(), near(0.140331067, 1e-6));
    CHECK_THAT(fit.critical_value(0.95), near(1.959964, 1e-6));
    const Intervals curve = confidence_band(known, data), fresh = prediction_band(known, data);
    const Eigen::VectorXd added =
        (fresh.upper - fresh.estimate).cwiseAbs2() - (curve.upper - curve.estimate).cwiseAbs2();
    CHECK(gap(added.cwiseSqrt(), 1.959964 * bars) < 1e-6);
    CHECK_REFUSED((CurveFit{.formula = "a*x", .error_bars = true}.fit(treated_enzyme())),
                  "weights");
}

TEST_CASE("Relative error is nls with weights 1/fitted², and is chosen where it is likelier") {
    const auto asked =
        CurveFit{.formula = "V*x/(K + x)", .error = ErrorScale::relative}.fit(treated_enzyme());
    check_parameters(asked, {{"V", 202.539891}, {"K", 0.05074267}}, 1e-6);
    CHECK_THAT(asked.parameters()[0].standard_error, near(13.0550194, 1e-6));
    CHECK_THAT(asked.statistics().deviation, near(0.13653999, 1e-7));

    const Dataset<> exact = even_curve("1000*exp(-x/1.5) + 2*exp(-x/12)", 0, 40, 60);
    const Eigen::ArrayXd y = exact.target(), noise = normal_matrix(60, 1, 3);
    const CurveFit learner{.formula = "a*exp(-x/t) + b*exp(-x/u)"};
    const auto shared = learner.fit(exact.with_target(y * (1 + 0.03 * noise)));
    CHECK(shared.error_scale() == ErrorScale::relative);
    check_parameters(shared, {{"b", 2}, {"u", 12}}, 0.05);
    CHECK(learner.fit(exact.with_target(y + 0.02 * noise)).error_scale() == ErrorScale::absolute);
}

TEST_CASE("Parameters that cannot be told apart are named, and the others keep their errors") {
    const auto model = CurveFit{.formula = "a*b*x/(K + x) + 0*z"}.fit(treated_enzyme());
    const CurveStatistics& fit = model.statistics();
    CHECK(fit.confounded == std::vector<std::vector<Index>>{{0, 1}, {3}});
    CHECK(fit.status[0] == ParameterStatus::undetermined);
    CHECK(std::isnan(fit.parameters[1].standard_error));
    CHECK(fit.degrees_of_freedom == 10);
    CHECK_THAT(fit.parameters[2].standard_error, near(0.00828095, 1e-8));
}

}  // namespace
}  // namespace ockham::testing
