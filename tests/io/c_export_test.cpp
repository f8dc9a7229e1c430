// Exported code is compiled as C and as C++, run, and compared with the model.

#include "io/models.hpp"
#include "support/scratch.hpp"

#include <ockham/io/c/probes.hpp>
#include <ockham/io/c_export.hpp>
#include <ockham/io/csv.hpp>
#include <ockham/trees/detail/tree_nodes.hpp>

namespace ockham::testing {
namespace {

/// Exported models, each with rows to run it on. They share one compilation.
class ExportBatch {
public:
    struct Outcome {
        Eigen::VectorXd predictions;
        std::vector<Index> outside;
    };

    /// Options that give the next model a name of its own.
    COptions options(bool use_float = false) const {
        return {std::string("m") + std::to_string(counts_.size()), use_float};
    }

    void add(const CSource& source, const RowMatrix<double>& rows, bool use_float = false) {
        const std::string name = options().name, real = use_float ? "float" : "double";
        code_ += source.text;
        main_ += "{ static const " + real + " x[] = {";
        for (const double cell : rows.reshaped<Eigen::RowMajor>())
            main_ += detail::c::literal(cell, use_float) + ",\n";
        main_ += "0};\nif (" + name + "_self_test() != 0) return 1;\nfor (int i = 0; i < " +
                 std::to_string(rows.rows()) + "; ++i) printf(\"%a %d\\n\", (double)" + name +
                 "_predict(x + i * " + name + "_inputs), " + name + "_in_range(x + i * " + name +
                 "_inputs)); }\n";
        counts_.push_back(rows.rows());
    }

    std::vector<Outcome> run() const {
        const ScratchFolder folder;
        folder.write("model.c", code_);
        const std::vector<double> printed = folder.run_exported(main_);
        std::vector<Outcome> outcomes;
        for (std::size_t at = 0; const Index count : counts_) {
            Outcome& outcome = outcomes.emplace_back(Outcome{Eigen::VectorXd(count), {}});
            for (Index i = 0; i < count; ++i) {
                outcome.predictions[i] = printed.at(at++);
                if (printed.at(at++) == 0) outcome.outside.push_back(i);
            }
        }
        return outcomes;
    }

private:
    std::string code_, main_;
    std::vector<Index> counts_;
};

/// Checks the compiled code against each model at its rows, and the difference that was reported.
template <Real T>
void check_exports(const std::vector<std::pair<AnyModel<T>, Dataset<T>>>& cases, bool use_float,
                   double tolerance) {
    ExportBatch batch;
    std::vector<CSource> sources;
    for (const auto& [model, rows] : cases) {
        sources.push_back(export_c(model, batch.options(use_float), rows));
        batch.add(sources.back(), rows.features().template cast<double>(), use_float);
    }
    for (std::size_t k = 0; const auto& [predictions, outside] : batch.run()) {
        const auto& [model, rows] = cases[k];
        INFO("model " << k << (use_float ? " in float" : " in double"));
        const Eigen::VectorXd expected = model.predict(rows).template cast<double>();
        const double difference = (predictions - expected).cwiseAbs().maxCoeff();
        CHECK(gap(predictions, expected) <= tolerance);
        CHECK_THAT(sources[k++].largest_difference, near(difference, 1e-13));
        CHECK(outside == model.rows_outside(rows));
    }
}

TEST_CASE("every kind of model and step runs in C as it does here") {
    std::vector<std::pair<AnyModel<>, Dataset<>>> cases;
    for (const auto& entry : std::filesystem::directory_iterator(test_file("models/v1"))) {
        if (entry.path().stem() == "float") continue;
        const AnyModel<> model = load_model(entry.path()).model;
        cases.emplace_back(
            model, Dataset<>::without_target(detail::c::draw_rows<double>(model.schema(), 3),
                                             model.schema()));
    }
    const Dataset<> train = table_with_gaps(80, 1), test = table_with_gaps(60, 2);
    for (const AnyModel<>& model : pipelines_on(train)) cases.emplace_back(model, test);
    const Dataset<> wide = linear_table(60, 3, 4), whole = mixed_table(60, 3);
    cases.emplace_back(Polynomial{.degree = 4}.fit(wide), linear_table(20, 3, 5));
    cases.emplace_back(Polynomial{.degree = 3, .interactions = false}.fit(whole), whole);
    const Dataset<> two = whole.select_columns({"size", "colour"});
    const std::string label = formula_model(two, "1").expression().vocabulary().variables().back();
    cases.emplace_back(formula_model(two, "-(size - (2 - " + label + ")) / (3 * -2)"), two);
    check_exports(cases, false, 1e-12);
    check_exports(cases, true, 1e-4);
}

TEST_CASE("a float model is exported in either precision") {
    std::vector<std::pair<AnyModel<float>, Dataset<float>>> cases;
    for (const AnyModel<float>& model : pipelines_on(to_float(table_with_gaps(80, 1))))
        cases.emplace_back(model, to_float(table_with_gaps(30, 2)));
    check_exports(cases, false, 1e-6);
    check_exports(cases, true, 1e-5);
}

TEST_CASE("C takes the same branch at a threshold and beside it") {
    ExportBatch batch;
    const double threshold = (0.1 + 0.2) / 2;
    DecisionTree stump{std::vector{TreeNode::leaf(0, 0)}};
    detail::split_leaf(stump, 0, 0, threshold, false, nullptr);
    stump.nodes[2].value = 1;
    const TreeModel<double> model(table({0.1, 0.2}, {0, 1}).schema(), {stump, {2, 1, 1}});
    batch.add(export_c(model, batch.options()),
              values({std::nextafter(threshold, 0), threshold, std::nextafter(threshold, 1)}));
    // The float nearest to the threshold lies above it.
    batch.add(export_c(model, batch.options(true)), values({std::nextafter(0.15F, 0.0F), 0.15F}),
              true);
    const auto outcomes = batch.run();
    CHECK(outcomes[0].predictions == values({0, 0, 1}));
    CHECK(outcomes[1].predictions == values({0, 1}));
}

TEST_CASE("C has no hidden guards, no short constants, and NaN where the model has no value") {
    constexpr double absent = detail::not_a_number;
    ExportBatch batch;
    const Dataset<> data = table({1, 2}, {1, 2});
    const LinearModel<double> small({data.schema(), false}, {.slopes = values({0.0004})});
    batch.add(export_c(small, batch.options()), values({10'000, absent}));
    const Basis reciprocal{{Term::reciprocal(data.names()[0])}};
    batch.add(export_c(chained(data, reciprocal, Impute{}, FixedLine{}), batch.options()),
              values({0.0005, absent, 0}));
    batch.add(export_c(version_1("one_hot"), batch.options()), values({1, -1, 0.5, 1e300, absent}));
    batch.add(export_c(version_1("knn"), batch.options()), values({1, absent}));
    const auto outcomes = batch.run();
    CHECK(outcomes[0].predictions[0] == 4);
    CHECK(gap(outcomes[1].predictions.head(2), values({2000.1, 0.85})) < 1e-15);
    CHECK(gap(outcomes[2].predictions.head(4), values({6, 4, 4, 4})) < 1e-15);
    CHECK(outcomes[2].outside == std::vector<Index>{1, 2, 3, 4});
    CHECK(outcomes[3].predictions[0] == 5);
    for (const auto& outcome : outcomes) CHECK(std::isnan(outcome.predictions.tail(1)[0]));
}

TEST_CASE("a formula's text, its C and its predictions agree") {
    const Dataset<> data = table({1, 2}, {1, 2});
    for (const auto& [text, x, expected] :
         {std::tuple{"1/x0", 0.0005, 2000}, {"0.0004*x0", 1e4, 4}}) {
        const SymbolicModel<double> model = formula_model(data, text);
        ExportBatch batch;
        batch.add(export_c(model, batch.options()), values({x}));
        CHECK(batch.run()[0].predictions[0] == expected);
        CHECK(model.predict_one({x}) == expected);
        CHECK(formula_model(data, model.formula()).predict_one({x}) == expected);
    }
}

TEST_CASE("Filip's polynomial keeps its accuracy in float") {
    const std::string path = test_file("nist/Filip.csv");
    const Dataset<> data = read_csv(path, {.target = "y"});
    const auto model = Polynomial{.degree = 10}.fit(data);
    ExportBatch batch;
    batch.add(export_c(model, batch.options(true)), data.features(), true);
    const double certified_deviation = 0.334801051324544e-2;
    const double difference =
        (batch.run()[0].predictions - model.predict(data)).cwiseAbs().maxCoeff();
    CHECK(difference < 0.001 * certified_deviation);
}

TEST_CASE("names and labels stay text in C") {
    const std::vector<std::string> labels = {"*/ oops /*", "\"\\",  "?\?/", "two\nlines",
                                             "Größe1",     "$@#%d", ""};
    const Schema columns({{"*/ #error"}, {"ends in \\", labels}});
    const auto model =
        chained(Dataset<>(RowMatrix<double>{{1, 0}, {2, 4}}, values({1, 2}), columns.columns()),
                Impute{}, FixedLine{});
    const ScratchFolder folder;
    folder.write("model.c", export_c(model, {.target = "*/", .description = "/*\n"}).text);
    const std::vector<double> codes = folder.run_exported(R"(
        const char *labels[] = {"*/ oops /*", "\"\\", "?\?/", "two\nlines", "Größe1", "$@#%d", "", "Größe"};
        for (int k = 0; k < 8; ++k) printf("%g\n", model_level(1, labels[k]));)");
    CHECK(codes == std::vector<double>{0, 1, 2, 3, 4, 5, 6, -1});
}

TEST_CASE("the self-test notices a changed constant") {
    std::string text = export_c(version_1("penalized")).text;
    const std::size_t slope = text.find("* 0.", text.find("v1 +="));
    REQUIRE(slope != std::string::npos);
    const ScratchFolder folder;
    folder.write("model.c", text.replace(slope, 4, "* 1."));
    CHECK(folder.run_exported(R"(printf("%d", model_self_test());)") == std::vector<double>{8});
}

TEST_CASE("export refuses what C cannot hold") {
    for (const char* name : {"", "2x", "a b", "_x", "f(){}"})
        CHECK_REFUSED(export_c(version_1("tree"), {name}), "name of the C code");
    const ConstantModel<double> huge(Schema::unnamed(1), 1e300);
    CHECK_REFUSED(export_c(huge, {.use_float = true}), "too large for a float");
}

TEST_CASE("C gives the intervals that the library does") {
    const Dataset<> gappy = table_with_gaps(700, 1), whole = mixed_table(100, 2);
    // Errors that grow with `size` and differ by colour, so that every kind of factor is written.
    HeldOut<> held_out{gappy, detail::first_indices(700), gappy.target()};
    const RowMatrix<double> noise = normal_matrix(700, 1, 3);
    for (Index i = 0; i < 700; ++i) {
        const auto row = gappy.features().row(i);
        held_out.predictions[i] += noise(i, 0) * (row.hasNaN() ? 9 : std::exp(row[0] / 2 + row[2]));
    }
    const Conformal shaped(held_out);
    REQUIRE(shaped.shape().size.factors.size() >= 2);
    for (const auto& [model, errors, rows] :
         std::vector<std::tuple<AnyModel<>, Conformal, Dataset<>>>{
             {chained(gappy, Impute{}, LeastSquares{}), shaped, table_with_gaps(20, 4)},
             {LeastSquares{}.fit(whole), {}, mixed_table(20, 5)},
             {Polynomial{.degree = 3}.fit(whole), {}, mixed_table(20, 5)}}) {
        const SavedModel<> loaded =
            model_from_json(model_to_json(SavedModel<>{.model = model, .held_out = errors}));
        const ScratchFolder folder;
        folder.write("model.c",
                     export_c(loaded.model, {.level = 0.9, .held_out = loaded.held_out}).text);
        std::string body = "static const double x[] = {";
        for (const double cell : rows.features().reshaped<Eigen::RowMajor>())
            body += detail::c::literal(cell, false) + ",";
        const std::vector<double> bounds = folder.run_exported(body + R"(0};
            for (int i = 0; i < 20; ++i) {
                double lower, upper;
                model_interval(x + 3 * i, &lower, &upper);
                printf("%a %a\n", lower, upper);
            }
            return model_self_test();)");
        REQUIRE(bounds.size() == 40);
        const Forecast expected = Forecaster<>(model, errors).predict(rows, 0.9);
        const Eigen::Map<const RowMatrix<double>> found(bounds.data(), 20, 2);
        CHECK(gap(found.col(0), expected.lower) < 1e-10);
        CHECK(gap(found.col(1), expected.upper) < 1e-10);
        CHECK_FALSE(folder.run("cc -ffast-math -c model.c 2>error"));
        CHECK_THAT(folder.read("error"), mentions({"-fno-finite-math-only"}));
    }
}

}  // namespace
}  // namespace ockham::testing
