// A user's own models, which say how they are saved, shown and exported.

#include "io/models.hpp"
#include "support/scratch.hpp"

#include <ockham/compare/families.hpp>
#include <ockham/family.hpp>
#include <ockham/io/c_export.hpp>
#include <ockham/io/detail/model_needs.hpp>
#include <ockham/io/model_view.hpp>

#include <nlohmann/json.hpp>

namespace ockham::testing {
namespace {

/// A multiple of the first column.
class RatioModel : public Predictor<RatioModel, double> {
public:
    RatioModel(Schema columns, double ratio) : Predictor(std::move(columns)), ratio_(ratio) {}
    double predict_row(const auto& row) const { return ratio_ * row(0); }

    struct Traits {
        static constexpr const char* kind = "ratio";
        static Index size(const RatioModel& /*model*/) { return 1; }
        static std::vector<Index> columns_read(const RatioModel& /*model*/) { return {0}; }
        static Fields save(const RatioModel& model) { return {{"ratio", model.ratio_}}; }
        static RatioModel load(const FieldReader& stage, const Schema& columns) {
            return {columns, stage["ratio"].number()};
        }
        static void show(const RatioModel& model, ModelView& view) {
            view.add_line(model.ratio_, " times ", model.schema().column(0).name);
            view.fields += save(model);
        }
        static c99::Expr to_c(c99::Program& /*code*/, const RatioModel& model,
                              const c99::Cells& x) {
            return x[0] * model.ratio_;
        }
    };

private:
    double ratio_;
};

struct Ratio {
    RatioModel fit(const Dataset<>& data) const {
        return {data.schema(), data.target().sum() / data.features().col(0).sum()};
    }
};

/// The hyperbolic sine of a weighted sum of other models: both a blend and a change of scale.
class SinhOfBlend : public Predictor<SinhOfBlend, double, Missing::allow> {
public:
    SinhOfBlend(Schema columns, std::vector<AnyModel<>> models, Eigen::VectorXd weights)
        : Predictor(std::move(columns)), models_(std::move(models)), weights_(std::move(weights)) {}

    double predict_row(const auto& row) const {
        Eigen::VectorXd cells(schema().size());
        for (Index j = 0; j < cells.size(); ++j) cells[j] = row(j);
        double sum = 0;
        for (Index k = 0; const AnyModel<>& model : models_)
            sum += weights_[k++] * model.predict_one(cells);
        return std::sinh(sum);
    }

    struct Traits {
        static constexpr const char* kind = "sinh_of_blend";
        static std::vector<AnyModel<>> wrapped(const SinhOfBlend& blend) { return blend.models_; }
        static Index size(const SinhOfBlend& blend) { return blend.weights_.size(); }
        static Fields save(const SinhOfBlend& blend) { return {{"weights", blend.weights_}}; }
        static SinhOfBlend load(const FieldReader& stage, const Schema& columns,
                                const std::vector<AnyModel<>>& models) {
            return {columns, models, stage["weights"].finite(std::ssize(models))};
        }
        static c99::Expr to_c(c99::Program& code, const SinhOfBlend& blend, const c99::Cells& /*x*/,
                              const c99::Cells& predictions) {
            c99::Expr sum = code.variable(code.constant(0));
            for (Index k = 0; k < predictions.size(); ++k)
                code.add(sum, predictions[k] * blend.weights_[k]);
            return call("sinh", sum, [](auto x) { return std::sinh(x); });
        }
    };

private:
    std::vector<AnyModel<>> models_;
    Eigen::VectorXd weights_;
};

/// Its one field has a name that the file needs, and it has no C.
struct CarelessModel : Predictor<CarelessModel, double> {
    CarelessModel() : Predictor(Schema::unnamed(1)) {}
    double predict_row(const auto& /*row*/) const { return 0; }

    struct Traits {
        static constexpr const char* kind = "careless";
        static Fields save(const CarelessModel& /*model*/) { return {{"columns", 1}}; }
    };
};

AnyModel<> reloaded(const AnyModel<>& model) {
    return model_from_json<double, RatioModel, SinhOfBlend>(model_to_json(model)).model;
}

/// What the compiled C predicts for each row.
Eigen::VectorXd predicted_in_c(const AnyModel<>& model, const RowMatrix<double>& rows) {
    const ScratchFolder folder;
    folder.write("model.c", export_c(model).text);
    std::string body = "static const double x[] = {";
    for (const double cell : rows.reshaped<Eigen::RowMajor>())
        body += c99::literal(cell, false) + ",";
    const std::vector<double> printed = folder.run_exported(
        body + "0}; for (int i = 0; i < " + std::to_string(rows.rows()) +
        R"(; ++i) printf("%a\n", model_predict(x + i * model_inputs)); return model_self_test();)");
    REQUIRE(std::ssize(printed) == rows.rows());
    return Eigen::Map<const Eigen::VectorXd>(printed.data(), rows.rows());
}

TEST_CASE("a user's model behind a step is saved, loaded, shown and exported") {
    const Dataset<> data(RowMatrix<double>{{1, 7}, {3, 8}}, values({4, 6}), {{"a\nb"}, {"unused"}});
    const AnyModel<> model = reloaded(chained(data, Impute{}, Ratio{}));
    const RowMatrix<double> rows{{4, 0}, {detail::not_a_number, 0}};
    CHECK(model.find<RatioModel>() != nullptr);
    CHECK(model.predict(rows) == values({10, 5}));
    CHECK(predicted_in_c(model, rows) == values({10, 5}));
    CHECK(view_of(model).text == "2.5 times a\\x0ab\n");
    CHECK(view_of(model).steps == std::vector<std::string>{"Missing values are filled in."});
    CHECK(as_json(view_of(model).fields).dump() == R"({"ratio":2.5})");
    CHECK(Forecaster<>(model).columns().names() == std::vector<std::string>{"a\nb"});

    const std::string error = error_of([&] { model_from_json(model_to_json(model)); });
    CHECK_THAT(error, mentions({"'ratio'", "your own"}) && !mentions({"damaged"}));
}

TEST_CASE("models that wrap models are saved, loaded, shown and exported") {
    const Dataset<> train = table_with_gaps(80, 1), test = table_with_gaps(30, 2);
    // Two are k-NN, whose tables in C have the same names.
    std::vector<AnyModel<>> pipelines = pipelines_on(train);
    pipelines.pop_back();  // a blend, which would be nested too deeply here
    const SinhOfBlend inner(train.schema(), pipelines, values({1e-3, 0.02, 0.03, 0.04}));
    const SinhOfBlend outer(train.schema(), {inner, chained(train, Impute{}, Ratio{})},
                            values({0.1, 0.02}));
    const AnyModel<> loaded = reloaded(outer);
    REQUIRE(outer.predict(test).allFinite());
    CHECK(loaded.predict(test) == outer.predict(test));
    CHECK(model_to_json(loaded) == model_to_json(outer));
    CHECK(gap(predicted_in_c(loaded, test.features()), outer.predict(test)) < 1e-12);
    CHECK_THAT(view_of(loaded).text,
               mentions({"kind 'sinh_of_blend'", "Model 4 of 4", "nearest 4 of 80", "times size"}));
    CHECK(as_json(view_of(loaded).fields)["wrapped"][0]["wrapped"][3]["k"] == 4);
}

TEST_CASE("a wrapper has the size and the needs of what it wraps") {
    const Dataset<> data = table({1, 3}, {4, 6});
    const SinhOfBlend blend(data.schema(), {Ratio{}.fit(data), FixedLine{}.fit(data)},
                            values({1, 1}));
    CHECK(model_size<double>(blend) == 2 + 1 + 2);
    CHECK_FALSE(detail::ModelNeeds<double>(blend).takes_missing());
    CHECK(detail::ModelNeeds<double>(SinhOfBlend(data.schema(), {Mean{}.fit(data)}, values({1})))
              .takes_missing());
}

TEST_CASE("a user's model is refused where its traits fall short, or it could not be loaded") {
    CHECK_REFUSED(model_to_json(CarelessModel()), "'columns'", "another");
    CHECK_REFUSED(export_c(CarelessModel()), "'careless'", "to_c");
    AnyModel<> model = RatioModel(Schema::unnamed(1), 1);
    const auto wrap = [&] { model = SinhOfBlend(model.schema(), {model}, values({1})); };
    for (int k = 0; k < 4; ++k) wrap();
    CHECK(reloaded(model).predict_one({0.1}) == model.predict_one({0.1}));
    wrap();
    CHECK_REFUSED(model_to_json(model), "nested more than 16");
}

}  // namespace
}  // namespace ockham::testing
