// The optimum of a known formula, and which of its equivalent forms is reported. The curves have no
// noise or little, so the optimum is at the values that made them.

#include "symbolic/curves.hpp"

#include <ockham/symbolic/detail/thin_qr.hpp>

namespace ockham::testing {
namespace {

SymbolicModel<double> unaided(const char* formula, const Dataset<>& data) {
    return CurveFit{.formula = formula}.fit(data);
}

TEST_CASE("Three peaks are found, and listed from left to right, at any scale and offset") {
    const Dataset<> unit = even_curve(
        "2*exp(-((x - 0.3)/0.05)**2) + 0.7*exp(-((x - 0.39)/0.03)**2) + "
        "0.2*exp(-((x - 0.8)/0.02)**2) + 1",
        0, 1, 150);
    const auto [scale, offset, height] = GENERATE(Catch::Generators::table<double, double, double>(
        {{1, 0, 1}, {1e-9, -3e-8, 1e-170}, {86400, 1.7e9, 1e12}}));
    const Eigen::VectorXd x = unit.features().array() * scale + offset;
    const auto model =
        unaided("a*exp(-((x-m)/s)**2) + b*exp(-((x-n)/r)**2) + c*exp(-((x-o)/q)**2) + d",
                Dataset{x, unit.target() * height}.with_names({"x"}));
    check_parameters(model,
                     {{"a", 2 * height},
                      {"b", 0.7 * height},
                      {"c", 0.2 * height},
                      {"s", 0.05 * scale},
                      {"r", 0.03 * scale},
                      {"q", 0.02 * scale}},
                     1e-6);
    CHECK_THAT((model.parameter("n") - offset) / scale, near(0.39, 1e-6));
}

TEST_CASE("Waves get positive amplitudes, frequencies below Nyquist's and phases within a turn") {
    const Dataset<> waves = even_curve("-2*sin(-1.1*x + 7) + 0.5*sin(2.9*x - 2)", 0, 99, 100);
    const double turn = 2 * std::numbers::pi;
    for (const std::uint64_t seed : {0U, 1U, 2U}) {
        check_parameters(
            CurveFit{.formula = "a*sin(w*x + p) + b*sin(v*x + q)", .seed = seed}.fit(waves),
            {{"a", 2}, {"w", 1.1}, {"p", turn - 7}, {"b", 0.5}, {"v", 2.9}, {"q", -2}}, 1e-8);
    }
    const Dataset<> wave = even_curve("-3*cos(2*pi*(x - 1)/8)", 0, 50, 60);
    check_parameters(unaided("a*cos(2*pi*(x - d)/T)", wave), {{"a", 3}, {"T", 8}, {"d", -3}}, 1e-8);
    check_parameters(unaided("a*cos(2*pi*f*x + p*pi/180)", wave), {{"f", 0.125}, {"p", 135}}, 1e-8);
    check_parameters(
        CurveFit{.formula = "a*cos(2*pi*(x - d)/T)", .bounds = {{"d", {0, 8}}}}.fit(wave),
        {{"a", 3}, {"d", 5}}, 1e-8);
}

TEST_CASE("Exponentials, doses from 0 and kinks need no starting values") {
    check_parameters(unaided("a*exp(-k*x) + b*exp(-l*x) + c*exp(-m*x)",
                             even_curve("exp(-9*x) - 2*exp(-0.5*x) + 3*exp(-2*x)", 0, 4, 30)),
                     {{"k", 0.5}, {"l", 2}, {"m", 9}, {"a", -2}}, 1e-7);
    check_parameters(
        unaided("d + (a - d)/(1 + (x/c)**h)", even_curve("9 - 8/(1 + (x/2e-9)**1.7)", 0, 1e-8, 12)),
        {{"a", 1}, {"d", 9}, {"c", 2e-9}, {"h", 1.7}}, 1e-8);
    check_parameters(
        unaided("a + b*max(x - m, 0)", even_curve("1 + 2*max(x - 2003.4, 0)", 1990, 2020, 31)),
        {{"m", 2003.4}, {"b", 2}}, 1e-9);
}

TEST_CASE("A narrow peak is found in a table that the search only samples") {
    const Dataset<> data = even_curve("5*exp(-((x - 7123)/2)**2) + 1", 0, 9999, 10'000, 0.01);
    check_parameters(unaided("a*exp(-((x-m)/s)**2) + c", data), {{"a", 5}, {"m", 7123}, {"s", 2}},
                     0.01);
}

TEST_CASE("A descent follows a narrow curved valley with no linear parameter to help") {
    const Dataset<> data = even_curve("exp(-5 + 6000/(x + 345))", 50, 125, 16);
    check_parameters(
        CurveFit{.formula = "exp(a + b/(x + c))", .initial = {{"a", -4}, {"b", 4000}, {"c", 250}}}
            .fit(data),
        {{"a", -5}, {"b", 6000}, {"c", 345}}, 1e-8);
}

TEST_CASE("Initial values pick a feature, but a bad guess does not spoil the fit") {
    const Dataset<> data =
        even_curve("5*exp(-(x - 10)**2) + 2*exp(-(x - 30)**2)", 0, 40, 120, 0.01);
    const auto from = [&](double place, double width) {
        return CurveFit{.formula = "a*exp(-((x-m)/s)**2)", .initial = {{"m", place}, {"s", width}}}
            .fit(data);
    };
    const auto smaller = from(29, -2);
    check_parameters(smaller, {{"a", 2}, {"m", 30}, {"s", -1}}, 0.01);
    CHECK(smaller.statistics().lower_sum_of_squares < smaller.statistics().sum_of_squares / 5);
    check_parameters(from(500, 1), {{"a", 5}, {"m", 10}}, 0.01);

    check_parameters(CurveFit{.formula = "a*sin(w*x)", .initial = {{"w", 1.7}}}.fit(
                         even_curve("sin(2*x)", 0, 40, 120, 0.01)),
                     {{"w", 2}}, 1e-3);
}

TEST_CASE("Bounded least squares meets the Karush-Kuhn-Tucker conditions") {
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
        const Eigen::MatrixXd a = normal_matrix(8, 5, seed).array() + 0.7;
        const Eigen::VectorXd b = 3 * normal_matrix(8, 1, seed + 100);
        const Eigen::VectorXd low = normal_matrix(5, 1, seed + 200).array() - 0.7;
        const Eigen::VectorXd high = low.array() + 1.5;
        const Eigen::VectorXd x = detail::symbolic::curve::bounded_least_squares(a, b, low, high);
        const Eigen::VectorXd pull = a.transpose() * (b - a * x);
        CHECK(((x + pull).cwiseMax(low).cwiseMin(high) - x).norm() < 1e-10);
    }
}

TEST_CASE("A bound holds a parameter as fixing it there would") {
    const Dataset<> data = treated_enzyme();
    // R: nls(rate ~ V*conc/(0.1 + conc)).
    for (const CurveFit& learner :
         {CurveFit{.formula = "V*x/(K + x)", .bounds = {{"K", {.low = 0.1}}}},
          CurveFit{.formula = "V*x/(K + x)", .fixed = {{"K", 0.1}}}}) {
        const auto model = learner.fit(data);
        check_parameters(model, {{"V", 233.018552978}, {"K", 0.1}}, 1e-8);
        CHECK_THAT(model.parameters()[0].standard_error, near(6.86417368149, 1e-8));
        CHECK(model.statistics().status[1] ==
              (learner.fixed.empty() ? ParameterStatus::at_bound : ParameterStatus::fixed));
    }
    const auto held = CurveFit{.formula = "200*x/(K + x)"}.fit(data);
    check_parameters(CurveFit{.formula = "V*x/(K + x)", .bounds = {{"V", {0, 200}}}}.fit(data),
                     {{"V", 200}, {"K", held.parameter("K")}}, 1e-9);

    CHECK_REFUSED((CurveFit{.formula = "a*x", .bounds = {{"a", {2, 1}}}}.fit(data)), "'a'",
                  "below");
    CHECK_REFUSED(
        (CurveFit{.formula = "a*x", .initial = {{"a", 3}}, .bounds = {{"a", {0, 1}}}}.fit(data)),
        "initial value of 'a' is 3", "from 0 to 1");
}

TEST_CASE("Each group gets its own peak, of a shared width") {
    const double places[] = {12, 47, 83};
    RowMatrix<double> x(180, 2);
    Eigen::VectorXd y(180);
    for (Index i = 0; i < 180; ++i) {
        const Index run = i % 3;
        x.row(i) << static_cast<double>(i) * 0.55, static_cast<double>(run);
        y[i] = (1 + x(i, 1)) * std::exp(-std::pow((x(i, 0) - places[run]) / 4, 2)) + 0.5;
    }
    const Dataset<> data(x, y, {{"x"}, {"run", {"p", "q", "r"}}});
    CurveFit learner{
        .formula = "a*exp(-((x-m)/s)**2) + c", .per_group = {"a", "m"}, .group = {"run"}};
    const auto model = learner.fit(data);
    check_parameters(model, {{"a[p]", 1}, {"a[r]", 3}, {"m[p]", 12}, {"m[q]", 47}, {"s", 4}}, 1e-8);
    CHECK(gap(model.predict(data), y) < 1e-9);

    learner.fixed = {{"a[q]", 2}};
    CHECK(learner.fit(data).statistics().degrees_of_freedom == 180 - 7);
    learner.group = {"x"};
    CHECK_REFUSED(learner.fit(data), "'x'", "labels");
}

TEST_CASE("A fit that stops at a limit has no standard errors") {
    const auto stopped = [](CurveFit learner) {
        learner.formula = "V*x/(K + x)";
        const auto model = learner.fit(treated_enzyme());
        CHECK(std::isnan(model.parameters()[0].standard_error));
        CHECK_REFUSED(confidence_band(model, treated_enzyme()), "converged");
        return model.stop_reason();
    };
    CHECK(stopped({.limits = {.iterations = 1}}) == StopReason::iterations);
    CHECK(stopped({.progress = [](const Progress&) { return false; }}) == StopReason::callback);
}

}  // namespace
}  // namespace ockham::testing
