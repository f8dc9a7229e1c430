#include "symbolic/expressions.hpp"

namespace ockham::testing {
namespace {

TEST_CASE("Units are equal if their dimensions and sizes are") {
    const auto same = [](const char* a, const char* b) { return parse_unit(a) == parse_unit(b); };
    CHECK(same("N*m", "J"));
    CHECK(same("kg m**2 s^-3 A^-1", "V"));
    CHECK(same("m/s²", "N/kg"));
    CHECK(same("J/(mol·K)", "J/mol/K"));
    CHECK(same("L", "dm^3"));
    CHECK(same("kW*h", "kWh"));
    CHECK(same("µs", "us"));
    CHECK(same("Hz^(1/2)", "1/s^0.5"));
    CHECK(same("rad", "1"));
    CHECK_FALSE(same("km", "m"));
    CHECK_FALSE(same("ms", "m s"));
    CHECK_FALSE(same("deg", "1"));
    CHECK(parse_unit("km/s/Mpc").text() == "km/(s*Mpc)");
    CHECK(parse_unit("J/N").text() == "m");
}

TEST_CASE("A faulty unit is an error that names the fault") {
    CHECK_REFUSED(parse_unit("m/fortnight"), "'fortnight'");
    CHECK_REFUSED(parse_unit("J/kg*K"), "parentheses");
    CHECK_REFUSED(parse_unit("(m"), "')'");
    CHECK_REFUSED(parse_unit("m^"), "number");
    CHECK_REFUSED(parse_unit(""), "symbol");
    CHECK_REFUSED(parse_unit("m^(1/0)"), "exponent");
    CHECK_REFUSED(parse_unit("(m^900)^900"), "exponent");
    CHECK_REFUSED(parse_unit(std::string(100'000, '(')), "deeply");
    const Symbolic search{.units = {{"z", "m"}}};
    CHECK_REFUSED(search.fit(table_of("x", {"x"}, 1, 2)), "units", "'z'");
}

/// By how much a quantity's value grows if the metre is made 3 times smaller, and the second 5.
double growth_of(const std::string& unit) {
    std::string text = unit;
    std::ranges::replace(text, 'm', '3');
    std::ranges::replace(text, 's', '5');
    return Formula::parse(text, {})({});
}

TEST_CASE("With units, every formula keeps its meaning when the units change") {
    const Dataset<> data =
        with_noise(table_of("v*t + 4.9*t**2 + sin(t)", {"v", "t"}, 1, 5, 60), 0.2);
    for (const FormulaSearch kind :
         {FormulaSearch::guided, FormulaSearch::plain, FormulaSearch::linear}) {
        const Symbolic search{.search = kind,
                              .limits = {.iterations = 6},
                              .units = {{"v", "m/s"}, {"t", "s"}, {data.target_name(), "m"}}};
        const auto model = search.fit(data);
        CHECK(model.front().size() > 1);
        for (const ScoredFormula& member : model.front()) {
            std::vector<FormulaNode> nodes(member.formula.nodes().begin(),
                                           member.formula.nodes().end());
            for (const auto& [place, unit] : member.units)
                nodes.begin()[place].value *= growth_of(unit);
            const Formula converted(nodes, member.formula.vocabulary());
            INFO(member.formula.text());
            CHECK_THAT(converted({2.0 * 3 / 5, 4.0 * 5}) / member.formula({2, 4}), near(3, 1e-9));
        }
    }
}

TEST_CASE("A constant is given the unit that it needs") {
    const Dataset<> data = table_of("v*t + 4.9*t**2", {"v", "t"}, 1, 5, 60);
    const auto model =
        Symbolic{.units = {{"v", "m/s"}, {"t", "s"}, {data.target_name(), "m"}}}.fit(data);
    REQUIRE(model.units().size() == 1);
    const auto& [place, unit] = *model.units().begin();
    CHECK_THAT(model.expression().nodes().begin()[place].value, near(4.9, 1e-12));
    CHECK(unit == "m/s^2");
    CHECK(FixedFormula{model}.fit(data).units() == model.units());
}

}  // namespace
}  // namespace ockham::testing
