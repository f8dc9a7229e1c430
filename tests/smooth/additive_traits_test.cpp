#include "smooth/additive_tables.hpp"
#include "support/stages.hpp"

#include <ockham/smooth/additive_family.hpp>

namespace ockham::testing {
namespace {

using AdditiveTraits = StageTraits<AdditiveModel<double>>;

/// Rows of the clinic, some beyond its ranges, with a new site, or with a cell missing.
Dataset<> awkward_clinic() {
    const Dataset<> plain = clinic_table(24, 5);
    RowMatrix<double> x = plain.features();
    for (Index j = 0; j < 6; ++j) x(j + 1, j) = detail::not_a_number;
    x.row(10) << 90, 60, 1, 2, 3, 4;
    x.row(11) << 5, 10, 2, -1, -3, 0;
    std::vector<Column> columns = plain.schema().columns();
    columns[2].levels.emplace_back("sometimes");
    columns[5].levels.emplace_back("e");
    return {x, plain.target(), columns};
}

TEST_CASE("an additive model is saved, shown and exported") {
    const auto model = Additive{}.fit(clinic_table(1500, 1));
    const Dataset<> rows = awkward_clinic();
    const Eigen::VectorXd expected = model.predict(rows);
    CHECK(reloaded(model).predict(rows) == expected);
    CHECK(gap(compiled_predictions(model, rows, false), expected) < 1e-12);
    CHECK(gap(compiled_predictions(model, rows, true), expected) < 1e-5);

    ModelView view;
    AdditiveTraits::show(model, view);
    CHECK_THAT(view.text,
               mentions({"smoker × bmi: a pair", "site: labels", "at c\n", "dose: a curve"}));
    REQUIRE(view.plots.size() == model.terms().size());
    const TermPlot& pair = *std::ranges::find(view.plots, "smoker × bmi", &TermPlot::term);
    CHECK(pair.column == "bmi");
    REQUIRE(pair.lines.size() == 2);
    CHECK(pair.lines[1].given == "smoker = yes");
    // The smokers' step is 4 tanh(4) high, and the two lines part by as much.
    const auto rise = [](const TermPlot::Line& line) {
        return line.values.back() - line.values[0];
    };
    CHECK_THAT(rise(pair.lines[1]) - rise(pair.lines[0]), near(4, 0.1));
    CHECK(AdditiveFamily<double>::settings(model).ends_with("columns and 2 pairs"));
}

TEST_CASE("an additive model's C has its gradient, at the ends of the ranges too") {
    const auto model = Additive{}.fit(clinic_table(600, 1));
    RowMatrix<double> x = awkward_clinic().features();
    for (const Index j : {0, 1, 3, 4}) {
        x(12, j) = model.schema().summary(j).low;
        x(13, j) = model.schema().summary(j).high;
    }
    c99::Program code("model", false, x.rows());
    c99::Cells cells = cells_of(Dataset<>(x, Eigen::VectorXd::Zero(x.rows())));
    for (c99::Expr& cell : cells) cell = code.independent(cell);
    const auto function = code.gradient_function(AdditiveTraits::to_c(code, model, cells), cells);
    REQUIRE(function);
    for (Index i = 0; i < x.rows(); ++i) {
        const auto in_c = [&](Index j) { return function->values[j][i]; };
        CHECK(gap(Eigen::VectorXd::NullaryExpr(6, in_c), model.gradient(x.row(i))) < 1e-10);
    }
}

TEST_CASE("a line in an additive model counts as one number, and unused columns are not read") {
    const auto model =
        Additive{}.fit(uniform_table(200, 3, 1, 0, [](const double* x) { return 2 * x[1]; }));
    CHECK(AdditiveTraits::size(model) == 2);
    CHECK(AdditiveTraits::columns_read(model) == std::vector<Index>{1});
    c99::Program code("model", false, 1);
    const Dataset<> far(values({0, 7, 0}).transpose(), values({0}));
    CHECK_THAT(AdditiveTraits::to_c(code, model, cells_of(far)).values[0], near(14, 1e-6));
}

TEST_CASE("damaged parts of an additive model are refused") {
    const auto model = Additive{}.fit(clinic_table(300, 1));
    const auto damaged = [&](const std::function<void(AdditiveTerm&)>& damage) {
        AdditiveParts parts = model.parts();
        damage(parts.terms[0]);
        return AdditiveModel<double>(model.schema(), parts);
    };
    CHECK_REFUSED(damaged([](AdditiveTerm& term) { term.axes.clear(); }), "0 axes");
    CHECK_REFUSED(damaged([](AdditiveTerm& term) { term.axes[0].column = 6; }), "column 6");
    CHECK_REFUSED(damaged([](AdditiveTerm& term) { term.axes[0].column = 5; }), "site", "labels");
    CHECK_REFUSED(damaged([](AdditiveTerm& term) { term.axes[0].knots[1] = 0; }), "ascending");
    CHECK_REFUSED(damaged([](AdditiveTerm& term) { term.errors.pop_back(); }), "coefficients");
    CHECK_REFUSED(damaged([](AdditiveTerm& term) { term.coefficients[0] = detail::infinity; }),
                  "finite");
}

}  // namespace
}  // namespace ockham::testing
