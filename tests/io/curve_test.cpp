// A fitted curve in a model file, in C, and read backwards.

#include "support/scratch.hpp"
#include "symbolic/curves.hpp"

#include <ockham/io/c_export.hpp>
#include <ockham/io/inverse_forecaster.hpp>
#include <ockham/io/json.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/polynomial.hpp>

namespace ockham::testing {
namespace {

Dataset<> measurements(std::initializer_list<double> y) {
    return Dataset<>::without_target(values(y), Schema({Column{"y"}}));
}

TEST_CASE("A curve of every function keeps its values and its band in a file and in C") {
    const std::string law =
        "tan(k*x) + atan(k*x) + acos(k*x) + asin(k*x/2) + sinh(k*x) + cosh(k*x) + tanh(k*x) + "
        "log10(k + x) + log(k + x) + erf(k*x) + min(k, x) + max(x, k) + sqrt(k + x) + abs(x - k) + "
        "sin(k*x) - cos(k*x) + exp(-k*x) + (k*x)**k + (k - x)**2/(k + x)";
    const Dataset<> data = even_curve("3 + 9*x", 0, 1, 12, 0.3);
    const auto model =
        CurveFit{.formula = "a*(" + law + ") + b", .bounds = {{"k", {0.1, 0.9}}}, .profile = 0.9}
            .fit(data);
    REQUIRE(model.statistics().status[1] == ParameterStatus::fitted);
    const Intervals band = prediction_band(model, data);

    const SavedModel<> loaded = model_from_json(model_to_json(model));
    CHECK(model_to_json(loaded) == model_to_json(model));
    const Forecaster<> forecaster(loaded.model);
    CHECK(forecaster.predict(data, 0.95).upper == band.upper);
    CHECK(forecaster.of_true_curve().predict(data, 0.95).lower ==
          confidence_band(model, data).lower);

    const ScratchFolder folder;
    folder.write("model.c", export_c(model, {.level = 0.95}).text);
    const std::vector<double> printed = folder.run_exported(
        "for (int i = 0; i < 12; ++i) { double x = i / 11.0, low, high, y = model_interval(&x, "
        "&low, &high); printf(\"%a %a\\n\", y, high); }");
    REQUIRE(printed.size() == 24);
    const Eigen::Map<const RowMatrix<double>> from_c(printed.data(), 12, 2);
    CHECK(gap(from_c.col(0), band.estimate) < 1e-12);
    CHECK(gap(from_c.col(1), band.upper) < 1e-12);
}

TEST_CASE("A calibration curve is read backwards, with the interval that inverts its band") {
    const auto model = CurveFit{.formula = "V*x/(K + x)"}.fit(treated_enzyme());
    const InverseForecaster<> inverse(Forecaster<>(model), "x");
    const Forecast found =
        inverse.predict(measurements({150, 195, 210, 300, detail::not_a_number}), 0.95);
    // R: uniroot on the fit of nls and on the edges of its prediction band.
    CHECK_THAT(found.estimate[0], near(0.15343998, 1e-7));
    CHECK_THAT(found.lower[0], near(0.08915497, 1e-7));
    CHECK_THAT(found.upper[0], near(0.30497934, 1e-6));
    CHECK(found.upper[1] == detail::infinity);
    CHECK_THAT(model.predict_one({found.estimate[2]}), near(210));
    CHECK(found.estimate.tail(2).array().isNaN().all());
    using enum RowFlag::Kind;
    CHECK(found.flags == std::vector<RowFlag>{{2, above_range}, {3, no_solution}, {4, missing, 0}});
    CHECK_REFUSED(InverseForecaster<>(Forecaster<>(model), "t"), "'t'", "does not read");
}

TEST_CASE("Any model is read backwards where it is monotone") {
    // Fieller's interval for the line 0.7 + 2.2 x solves (y - f)² = t² s² (1 + 1/4 + (x - 1.5)²/5).
    const InverseForecaster<> line(Forecaster<>(LeastSquares{}.fit(four_points())), "x0");
    const Forecast found = line.predict(measurements({4}), 0.8);
    const double spread = 0.9 * 1.8856180832 * 1.8856180832;
    const double half = std::sqrt(1.25 * spread / (2.2 * 2.2 - spread / 5));
    CHECK_THAT(found.estimate[0], near(1.5));
    CHECK_THAT(found.lower[0], near(1.5 - half, 1e-9));
    CHECK_THAT(found.upper[0], near(1.5 + half, 1e-9));

    const auto bowl = Polynomial{.degree = 2}.fit(even_curve("x**2", -1, 3, 9));
    const Forecast both =
        InverseForecaster<>(Forecaster<>(bowl), "x").predict(measurements({0.5, 4}));
    CHECK(both.flags == std::vector<RowFlag>{{0, RowFlag::Kind::not_monotone}});
    CHECK_THAT(both.estimate[1], near(2, 1e-9));
}

}  // namespace
}  // namespace ockham::testing
