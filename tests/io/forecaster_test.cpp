#include "io/models.hpp"

#include <ockham/io/forecaster.hpp>

namespace ockham::testing {
namespace {

Dataset<> rows_to_predict(std::vector<Column> columns, std::initializer_list<double> cells) {
    const Index width = std::ssize(columns);
    return Dataset<>::without_target(
        RowsView<double>(cells.begin(), std::ssize(cells) / width, width),
        Schema(std::move(columns)));
}

TEST_CASE("least squares gets exact intervals, behind steps too") {
    // With two degrees of freedom, Student's quantile is p √(2 / (1 - p²)) for a level of p.
    const double t = 0.9 * std::sqrt(2 / (1 - 0.81));
    const double half = t * std::sqrt(0.9 * (1 + 0.25 + 2.5 * 2.5 / 5));
    for (const char* kind : {"least_squares", "impute", "scale"}) {
        const Forecaster<> forecaster(version_1(kind), Conformal(values({1})));
        CHECK(forecaster.interval_method() == IntervalMethod::exact);
        const Forecast forecast = forecaster.predict(rows_to_predict({{"x"}}, {4}), 0.9);
        CHECK_THAT(forecast.lower[0], near(9.5 - half, 1e-10));
        CHECK_THAT(forecast.upper[0], near(9.5 + half, 1e-10));
    }
}

TEST_CASE("other models, and least squares after a search, get conformal intervals") {
    const Dataset<> rows = rows_to_predict({{"x"}}, {1});
    const Forecaster<> searched(version_1("selected"), Conformal(values({3, -1, 2})));
    CHECK(searched.columns().names() == std::vector<std::string>{"x"});
    CHECK_THAT(searched.predict(rows, 0.5).upper[0], near(2 + 2));
    CHECK_REFUSED(searched.predict(rows, 0.8), "3 held-out rows", "too few");
    CHECK_REFUSED(searched.predict(rows, 95), "level is 95");
    CHECK_REFUSED(Forecaster<>(version_1("tree")).predict(rows, 0.9), "no held-out errors");
}

TEST_CASE("a formula needs only its own columns, and is flagged at a pole") {
    const Forecaster<> forecaster(formula_model(linear_table(50, 3, 1), "1/x1"));
    const Forecast forecast = forecaster.predict(rows_to_predict({{"x1"}}, {0.5, 0}));
    CHECK(forecast.estimate[0] == 2);
    CHECK(forecast.flags == std::vector<RowFlag>{{1, RowFlag::Kind::undefined}});
}

TEST_CASE("doubtful rows are flagged, and the others are still predicted") {
    using enum RowFlag::Kind;
    constexpr double absent = detail::not_a_number;
    const Forecast forecast =
        Forecaster<>(version_1("basis"))
            .predict(rows_to_predict({{"z"}, {"other"}, {"x"}},
                                     {1, absent, 1, 1, 0, 0, absent, 0, 1, 100, 0, 1}));
    CHECK_THAT(forecast.estimate[0], near(6, 1e-8));
    CHECK(forecast.estimate.segment(1, 2).array().isNaN().all());
    CHECK_THAT(forecast.estimate[3], near(113.01, 1e-6));
    CHECK(forecast.flags ==
          std::vector<RowFlag>{
              {1, below_range, 0}, {1, undefined}, {2, missing, 1}, {3, above_range, 1}});

    const Forecast labelled =
        Forecaster<>(version_1("one_hot")).predict(rows_to_predict({{"x", {"b", "new"}}}, {0, 1}));
    CHECK(gap(labelled.estimate, values({6, 4})) < 1e-12);
    CHECK(labelled.flags == std::vector<RowFlag>{{1, unseen_level, 0}});

    const Forecast filled =
        Forecaster<>(version_1("impute")).predict(rows_to_predict({{"x"}}, {absent}));
    CHECK_THAT(filled.estimate[0], near(4));
    CHECK(filled.flags == std::vector<RowFlag>{{0, missing, 0}});
}

}  // namespace
}  // namespace ockham::testing
