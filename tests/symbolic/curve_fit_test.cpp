#include "support/conformance.hpp"
#include "symbolic/expressions.hpp"

namespace ockham::testing {
namespace {

/// A plane in the first two columns, whatever they are called.
struct PlaneFit {
    template <Real T>
    SymbolicModel<T> fit(const Dataset<T>& data) const {
        return CurveFit{.formula = "a + b*" + data.names()[0] + " + c*" + data.names()[1]}.fit(
            data);
    }
};

TEST_CASE("CurveFit keeps the rules of every learner") {
    check_conformance(PlaneFit{}, {.skill = 0.3, .tolerance = 1e-6});
}

TEST_CASE("A weighted decay has the estimates and standard errors of R's nls") {
    const Dataset<> data =
        table({0, 1, 2, 3, 5, 7, 10, 14}, {10.1, 7.9, 6.6, 5.2, 3.9, 3.0, 2.4, 2.1})
            .with_names({"t"})
            .with_weights(values({1, 2, 1, 3, 1, 2, 1, 4}));
    const auto model = CurveFit{.formula = "a*exp(-b*t) + c"}.fit(data);
    const double expected[3][2] = {{8.058915589766, 0.10217200649207},
                                   {0.299833649591, 0.00923078937644},
                                   {1.991856392014, 0.06427584626319}};
    for (std::size_t k = 0; k < 3; ++k) {
        CHECK_THAT(model.parameters()[k].value, near(expected[k][0], 1e-7));
        CHECK_THAT(model.parameters()[k].standard_error, near(expected[k][1], 1e-7));
    }
    CHECK(model.stop_reason() == StopReason::converged);
}

TEST_CASE("Parameters are found with no values to start from, whatever the units") {
    const auto fitted = [](const char* formula, const char* law, double low, double high) {
        return CurveFit{.formula = formula}.fit(table_of(law, {"t"}, low, high));
    };
    CHECK_THAT(fitted("a*exp(-t/tau) + c", "5e-9*exp(-t/4e4) + 1e-9", 0, 2e5).parameter("tau"),
               near(4e4, 1e-9));
    CHECK_THAT(
        fitted("a*exp(-((t - m)/s)**2)", "7*exp(-((t - 656.3)/4)**2)", 600, 700).parameter("m"),
        near(656.3, 1e-9));
    CHECK_THAT(std::abs(fitted("a*sin(w*t + p)", "2*sin(4.3*t + 1)", 0, 10).parameter("w")),
               near(4.3, 1e-9));
    CHECK_THAT(fitted("k*t/(k + t)", "30*t/(30 + t)", 1, 100).parameter("k"), near(30, 1e-9));
}

TEST_CASE("CurveFit says what it cannot do") {
    const auto fit = [](const CurveFit& learner) { return learner.fit(four_points()); };
    CHECK(std::isnan(fit({.formula = "a*b*x0"}).parameters()[0].standard_error));
    CHECK_REFUSED(fit({.formula = "a*x + b"}), "none of the columns");
    CHECK_REFUSED(fit({.formula = "a*x0", .initial = {{"b", 1}}}), "'b'", "not a parameter");
    CHECK_REFUSED(fit({.formula = "a*log(x0 - 1)"}), "not finite");
    CHECK_REFUSED(CurveFit{.formula = "size*colour"}.fit(mixed_table(20, 1)), "'colour'", "labels");
    CHECK_REFUSED(fit({.formula = "a + b + c + d + e*x0"}), "5 parameters", "4 rows");
}

TEST_CASE("a curve is fitted to a few columns of a long table, alike on any threads and layout") {
    const RowMatrix<double> x = normal_matrix(20'000, 6, 1);
    const Eigen::VectorXd y = 3 * (-0.5 * x.col(4).array()).exp() + 2 * x.col(1).array();
    const CurveFit curve{.formula = "a*exp(-b*x4) + c*x1"};
    const auto model = curve.fit(Dataset{x, y});
    CHECK_THAT(model.parameter("a"), near(3, 1e-9));
    CHECK_THAT(model.parameter("b"), near(0.5, 1e-9));
    CHECK_THAT(model.parameter("c"), near(2, 1e-9));
    with_threads(1, [&] { CHECK(curve.fit(Dataset{x, y}).formula() == model.formula()); });

    Eigen::MatrixXd by_column = x;
    CHECK(gap(model.predict(by_column), y) < 1e-9);
    CHECK(model.predict(by_column) == model.predict(x));
    by_column(19'999, 5) = detail::not_a_number;
    CHECK_REFUSED(model.predict(by_column), "row 19999", "x5");
}

}  // namespace
}  // namespace ockham::testing
