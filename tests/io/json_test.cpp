#include "io/models.hpp"
#include "support/scratch.hpp"

#include <ockham/io/forecaster.hpp>
#include <ockham/io/json/base64.hpp>

#include <nlohmann/json.hpp>

#include <clocale>

namespace ockham::testing {
namespace {

constexpr double no_value = detail::not_a_number;

/// The error for a version-1 file whose checksum is removed and whose value at `pointer` is
/// changed.
std::string error_after_edit(const std::string& kind, const std::string& pointer,
                             const nlohmann::json& value) {
    nlohmann::json document = nlohmann::json::parse(content_of(version_1_file(kind)));
    document.erase("checksum");
    document[nlohmann::json::json_pointer(pointer)] = value;
    return error_of([&] { model_from_json(document.dump()); });
}

// Each file's description gives its data. These files are never regenerated.
TEST_CASE("a version-1 file of each kind predicts what the mathematics says") {
    const auto check = [](const char* kind, std::initializer_list<double> row, double expected,
                          double tolerance = 1e-12) {
        INFO(kind);
        CHECK_THAT(version_1(kind).predict_one(row), near(expected, tolerance));
    };
    check("constant", {9}, 4);
    for (const char* line : {"linear", "least_squares", "tuned", "impute", "scale"})
        check(line, {10}, 22.7);
    check("impute", {no_value}, 4);
    check("penalized", {4}, 102);
    check("robust", {10}, 20);
    check("sgd", {250}, 500, 1e-3);
    check("sgd", {400}, 800, 1e-2);
    check("polynomial", {2005}, 27);
    check("knn", {1}, 5);
    check("knn", {3}, (4.0 / 2 + 6.0 / 2 + 100) / 2);
    check("tree", {1.5}, 0.5);
    check("tree", {1.6}, 10.5);
    check("tree_levels", {1}, 10);
    check("tree_levels", {2}, 0);
    check("tree_levels", {no_value}, 10);
    for (const char* boosted : {"boosting", "ensemble"}) check(boosted, {3}, 5 + 2.5 + 1.25);
    check("forest", {0}, 0);
    check("forest", {1}, 10);
    check("selected", {no_value, 10}, 20);
    check("one_hot", {1}, 6);
    check("one_hot", {2}, 4);
    check("pca", {5, 0}, 2.9);  // (5, 0) projects on (1, 2)
    check("powers", {5}, 25);
    check("splines", {0.5}, 1.5 * 0.5 - 0.5 * 0.125);
    check("basis", {2, 9}, 2 + std::log(2) + 3 + 0.5 + 8 + 18 + 2.0 / 9, 1e-8);
    check("symbolic", {4, 0.5},
          2 + std::exp(0.5) - std::log(4) * std::sin(4) / std::cos(0.5) + std::tanh(4) +
              std::asin(0.5) + 3.5 + 2 + 16 - 0.5);
    CHECK_THAT(load_model<float>(version_1_file("float")).model.predict_one({10}),
               near(22.7, 1e-6));
}

TEST_CASE("a version-1 file keeps inference, choices, ranges and errors") {
    const AnyModel<> line = version_1("least_squares");
    const auto& fit = *line.get_if<LeastSquaresModel<double>>();
    CHECK_THAT(fit.standard_errors()[0], near(std::sqrt(0.9 / 5)));
    CHECK_THAT(fit.summary().r_squared, near(1 - 1.8 / 26));
    CHECK(fit.residual_degrees_of_freedom() == 2);
    CHECK(line.rows_outside(values({-0.1, 0, 3, 3.1})) == std::vector<Index>{0, 3});

    CHECK(gap(version_1("polynomial").find<PolynomialModel<double>>()->coefficients(),
              values({12024012, -6006, 1})) < 1e-14);
    CHECK(version_1("tuned").find<Tuning>()->chosen == 1);
    CHECK_THAT(version_1("tuned").find<Tuning>()->scores[1].value, near(985.0 / 441));
    CHECK(version_1("selected").find<ColumnChoice>()->columns == Subset{1});
    CHECK(version_1("tree").find<TreeModel<double>>()->sse() == 1);
    CHECK(version_1("tree").find<Tuning>() == nullptr);
    const SavedModel<> saved = load_model(version_1_file("knn"));
    CHECK(saved.target == "y");
    CHECK(saved.held_out.margin(0.9) == 18);
}

TEST_CASE("saving a loaded model loses nothing") {
    for (const auto& entry : std::filesystem::directory_iterator(test_file("models/v1"))) {
        if (entry.path().stem() == "float") continue;
        INFO(entry.path());
        nlohmann::json before = nlohmann::json::parse(content_of(entry.path()));
        const nlohmann::json after = nlohmann::json::parse(model_to_json(load_model(entry.path())));
        before["version"] = 3;
        before["checksum"] = after["checksum"];
        for (const nlohmann::json& change : nlohmann::json::diff(before, after))
            CHECK(change.at("op") == "add");
    }
}

TEST_CASE("a version-2 file's packed lists hold what Python's struct and base64 wrote") {
    // Both files have the points x = 0 to 32 with the target x².
    for (const char* name : {"models/v2/knn.json", "models/v2/tree.json"}) {
        const SavedModel<> saved = load_model(test_file(name));
        for (const double x : {0, 1, 17, 31}) CHECK(saved.model.predict_one({x + 0.25}) == x * x);
        nlohmann::json before = nlohmann::json::parse(content_of(test_file(name)));
        const nlohmann::json after = nlohmann::json::parse(model_to_json(saved));
        before["version"] = 3;
        before["checksum"] = after["checksum"];
        CHECK(after == before);
    }
}

TEST_CASE("a version-3 file's intervals follow its description") {
    const SavedModel<> saved = load_model(test_file("models/v3/interval_shape.json"));
    const Dataset<> rows(values({0, 1.5, 3}), values({0, 0, 0}), {{"x"}});
    // The sizes are 1, 2 and 3, the margin is 19, and the floor is -20.
    const Forecast found = Forecaster<>(saved.model, saved.held_out).predict(rows, 0.95);
    CHECK(gap(found.upper - found.estimate, values({19, 38, 57})) < 1e-14);
    CHECK(gap(found.lower, values({found.estimate[0] - 19, -20, -20})) < 1e-14);
}

TEST_CASE("base64 gives the test vectors of RFC 4648, and reads them back") {
    const std::string word = "foobar";
    const char* const expected[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (std::size_t size = 0; size <= 6; ++size) {
        CHECK(detail::json::to_base64(word.substr(0, size)) == expected[size]);
        CHECK(detail::json::from_base64(expected[size]) == word.substr(0, size));
    }
    CHECK_REFUSED(detail::json::from_base64("Zm9/"), "base64");
}

TEST_CASE("names that look like packed lists stay text") {
    const std::vector<Column> columns = {
        {"float64", {"uint8", "Zm9v", "float32", "\\", "uint32\":\"Zg=="}}};
    const SavedModel<> saved{ConstantModel<double>(Schema(columns), 1), "float64", "uint8"};
    const SavedModel<> loaded = model_from_json(model_to_json(saved));
    CHECK(loaded.model.schema().columns() == columns);
    CHECK(loaded.target == "float64");
    CHECK(loaded.description == "uint8");
}

template <Real T>
void check_reloaded_pipelines(const Dataset<T>& train, const Dataset<T>& test) {
    for (const AnyModel<T>& model : pipelines_on(train)) {
        const AnyModel<T> loaded = model_from_json<T>(model_to_json(model)).model;
        CHECK(loaded.predict(test) == model.predict(test));
        CHECK(loaded.rows_outside(test) == model.rows_outside(test));
    }
}

TEST_CASE("pipelines predict the same bits after loading, in double and in float") {
    const Dataset<> train = table_with_gaps(80, 1), test = table_with_gaps(50, 2);
    check_reloaded_pipelines(train, test);
    check_reloaded_pipelines(to_float(train), to_float(test));

    const Dataset<> wide = linear_table(40, 11, 3);
    const auto pipeline = Pipeline{Standardize{}, Impute{}, FixedLine{}}.fit(wide);
    CHECK(model_from_json(model_to_json(pipeline)).model.predict(wide) == pipeline.predict(wide));
    const auto forty = LeastSquares{}.fit(linear_table(60, 40, 3));
    const AnyModel<> reloaded = model_from_json(model_to_json(forty)).model;
    CHECK(reloaded.find<LeastSquaresModel<double>>()->covariance() == forty.covariance());
    const LinearModel<double> line = FixedLine{}.fit(wide);
    const AnyModel<> loaded = model_from_json(model_to_json(line)).model;
    for (Index i = 0; i < wide.rows(); ++i)
        CHECK(loaded.predict_one(wide.features().row(i)) ==
              line.predict_one(wide.features().row(i)));
}

TEST_CASE("extreme numbers and awkward names survive a file") {
    const std::vector<Column> columns = {
        {"</script>\"\\\n"}, {"[[[[[[[[[[[[[[[[[[[[", {"=1+1", "Größe", ""}}, {"checksum"}};
    const Eigen::VectorXd slopes = values({5e-324, -0.0, 1.0 / 3, 0.1, 1.7976931348623157e308});
    const LinearModel<double> line({Schema(columns), false}, {.slopes = slopes});
    const AnyModel<> loaded = model_from_json(model_to_json(line)).model;
    CHECK(loaded.schema().columns() == columns);
    CHECK(loaded.find<LinearModel<double>>()->coefficients() == slopes);
    CHECK(std::signbit(loaded.find<LinearModel<double>>()->coefficients()[1]));
    CHECK_REFUSED(model_to_json(ConstantModel<double>(Schema({Column{"Gr\xF6\xDF"}}), 1)), "UTF-8");
}

TEST_CASE("a decimal comma in the locale changes no file") {
    struct Comma : std::numpunct<char> {
        char do_decimal_point() const override { return ','; }
    };
    const ScratchFolder folder;
    const auto model =
        Knn{.k = 3, .weighting = Weighting::inverse_distance}.fit(table({1, 1, 2}, {4, 6, 100}));
    const std::string plain = model_to_json(model);
    const std::locale before = std::locale::global(std::locale(std::locale::classic(), new Comma));
#ifndef _WIN32
    // The C library's locale is another setting, and needs one to be compiled.
    folder.run("localedef -i de_DE -f ISO-8859-1 ./comma >/dev/null 2>&1");
    setenv("LOCPATH", (folder / "").c_str(), 1);
    if (std::setlocale(LC_NUMERIC, "comma") == nullptr)
        WARN("no German locale: only the C++ locale is tested");
    unsetenv("LOCPATH");
#endif
    save_model(folder / "modèle.json", model);
    const AnyModel<> loaded = load_model(folder / "modèle.json").model;
    std::setlocale(LC_NUMERIC, "C");
    std::locale::global(before);
    CHECK(folder.read("modèle.json") == plain);
    CHECK(loaded.predict_one({1}) == 5);
    CHECK(model_to_json(loaded) == plain);
}

TEST_CASE("a user's own code is refused, not dropped") {
    struct Zero {
        Eigen::VectorXd predict(const Dataset<>& data) const {
            return Eigen::VectorXd::Zero(data.rows());
        }
    };
    const Dataset<> data = four_points();
    CHECK_REFUSED(model_to_json(AnyModel<>(Zero{}, data.schema())), "stage 1", "cannot be saved");
    const Basis own{{Term::of("twice", [](double x) { return 2 * x; }, data.names()[0])}};
    CHECK_REFUSED(model_to_json(chained(data, own, FixedLine{})), "'twice'", "cannot be saved");
    const CustomFunction half{"half", [](double x) { return x / 2; }};
    CHECK_REFUSED(model_to_json(formula_model(data, "half(x0)", {half})), "half(x0)",
                  "cannot be saved");
}

TEST_CASE("a file that is cut short or has any byte changed is refused, or is the same model") {
    const std::string text = GENERATE(model_to_json(version_1("tree_levels")),
                                      model_to_json(load_model(test_file("models/v2/knn.json"))));
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
        CHECK_REFUSED(model_from_json(text.substr(0, at)), "cannot load");
        std::string changed = text, again = text;
        changed[at] ^= 1;
        error_of([&] { again = model_to_json(model_from_json(changed)); });
        CHECK(again == text);
    }
    CHECK(model_to_json(model_from_json(nlohmann::json::parse(text).dump(7))) == text);
}

TEST_CASE("errors say what is wrong with a file") {
    CHECK_THAT(error_after_edit("tree", "/version", 4), mentions({"version 4", "newer"}));
    CHECK_THAT(error_after_edit("tree", "/format", "other"), mentions({"not an Ockham model"}));
    CHECK_THAT(error_after_edit("tree", "/checksum", "0"), mentions({"damaged", "checksum"}));
    CHECK_THAT(error_after_edit("tree", "/stages/0/kind", "net"), mentions({"'net'"}));
    CHECK_THAT(error_after_edit("tree", "/stages/0/left/0", 2), mentions({"damaged", "node 0"}));
    CHECK_THAT(error_after_edit("tree", "/stages/0/left/0", (1LL << 32) + 1),
               mentions({"own nodes"}));
    CHECK_THAT(error_after_edit("tree", "/stages/0/column/0", 1), mentions({"model's columns"}));
    CHECK_THAT(error_after_edit("tree", "/stages/0/value/1", "a"),
               mentions({"stages[0].value[1] must be a number"}));
    CHECK_THAT(error_after_edit("knn", "/stages/0/k", 4), mentions({"Knn.k is 4"}));
    CHECK_THAT(error_after_edit("knn", "/stages/0/k", -1), mentions({"stages[0].k", "whole"}));
    CHECK_THAT(error_after_edit("knn", "/held_out_errors/3", 0), mentions({"ascend"}));
    CHECK_THAT(error_after_edit("least_squares", "/stages/0/means/2", 0),
               mentions({"means has 3 entries"}));
    CHECK_THAT(error_after_edit("powers", "/stages/1/columns/0/name", "w"),
               mentions({"needs the column 'w'"}));
    CHECK(error_after_edit("tree", "/a_later_field", 1) == "no error");
    CHECK_REFUSED(load_model(version_1_file("float")), "load_model<float>");
    CHECK_REFUSED(load_model(version_1_file("absent")), "absent.json", "No such file");
    CHECK_REFUSED(load_model(test_file("models")), "directory");
    CHECK_REFUSED(load_model(test_file("exam.csv")), "not an Ockham model");
}

TEST_CASE("a file past a limit is refused before it is read or built") {
    CHECK_REFUSED(model_from_json("{\"a\":" + std::string(1'000'000, '[')), "nested more than 16");
    CHECK_THAT(error_after_edit("polynomial", "/stages/0/degree", 1'000'000'000),
               mentions({"at most 8192"}));
    CHECK_THAT(error_after_edit("tree", "/stages/64", 0), mentions({"65 stages"}));
    skip_without_shell();  // and so without /dev/zero and sparse files
    CHECK_REFUSED(load_model("/dev/zero"), "not an Ockham model");
    const ScratchFolder folder;
    std::filesystem::resize_file(folder.write("sparse.json", "{"), (1LL << 32) + 1);
    CHECK_REFUSED(load_model(folder / "sparse.json"), "at most 4294967296");
}

}  // namespace
}  // namespace ockham::testing
