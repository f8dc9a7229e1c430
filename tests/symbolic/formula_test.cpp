#include "symbolic/random_trees.hpp"

#include <ockham/symbolic/detail/factorize.hpp>

namespace ockham::testing {
namespace {

Formula of_xy(std::string_view text) { return Formula::parse(text, {"x", "y"}); }

TEST_CASE("Formulas are read with Python's precedence") {
    CHECK(of_xy("-x**2")({3, 0}) == -9);
    CHECK(of_xy("2**-x")({1, 0}) == 0.5);
    CHECK(of_xy("x^y^2")({2, 3}) == 512);
    CHECK(of_xy("x - y - 1")({5, 2}) == 2);
    CHECK(of_xy("x/y*2")({6, 3}) == 4);
    CHECK(of_xy(" pow(x, y) + square(.5e1)\n")({2, 3}) == 33);
    CHECK_THAT(of_xy("arcsin(1)/pi + ln(exp(x))")({2, 0}), near(2.5));
}

TEST_CASE("A formula that cannot be read is refused at the place") {
    CHECK_REFUSED(of_xy("x + z"), "character 5", "'z'", "x, y");
    CHECK_REFUSED(of_xy("2x"), "character 2", "operator");
    CHECK_REFUSED(of_xy("sin(x"), "end", "')'");
    CHECK_REFUSED(of_xy("gamma(x)"), "character 1", "no function 'gamma'");
    CHECK_REFUSED(of_xy(""), "end", "a number");
    CHECK_REFUSED(of_xy("1e999"), "double");
    CHECK_REFUSED(of_xy(std::string(100'000, '(')), "nested", "4000");
    const Formula deepest = of_xy(std::string(1999, '-') + 'x');
    CHECK(of_xy(deepest.text())({3, 0}) == -3);
    std::string sum = "x";
    for (int k = 0; k < 100'000; ++k) sum += "+x";
    CHECK_REFUSED(of_xy(sum), "2000 nodes");
    CHECK_REFUSED(Formula({{.operation = Operation::add}}, {"x"}), "node 0");
    CHECK_REFUSED(Formula({{.operation = Operation::variable, .index = 1}}, {"x"}), "node 0");
    CHECK_REFUSED(Formula({{}, {}}, {"x"}), "2 trees");
    CHECK_REFUSED(of_xy("x")({1}), "2 variables", "given 1");
}

TEST_CASE("Each notation keeps the order of evaluation") {
    const Formula formula = of_xy("(x - (y + 1))/(2*abs(y)) - (-x)**2*sqrt(y)**1.5");
    CHECK(formula.text() == "(x - (y + 1))/(2*abs(y)) - (-x)**2*sqrt(y)**1.5");
    CHECK(of_xy("asin(x)/y**2 + 1e-20").latex() ==
          "\\frac{\\arcsin\\left(x\\right)}{y^{2}} + 1 \\cdot 10^{-20}");
    CHECK(of_xy("1/(4*pi)*x + y/(2*pi/3)").text() == "1/(4*pi)*x + y/(2*pi/3)");
}

TEST_CASE("No operation is protected, and no number is shortened") {
    CHECK(of_xy("1/x")({0.0005, 0}) == 2000);
    CHECK(of_xy(of_xy("0.0004*x").text())({10000, 0}) == 4);
    CHECK(std::isnan(of_xy("log(x)")({-1, 0})));
    CHECK(std::isinf(of_xy("1/x")({0, 0})));
}

TEST_CASE("Names become distinct identifiers that Python does not misread") {
    const Vocabulary words{
        "top speed (km/h)", "lambda", "2nd", "a b", "a_b", "温度", "pi", "gamma"};
    const std::vector<std::string> expected = {
        "top_speed_km_h", "lambda_", "x2nd", "a_b_3", "a_b", "x5", "pi_", "gamma"};
    CHECK(words.variables() == expected);
    CHECK_REFUSED(Vocabulary({"x"}, {{.name = "sin", .unary = std::negate{}}}), "'sin'");
    CHECK_REFUSED(Vocabulary({"x"}, {{.name = "f"}}), "'f'", "unary");
}

TEST_CASE("A random formula's text reads back as the same function, bit for bit") {
    RandomTrees trees;
    for (int trial = 0; trial < 2000; ++trial) {
        const detail::symbolic::Expression tree = trees.next();
        const Formula again = Formula::parse(trees.text(tree), trees.data.names());
        const double before = trees.at(tree, trial % 40),
                     after = trees.at(again.nodes(), trial % 40);
        CAPTURE(trees.text(tree));
        REQUIRE((before == after || (std::isnan(before) && std::isnan(after))));
    }
}

TEST_CASE("Simplifying finds the usual forms") {
    const auto simple = [](std::string_view text) { return of_xy(text).simplified().text(); };
    CHECK(simple("x + 0 + 1*x - y + y") == "2*x");
    CHECK(simple("x*y*x/y") == "x**2");
    CHECK(simple("exp(x)*exp(y)") == "exp(x + y)");
    CHECK(simple("log(exp(x))") == "x");
    CHECK(simple("cos(x - pi/2)") == "sin(x)");
    CHECK(simple("y*(x/y + 1)") == "x + y");
    CHECK(simple("sqrt(x**2)") != "x");
    CHECK(std::isnan(of_xy("sin(0/0 + y)").simplified()({1, 1})));
    CHECK_NOTHROW(simple("837**7**887*exp(x)**2/(1 + y*x) - exp(37 - x)**7*pi"));
}

TEST_CASE("Simplifying a random formula keeps its values, and never lengthens it") {
    for (const double low : {-2.0, 0.1}) {
        RandomTrees trees(low);
        Index compared = 0, shortened = 0;
        for (int trial = 0; trial < 4000; ++trial) {
            const detail::symbolic::Expression tree = trees.next();
            const auto simple = detail::symbolic::Factorizer(trees.problem.primitives)(tree);
            REQUIRE(simple.size() <= tree.size());
            shortened += simple.size() < tree.size() ? 1 : 0;
            for (Index row = 0; row < 6; ++row) {
                if (!trees.is_tame(tree, row)) continue;
                ++compared;
                CAPTURE(trees.text(tree), trees.text(simple));
                REQUIRE_THAT(trees.at(simple, row), near(trees.at(tree, row), 1e-7));
            }
        }
        CHECK(compared > 10'000);
        CHECK(shortened > 500);
    }
}

TEST_CASE("Intervals hold every value of a random formula") {
    RandomTrees trees;
    for (int trial = 0; trial < 2000; ++trial) {
        const detail::symbolic::Expression tree = trees.next();
        const auto range = detail::symbolic::range_of(tree, trees.problem.primitives.box, {});
        if (range.may_diverge || range.may_be_undefined) continue;
        const double value = trees.at(tree, trial % 40);
        CAPTURE(trees.text(tree), value, range.low, range.high);
        REQUIRE(range.holds(value));
    }
}

TEST_CASE("Poles are told from loose bounds") {
    const auto has_pole = [](std::string_view text) {
        return detail::symbolic::has_pole(of_xy(text).nodes(), {2, {1, 3}}, {});
    };
    CHECK(has_pole("1/(x - 2.0001)"));
    CHECK(has_pole("log(abs(x - y))"));
    CHECK(has_pole("sqrt(x - y + 1)"));
    CHECK(has_pole("1/cos(x)"));
    CHECK_FALSE(has_pole("1/(x*x - 2*x + 2)"));
    CHECK_FALSE(has_pole("sqrt(x*x + y*y - 2*x*y + 0.01)"));
}

}  // namespace
}  // namespace ockham::testing
