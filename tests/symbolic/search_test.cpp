#include "support/conformance.hpp"
#include "symbolic/expressions.hpp"

#include <ockham/stats/metrics.hpp>
#include <ockham/symbolic/budgeted_symbolic.hpp>
#include <ockham/symbolic/detail/expression.hpp>
#include <ockham/symbolic/detail/rational_relation.hpp>

namespace ockham::testing {
namespace {

/// The relative error of a search on a law, far outside the range that it saw.
double error_in_finding(const std::string& law, const std::vector<std::string>& names,
                        const Symbolic& search = {}) {
    const auto model = search.fit(table_of(law, names, 1, 3));
    const Dataset<> wider = table_of(law, names, 0.5, 6, 100, 2);
    UNSCOPED_INFO(law << " was found as " << model.formula());
    return gap(model.predict(wider), wider.target());
}

TEST_CASE("Symbolic keeps the rules of every learner, but a formula depends on units") {
    check_conformance(Symbolic{.max_size = 20, .limits = {.iterations = 2}},
                      {.column_shift = false,
                       .column_scale = false,
                       .target_shift = false,
                       .target_scale = false,
                       .weight_scale = false});
}

TEST_CASE("Laws of several shapes are found exactly") {
    CHECK(error_in_finding("a*b/(a + b)", {"a", "b"}) < 1e-12);
    CHECK(error_in_finding("2.5*a*exp(-0.7*b/c)", {"a", "b", "c"}) < 1e-12);
    CHECK(error_in_finding("sqrt(a**2 + b**2)", {"a", "b", "idle"}) < 1e-12);
    CHECK(error_in_finding("a*b - 3*sin(c) + 1", {"a", "b", "c"}) < 1e-12);
}

TEST_CASE("Ratios of polynomials, and their roots, are found outright") {
    const Symbolic brief{.limits = {.iterations = 16}};
    CHECK(error_in_finding("q/((a - b)**2 + (c - d)**2 + 0.3)", {"q", "a", "b", "c", "d"}, brief) <
          1e-12);
    CHECK(error_in_finding("q/sqrt(a**2 - 1.7*a*b*cos(t) + b**2)", {"q", "a", "b", "t"}, brief) <
          1e-12);
}

TEST_CASE("A relation among polynomials is the lowest one, and an approximation is none") {
    using detail::symbolic::RationalRelation;
    Eigen::ArrayXXd z = normal_matrix(100, 3, 1).array();
    z.col(2) = (z.col(2) > 0).cast<double>();  // so that z² = z, which says nothing of the target
    const auto ratio = RationalRelation::find(z, 3 * z.col(0) * z.col(2) / (2 + z.col(1).square()));
    REQUIRE(ratio.has_value());
    REQUIRE(ratio->above.size() == 1);
    REQUIRE(ratio->below.size() == 2);
    CHECK(ratio->above[0].exponents == std::vector<Index>{1, 0, 1});
    CHECK(ratio->below[1].exponents == std::vector<Index>{0, 2, 0});
    CHECK_THAT(ratio->above[0].coefficient / ratio->below[0].coefficient, near(1.5, 1e-10));
    CHECK_FALSE(RationalRelation::find(z.leftCols(1), z.col(0).exp()).has_value());
}

TEST_CASE("Numbers are made exact where the fit is no worse, and only there") {
    const Symbolic search{.limits = {.iterations = 10}};
    const Dataset<> cone = table_of("pi*r**2*h/3", {"r", "h"}, 1, 3);
    CHECK(search.fit(cone).formula() == "pi/3*r**2*h");
    CHECK(search.fit(cone).stop_reason() == StopReason::converged);
    CHECK(search.fit(with_noise(cone, 1e-3)).formula() == "pi/3*r**2*h");
    CHECK(search.fit(to_float(cone)).formula() == "pi/3*r**2*h");
    const auto other = search.fit(table_of("1.0471*r**2.001", {"r"}, 1, 3));
    CHECK(other.formula() == "1.0471*r**2.001");
}

TEST_CASE("Columns in extreme units, or with a large offset, are fitted as well as any") {
    const Symbolic search{.limits = {.iterations = 20}};
    for (const Dataset<>& data : {table_of("6.674e-11*m/r**2", {"m", "r"}, 1e24, 9e24),
                                  table_of("1e-30*a/b + 1e-30", {"a", "b"}, 1e-30, 9e-30),
                                  table_of("2*(t - 1.7e9) + 5", {"t"}, 1.7e9, 1.7e9 + 60)}) {
        CHECK(gap(search.fit(data).predict(data), data.target()) < 1e-8);
    }
    const Dataset<> flat = table({1, 2, 3, 4}, {100.1, 100.1, 100.1, 100.1});
    CHECK(search.fit(flat).formula() == "100.1");
}

TEST_CASE("Errors fall as the search goes on and along the front, and are those of predict") {
    const Dataset<> data = mixed_table(150, 5).with_weights(random_weights(150, 6));
    for (const FormulaSearch kind :
         {FormulaSearch::guided, FormulaSearch::plain, FormulaSearch::linear}) {
        double lowest_seen = detail::infinity;
        const auto watch = [&](const Progress& now) {
            CHECK(now.error <= lowest_seen);
            lowest_seen = now.error;
            return true;
        };
        const Symbolic search{.search = kind, .limits = {.iterations = 6}, .progress = watch};
        const auto model = search.fit(data);
        double previous = detail::infinity;
        for (Index k = 0; const ScoredFormula& member : model.front()) {
            const Eigen::VectorXd predicted = model.choose(k++).predict(data);
            CHECK(member.error == mse(data.target(), predicted, data.weights()));
            CHECK(member.error < std::exchange(previous, member.error));
        }
        CHECK(previous < data.target_summary().deviation * data.target_summary().deviation / 2);
    }
}

TEST_CASE("A seed gives one front on any number of threads") {
    const Dataset<> data = with_noise(table_of("a*sin(b) + c/a", {"a", "b", "c"}, 1, 3), 0.3);
    for (const FormulaSearch kind :
         {FormulaSearch::guided, FormulaSearch::plain, FormulaSearch::linear}) {
        Symbolic search{.search = kind, .limits = {.iterations = 5}, .seed = 4};
        std::vector<std::string> one, two;
        with_threads(1, [&] { one = search.fit(data).formulas(); });
        with_threads(2, [&] { two = search.fit(data).formulas(); });
        CHECK(one == two);
        search.seed = 5;
        CHECK(search.fit(data).formulas() != one);
    }
}

TEST_CASE("Overflow does not win") {
    using enum Operation;
    const Dataset<> data = table({1, 2, 800}, {2, 4, 1600});
    for (const FormulaSearch kind :
         {FormulaSearch::guided, FormulaSearch::plain, FormulaSearch::linear}) {
        const Symbolic search{.functions = {add, multiply, exp}, .search = kind};
        CHECK(gap(search.fit(data).predict(data), data.target()) < 1e-12);
    }
}

TEST_CASE("Formulas keep to the given functions, numbers, size and depth") {
    using enum Operation;
    const Dataset<> data = table_of("x**3 + 2*x + 1", {"x"}, -2, 2, 50);
    for (const FormulaSearch kind : {FormulaSearch::plain, FormulaSearch::linear}) {
        const Symbolic koza{
            .functions = {add, subtract, multiply}, .constants = {1, 2, 3, 4, 5}, .search = kind};
        const auto model = koza.fit(data);
        CHECK(gap(model.predict(data), data.target()) < 1e-12);
        for (const FormulaNode& node : model.expression().nodes()) {
            CHECK(node.operation <= multiply);
            if (node.operation == number)
                CHECK(std::ranges::count(koza.constants, node.value) == 1);
        }
    }
    const Symbolic narrow{.functions = {add, multiply, sin},
                          .max_size = 11,
                          .max_depth = 5,
                          .limits = {.iterations = 4}};
    const auto limited = narrow.fit(with_noise(data, 0.1));
    CHECK(limited.front().size() > 2);
    for (const ScoredFormula& member : limited.front()) {
        CHECK(member.formula.size() <= 11);
        CHECK(member.formula.depth() <= 5);
        CHECK(detail::symbolic::OperationSet(narrow.functions).covers(member.formula.nodes()));
    }
}

TEST_CASE("The user's functions are searched with, and numbers are fitted inside them") {
    const CustomFunction erf{.name = "erf", .unary = [](double x) { return std::erf(x); }};
    const CustomFunction larger{.name = "max",
                                .binary = [](double a, double b) { return std::max(a, b); }};
    const Dataset<> points = table_of("x", {"x", "y"}, -2, 2);
    const Eigen::ArrayXd x = points.features().col(0), y = points.features().col(1);
    const Dataset<> data = points.with_target(3 * (0.8 * x).unaryExpr(erf.unary) + x.max(y));
    const Symbolic search{.functions = {Operation::add, Operation::multiply},
                          .custom = {erf, larger}};
    const auto model = search.fit(data);
    CHECK(gap(model.predict(data), data.target()) < 1e-12);
    CHECK_THAT(model.formula(), mentions({"3*erf(", "0.8*x)", "max("}));
}

TEST_CASE("A search starts from the user's formulas, and resumes from a front") {
    const std::string law = "sin(a*b)*exp(-a/c)/(1 + c*tanh(b))";
    Symbolic brief{.starts = {"k*sin(a*b)*exp(-a/c)/(1.1 + c*tanh(b))"},
                   .limits = {.iterations = 1}};
    CHECK(error_in_finding(law, {"a", "b", "c"}, brief) < 1e-12);

    const Dataset<> data = with_noise(table_of(law, {"a", "b", "c"}, 1, 3), 0.02);
    const auto first = Symbolic{.limits = {.iterations = 8}}.fit(data);
    brief.starts = first.formulas();
    CHECK(brief.fit(data).front().back().error <= first.front().back().error * (1 + 1e-9));
}

TEST_CASE("A large table is searched on a sample, and fitted whole") {
    const Dataset<> data =
        with_noise(table_of("1.234567*x + 0.7654321", {"x"}, -1, 1, 30'000), 0.01);
    const auto model = Symbolic{.max_size = 5, .limits = {.iterations = 2}}.fit(data);
    const Eigen::ArrayXd x = data.features().array() - data.schema().summary(0).mean;
    const double slope = (x * data.target().array()).sum() / x.square().sum();
    CHECK_THAT(model.predict_one({1}) - model.predict_one({0}), near(slope, 1e-7));
}

TEST_CASE("Noise earns no formula, on repeated measurements either") {
    const Symbolic search{.limits = {.iterations = 10}};
    const Dataset<> noise(normal_matrix(200, 3, 1), normal_matrix(200, 1, 2));
    CHECK(search.fit(noise).expression().size() == 1);
    std::vector<Index> rows(600);
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<Index>(i % 40);
    const Dataset<> repeated = noise.select_rows(rows);
    CHECK(search.fit(repeated).expression().size() > 20);
    CHECK(search.fit(repeated.with_groups(rows)).expression().size() < 12);
}

TEST_CASE("A few noisy rows are not interpolated") {
    for (const Index rows : {5, 10}) {
        const Dataset<> data = with_noise(table_of("3*x", {"x"}, 1, 9, rows), 0.3);
        const auto model = Symbolic{.limits = {.iterations = 8}}.fit(data);
        CHECK(model.expression().size() <= 5);
        CHECK(model.front().size() <= 5);
    }
}

TEST_CASE("A budgeted search gives up on a table without a law, but not on a hard law") {
    const Dataset<> plane = with_noise(table_of("a + b", {"a", "b", "c"}, 1, 3, 2000), 0.5);
    CHECK(BudgetedSymbolic{}.fit(plane).stop_reason() == StopReason::patience);
    // Its residuals are large, but smooth.
    const Dataset<> ripples =
        table_of("sin(a*b)*cos(3*a - b**2) + abs(sin(a + 2*b))", {"a", "b"}, 1, 4, 2000);
    CHECK(BudgetedSymbolic{}.fit(ripples).stop_reason() == StopReason::iterations);
}

TEST_CASE("A rounded formula has its own score") {
    const Dataset<> data = table({1, 2, 3}, {1.23456789123, 2.46913578246, 3.70370367369});
    const ScoredFormula rounded = Symbolic{}.fit(data).rounded(2, data);
    CHECK(rounded.formula.text() == "1.2*x0");
    CHECK_THAT(rounded.error, near(std::pow(0.03456789123, 2) * 14 / 3, 1e-12));
}

TEST_CASE("Limits and the callback stop a search, and bad options are refused") {
    const Dataset<> data = linear_table(60, 2, 1);
    const auto reason = [&](const Symbolic& search) { return search.fit(data).stop_reason(); };
    CHECK(reason({.limits = {.seconds = 0.01}}) == StopReason::seconds);
    CHECK(reason({.limits = {.target_error = 1}}) == StopReason::target_error);
    CHECK(reason({.progress = [](const Progress&) { return false; }}) == StopReason::callback);
    CHECK_REFUSED(reason({.max_size = 0}), "max_size", "0");
    CHECK_REFUSED(reason({.functions = {Operation::number}}), "functions", "number");
    CHECK_REFUSED(reason({.functions = {Operation::add}, .starts = {"sin(x0)"}}), "uses sin");
    CHECK_REFUSED(reason({.max_size = 2, .starts = {"x0 + x1"}}), "size 3", "max_size is 2");
    CHECK_REFUSED(operation_named("sech"), "'sech'");
}

}  // namespace
}  // namespace ockham::testing
