#include "tables.hpp"

#include "support/scratch.hpp"

#include <ockham/family/c_program.hpp>
#include <ockham/family/field_reader.hpp>
#include <ockham/trees/traits.hpp>

using namespace ockham;
using namespace ockham::testing;

namespace {

using EnsembleStage = StageTraits<EnsembleModel<double>>;

/// The model as the function `<name>(x)`, with the values that it claims for the rows.
c99::Program::Finished in_c(const EnsembleModel<double>& model, const std::string& name,
                            const Dataset<>& rows, bool single) {
    c99::Program code(name, single, rows.rows());
    c99::Cells cells;
    for (Index j = 0; j < rows.cols(); ++j) {
        cells.push_back({"x[" + std::to_string(j) + "]", {}, single});
        for (const double cell : rows.features().col(j))
            cells.back().values.push_back(c99::rounded(cell, single));
    }
    c99::Program::Finished done = code.finish(EnsembleStage::to_c(code, model, cells), "");
    done.globals += code.spell("static @ $(const @ x[]) {\n") + done.body + "}\n";
    return done;
}

}  // namespace

TEST_CASE("an ensemble's fields keep its link, its weights and its shared sets") {
    const Dataset<> data = with_positive_target(labelled_table(300, 100, 1, 1));
    const auto model =
        Boosting{.rounds = 60, .loss = BoostingLoss::poisson, .splits = Splits::alternating}.fit(
            data);
    const Field fields = EnsembleStage::save(model);
    const EnsembleModel<double> loaded = EnsembleStage::load(FieldReader(fields), data.schema());
    CHECK(loaded.trees() == model.trees());
    CHECK(loaded.predict(data) == model.predict(data));
    Index uses = 0;
    for (const DecisionTree& tree : model.trees()) uses += tree.level_sets.size();
    CHECK(FieldReader(fields)["level_sets"].size() < uses / 2);

    const Field damaged = EnsembleStage::save(model) + Fields{{"level_sets", std::vector<Index>()}};
    CHECK_REFUSED(EnsembleStage::load(FieldReader(damaged), data.schema()), "level_sets");
}

TEST_CASE("packed trees in C predict as the model does") {
    const Dataset<> awkward = with_positive_target(awkward_table(600, 1)),
                    labelled = labelled_table(300, 100, 1, 1);
    const std::vector<std::pair<EnsembleModel<double>, Dataset<>>> cases = {
        {Boosting{.rounds = 9, .loss = BoostingLoss::gamma}.fit(awkward), awkward_table(40, 2)},
        {Boosting{.rounds = 9, .splits = Splits::alternating}.fit(labelled),
         labelled.select_rows(detail::first_indices(40))},
        {Forest{.trees = 6, .random_thresholds = true}.fit(awkward), awkward_table(40, 2)},
        {Forest{.trees = 2, .max_depth = 0}.fit(awkward), awkward_table(40, 2)}};
    std::string code = "#include <math.h>\n", calls;
    detail::List<double> expected, tolerances;
    for (const auto& [model, rows] : cases) {
        for (const bool single : {false, true}) {
            const std::string name = std::string("m") + std::to_string(expected.size());
            code += in_c(model, name, rows, single).globals;
            calls += single ? "{ static const float x[] = {" : "{ static const double x[] = {";
            for (const double cell : rows.features().reshaped<Eigen::RowMajor>())
                calls += c99::literal(cell, single) + ",\n";
            calls += "};\nfor (int i = 0; i < 40; ++i) printf(\"%a\\n\", (double)" + name +
                     "(x + i * " + std::to_string(rows.cols()) + ")); }\n";
            for (const double predicted : model.predict(rows)) {
                expected.push_back(predicted);
                tolerances.push_back(single ? 1e-5 : 1e-14);
            }
        }
    }
    const ScratchFolder folder;
    folder.write("model.c", code);
    const detail::List<double> printed = folder.run_exported(calls);
    REQUIRE(printed.size() == expected.size());
    for (Index i = 0; i < printed.size(); ++i)
        REQUIRE(std::abs(printed[i] - expected[i]) <= tolerances[i] * (1 + std::abs(expected[i])));
}

TEST_CASE("boosted trees take under 3.5 bytes a node in float") {
    const Dataset<> data = linear_table(1000, 8, 1);
    const auto model = Boosting{.rounds = 300}.fit(data);
    CHECK(2 * in_c(model, "m", data.select_rows({0}), true).table_bytes <
          7 * EnsembleStage::size(model));
}
