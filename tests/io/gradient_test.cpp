// Gradients, in the library and in compiled C, against central differences of the predictions.

#include "io/models.hpp"
#include "support/scratch.hpp"

#include <ockham/io/c_export.hpp>
#include <ockham/linear.hpp>
#include <ockham/prepare.hpp>
#include <ockham/subset/selected.hpp>
#include <ockham/validate/tuned.hpp>

namespace ockham::testing {
namespace {

/// The sum of the squares of its columns, by a loop in C that has a gradient of its own.
class SquaresModel : public Predictor<SquaresModel, double> {
public:
    explicit SquaresModel(Schema columns) : Predictor(std::move(columns)) {}

    double predict_row(const auto& row) const { return row(0) * row(0) + row(1) * row(1); }
    Eigen::VectorXd gradient_row(const double* row) const {
        return values({2 * row[0], 2 * row[1]});
    }

    struct Traits {
        static constexpr const char* kind = "squares";

        static c99::Expr to_c(c99::Program& code, const SquaresModel& /*model*/,
                              const c99::Cells& cells) {
            const std::string sum = code.helper(
                "sum", "static @ $_sum(const @ z[]) { return z[0] * z[0] + z[1] * z[1]; }\n");
            const std::string twice =
                code.helper("twice",
                            "static void $_twice(const @ z[], @ out[]) {\n    for (int j = 0; j < "
                            "2; ++j) out[j] = 2 * z[j];\n}\n");
            const c99::Expr value =
                cells[0].with(sum + "(" + code.array(cells) + ")", [&](Index i) {
                    return std::pow(cells[0].values[i], 2) + std::pow(cells[1].values[i], 2);
                });
            const std::vector slopes{(cells[0] * 2.0).values, (cells[1] * 2.0).values};
            return with_partials(value, cells, code.call_for_array(twice, cells, slopes));
        }
    };
};

struct Squares {
    SquaresModel fit(const Dataset<>& data) const { return SquaresModel(data.schema()); }
};

/// The product of the predictions of two models, which it wraps.
class ProductModel : public Predictor<ProductModel, double> {
public:
    ProductModel(const AnyModel<>& a, const AnyModel<>& b) : Predictor(a.schema()), parts_{a, b} {}

    double predict_row(const auto& row) const {
        const Eigen::VectorXd cells =
            Eigen::VectorXd::NullaryExpr(schema().size(), [&](Index j) { return row(j); });
        return parts_[0].predict_one(cells) * parts_[1].predict_one(cells);
    }
    Eigen::VectorXd gradient_row(const double* row) const {
        const RowsView<double> cells(row, 1, schema().size());
        return parts_[0].gradient(cells) * parts_[1].predict_one(cells) +
               parts_[1].gradient(cells) * parts_[0].predict_one(cells);
    }

    std::string without_gradient() const {
        return parts_[parts_[0].has_gradient() ? 1 : 0].without_gradient();
    }

    struct Traits {
        static constexpr const char* kind = "product";
        static std::vector<AnyModel<>> wrapped(const ProductModel& model) { return model.parts_; }
        static c99::Expr to_c(c99::Program&, const ProductModel&, const c99::Cells&,
                              const c99::Cells& inner) {
            return inner[0] * inner[1];
        }
    };

private:
    std::vector<AnyModel<>> parts_;
};

/// A model with no gradient.
struct StairsModel : Predictor<StairsModel, double> {
    explicit StairsModel(Schema columns) : Predictor(std::move(columns)) {}
    double predict_row(const auto& row) const { return row(0) > 0 ? 1 : 0; }

    struct Traits {
        static constexpr const char* kind = "stairs";
        static c99::Expr to_c(c99::Program& code, const StairsModel&, const c99::Cells& cells) {
            return choose(exceeds(cells[0], 0), code.constant(1), code.constant(0));
        }
    };
};

Eigen::VectorXd differences(const AnyModel<>& model, const Eigen::RowVectorXd& row) {
    Eigen::VectorXd slopes = Eigen::VectorXd::Zero(row.size());
    for (Index j = 0; j < row.size(); ++j) {
        if (model.schema().column(j).categorical() || std::isnan(row[j])) continue;
        const double step = 1e-5 * model.schema().summary(j).deviation;
        Eigen::RowVectorXd above = row, below = row;
        above[j] += step;
        below[j] -= step;
        slopes[j] = (model.predict_one(above) - model.predict_one(below)) / (2 * step);
    }
    return slopes;
}

using Cases = std::vector<std::pair<AnyModel<>, Dataset<>>>;

/// Models that between them have every differentiable step and operation, with rows to try.
Cases smooth_cases() {
    const Dataset<> mixed = mixed_table(60, 3), others = mixed_table(20, 4);
    const Dataset<> holes = table_with_gaps(80, 1), more_holes = table_with_gaps(20, 2);
    const Dataset<> three = linear_table(60, 3, 4), wide = linear_table(40, 7, 5);
    const Dataset<> beyond =
        three.with_features(RowMatrix<double>(1.7 * three.features()), three.schema());
    const Dataset<> positive =
        three.with_features(RowMatrix<double>(three.features().array().exp()), three.schema());
    const Basis basis{{Term::log("x0"), Term::root("x1"), Term::reciprocal("x2"),
                       Term::power("x0", 1.5), Term::product("x1", "x2"), Term::ratio("x0", "x2")},
                      true};
    const AnyModel<> line = FixedLine{}.fit(three), cubic = Polynomial{.degree = 3}.fit(three);
    const Dataset<> reordered = three.select_columns({"x2", "x0"});
    Cases cases = {
        {Mean{}.fit(three), three},
        {BlendModel<double>(three.schema(), {{"log", 0.25, LogScaleModel<double>(cubic, 1.1, 0, 1)},
                                             {"line", 0.75, line}}),
         three},
        {FixedLine{}.fit(mixed), others},
        {Polynomial{.degree = 4}.fit(three), beyond},
        {Polynomial{.degree = 3, .interactions = false}.fit(mixed), others},
        {chained(holes, Impute{.indicate_missing = true}, Standardize{}, OneHot{}, FixedLine{}),
         more_holes},
        {chained(holes, Powers{.degree = 3}, Impute{}, FixedLine{}), more_holes},
        {chained(holes, Splines{}, Impute{}, FixedLine{}), more_holes},
        {chained(mixed, MinMax{}, Pca{.components = 3}, Polynomial{}), others},
        {chained(three, Splines{}, FixedLine{}), beyond},
        {ProductModel(FixedLine{}.fit(mixed),
                      ProductModel(chained(mixed, Splines{}, FixedLine{}), Mean{}.fit(mixed))),
         others},
        {chained(positive, basis, FixedLine{}), positive},
        {chained(wide, SavitzkyGolay{.window = 5}, StandardNormalVariate{}, FixedLine{}), wide},
        {chained(three, Pca{.components = 2}, Squares{}), three},
        {SelectedModel<double>(three.schema(), {0, 2},
                               Polynomial{}.fit(three.select_columns({"x0", "x2"}))),
         three},
        {PipelineModel<double, ScaleModel<double>, AnyModel<>>(
             three.schema(), {Standardize{}.fit(three), Polynomial{}.fit(reordered)}),
         three},
        {Tuned{std::vector{Polynomial{.degree = 2}, Polynomial{.degree = 3}}}.fit(three), three},
        {PipelineModel<double, ScaleModel<double>, ProductModel>(
             three.schema(), {MinMax{}.fit(three), ProductModel(line, cubic)}),
         three}};
    for (const char* formula :
         {"-x0**2*sin(x1)/cos(x2/9) + exp(-x0)*log(x1) - sqrt(x2)**3 + x0**tanh(x1)",
          "asin(x0/50)*acos(x1/50) + atan(x2)*tan(x0/50) + sinh(x1/9)/cosh(x2/9) + log10(x0)",
          "erf(x0 - x1) + abs(x1 - x2) + min(x0, x2) + 2*max(x1, 1) + 2**x0"})
        cases.emplace_back(formula_model(positive, formula), positive);
    return cases;
}

constexpr Index tried_rows = 20;

TEST_CASE("gradients match central differences, behind every step") {
    for (Index k = 0; const auto& [model, rows] : smooth_cases()) {
        INFO("model " << k++);
        REQUIRE(model.has_gradient());
        for (Index i = 0; i < tried_rows; ++i) {
            const Eigen::RowVectorXd row = rows.features().row(i);
            CHECK(gap(model.gradient(row), differences(model, row)) < 1e-6);
        }
    }
}

TEST_CASE("gradients in C match central differences, and are in the self-test") {
    const Cases cases = smooth_cases();
    for (const bool use_float : {false, true}) {
        std::string code, main_body;
        const std::string real = use_float ? "float" : "double";
        for (Index k = 0; const auto& [model, rows] : cases) {
            const std::string name = std::string("m") + std::to_string(k++);
            const CSource source = export_c(model, {name, use_float}, rows);
            REQUIRE(source.gradient_difference.has_value());
            CHECK(*source.gradient_difference <=
                  (use_float ? 1e-3 : 1e-11) * source.prediction_range);
            code += source.text;
            main_body += "{ static const " + real + " x[] = {";
            for (Index c = 0; c < tried_rows * rows.cols(); ++c)
                main_body += c99::literal(rows.features().data()[c], use_float) + ",\n";
            main_body += c99::Program(name, use_float, 0).spell(R"(};
                @ g[$_inputs];
                if ($_self_test() != 0) return 1;
                for (const @ *row = x; row < x + sizeof x / sizeof x[0]; row += $_inputs) {
                    if ($_gradient(row, g) != $_predict(row)) return 2;
                    for (int j = 0; j < $_inputs; ++j) printf("%a\n", (double)g[j]);
                } })");
        }
        const ScratchFolder folder;
        folder.write("model.c", code);
        const std::vector<double> printed = folder.run_exported(main_body);
        const double* next = printed.data();
        for (Index k = 0; const auto& [model, rows] : cases) {
            INFO("model " << k++ << " in " << real);
            for (Index i = 0; i < tried_rows; ++i, next += rows.cols()) {
                CHECK(gap(Eigen::VectorXd::Map(next, rows.cols()),
                          differences(model, rows.features().row(i))) < (use_float ? 1e-3 : 1e-6));
            }
        }
    }
}

TEST_CASE("the self-test notices a wrong gradient") {
    const Dataset<> data = linear_table(30, 2, 1);
    std::string text = export_c(Polynomial{}.fit(data)).text;
    text.insert(text.find("gradient[1] = ") + 14, "1e-6 + ");
    const ScratchFolder folder;
    folder.write("model.c", text);
    CHECK(folder.run_exported(R"(printf("%d", model_self_test());)") == std::vector{8.0});
}

TEST_CASE("gradients have their exact values, also where a factor is 0 or a function is a user's") {
    const Dataset<> data = linear_table(30, 2, 1);
    CHECK(formula_model(data, "x0**3 + x1").gradient({0, 5}) == values({0, 1}));
    CHECK(formula_model(data, "sqrt(x0*x1)").gradient({4, 0})[0] == 0);
    CHECK(formula_model(data, "log(x0)").gradient({-1, 0}).hasNaN());
    CHECK(FixedLine{}.fit(to_float(data)).gradient({7, 8}) == values({1, -0.5}));
    const auto cube = [](double x) { return x * x * x; };
    CHECK(gap(formula_model(data, "cube(x1)", {{"cube", cube}}).gradient({1, 2}), values({0, 12})) <
          1e-9);
    CHECK(
        gap(Pipeline{Basis{{Term::of("cube", cube, "x1")}}, FixedLine{}}.fit(data).gradient({1, 2}),
            values({0, 12})) < 1e-9);
}

TEST_CASE("a model without a gradient says so, and bad rows are refused") {
    const Dataset<> data = linear_table(30, 2, 1);
    const AnyModel<> stairs = PipelineModel<double, ScaleModel<double>, StairsModel>(
        data.schema(), {Standardize{}.fit(data), StairsModel(data.schema())});
    CHECK_FALSE(stairs.has_gradient());
    CHECK_REFUSED(stairs.gradient({1, 2}), "no gradient", "'stairs'");
    const CSource source = export_c(ProductModel(chained(data, Splines{}, FixedLine{}), stairs));
    CHECK(source.text.find("gradient") == std::string::npos);
    const ScratchFolder folder;
    folder.write("model.c", source.text);
    CHECK(folder.run_exported(R"(printf("%d", model_self_test());)") == std::vector{0.0});

    const auto line = FixedLine{}.fit(data);
    CHECK_REFUSED(line.gradient({1, 2, 3}), "3 columns");
    CHECK_REFUSED(line.gradient({1, detail::not_a_number}), "x1");
    CHECK_REFUSED(line.gradient(data.features()), "gradient takes a vector");
}

TEST_CASE("k-NN is named as having no gradient") {
    const Dataset<> data = linear_table(30, 2, 1);
    CHECK_REFUSED(chained(data, Standardize{}, Knn{}).gradient({1, 2}), "nearest neighbours");
}

}  // namespace
}  // namespace ockham::testing
