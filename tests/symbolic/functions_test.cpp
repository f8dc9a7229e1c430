#include "symbolic/curves.hpp"

#include <ockham/symbolic/detail/jacobian.hpp>

namespace ockham::testing {
namespace {

TEST_CASE("Each further function is read, written, evaluated and differentiated") {
    struct Case {
        std::string text, latex;
        double value, slope;  // at 0.5
    };
    const double pi = std::numbers::pi, root_e = std::sqrt(std::numbers::e);
    const Case cases[] = {
        {"tan(x)", R"(\tan\left(x\right))", 0.5463024898437905, 1.2984464104095248},
        {"atan(x)", R"(\arctan\left(x\right))", 0.4636476090008061, 0.8},
        {"acos(x)", R"(\arccos\left(x\right))", pi / 3, -2 / std::numbers::sqrt3},
        {"sinh(x)", R"(\sinh\left(x\right))", (root_e - 1 / root_e) / 2, (root_e + 1 / root_e) / 2},
        {"cosh(x)", R"(\cosh\left(x\right))", (root_e + 1 / root_e) / 2, (root_e - 1 / root_e) / 2},
        {"log10(x)", R"(\log_{10}\left(x\right))", -0.3010299956639812, 2 / std::numbers::ln10},
        {"erf(x)", R"(\operatorname{erf}\left(x\right))", 0.5204998778130465, 0.8787825789354448},
        {"min(x, 1)", R"(\min\left(x, 1\right))", 0.5, 1},
        {"min(0, x)", R"(\min\left(0, x\right))", 0, 0},
        {"max(x, 1)", R"(\max\left(x, 1\right))", 1, 0},
        {"max(0, x)", R"(\max\left(0, x\right))", 0.5, 1}};
    for (const Case& one : cases) {
        INFO(one.text);
        const Formula formula = Formula::parse(one.text, {"x"});
        CHECK(formula.text() == one.text);
        CHECK(formula.latex() == one.latex);
        CHECK_THAT(formula({0.5}), near(one.value));
        CHECK_THAT(formula.simplified()({0.5}), near(one.value));

        using namespace detail::symbolic;
        const Expression parameter = FormulaNode{.fitted = true, .index = 0, .value = 0.5};
        const Customs none;
        detail::symbolic::curve::Jacobian jacobian(none);
        jacobian.evaluate(substituted(formula.nodes(), {1, parameter}),
                          {1, 1, [](Index, Index) { return 0.0; }}, 1);
        CHECK_THAT(jacobian.by(0)[0], near(one.slope));
    }
}

TEST_CASE("As a base e is Euler's number, and elsewhere a parameter or a column") {
    for (const char* text : {"e^x", "e**x", "pow(e, x)"})
        CHECK(Formula::parse(text, {"x"}).text() == "exp(x)");
    CHECK(Formula::parse("e^x", {"e", "x"})({2, 3}) == 8);
    check_parameters(
        CurveFit{.formula = "e^(-lambda*x) + e"}.fit(even_curve("exp(-2*x) + 5", 0, 2, 10)),
        {{"lambda", 2}, {"e", 5}}, 1e-9);
}

}  // namespace
}  // namespace ockham::testing
