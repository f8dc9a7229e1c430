// `fit --save`, `predict`, `show` and `export`.

#include "program/program.hpp"
#include "support/scratch.hpp"

#include <ockham/io/csv_parser.hpp>

namespace ockham::testing {
namespace {

using CellRows = std::vector<std::vector<std::string>>;

CellRows cells_of(const std::string& text) {
    CsvParser parser;
    parser.feed(text);
    CellRows rows;
    for (CsvRecord record; parser.next(record);)
        rows.emplace_back(record.cells.begin(), record.cells.end());
    return rows;
}

std::string kept_model(const std::string& kind) {
    return " " + test_file("models/v1/" + kind + ".json");
}

TEST_CASE("each family is saved, shown, applied and exported") {
    const ScratchFolder folder;
    const std::string model = folder / "model.json", table = " examples/data/auto_mpg.csv";
    const std::string family = GENERATE("mean", "subset", "linear", "lasso", "polynomial", "tree",
                                        "knn", "forest", "formula", "boosting");
    INFO(family);
    const Json fitted = result_of("fit" + cars + " --model " + family + " --save " + model);
    // Even a line's: its errors grow with the prediction.
    CHECK(result_of("show " + model).at("intervals") == "conformal");
    CHECK_THAT(run("show " + model).output, mentions({"Predicts: mpg", "intervals"}));

    const CellRows rows = cells_of(run("predict " + model + table + " --level 0.9").output);
    REQUIRE(rows.size() == 399);
    double squares = 0, covered = 0;
    std::string main_body = "static const struct { double x[6]; const char *origin; } cars[] = {\n";
    for (const std::vector<std::string>& row : std::span(rows).subspan(1)) {
        const double mpg = std::stod(row[0]);
        squares += std::pow(mpg - std::stod(row[8]), 2);
        covered += std::stod(row[9]) <= mpg && mpg <= std::stod(row[10]) ? 1 : 0;
        CHECK(row[11].empty());
        main_body += "{{";
        for (std::size_t j = 1; j < 7; ++j)
            main_body.append(row[j].find_first_of("0123456789") == 0 ? row[j] : "(double)NAN")
                .append(",");
        main_body.append("}, \"").append(row[7]).append("\"},\n");
    }
    CHECK_THAT(std::sqrt(squares / 398), near(fitted.at("training_rmse")));
    CHECK(covered / 398 > 0.87);

    const Json report = result_of("export " + model + " --name mpg -o " + folder / "model.c");
    CHECK(report.at("source_bytes") == folder.read("model.c").size());
    CHECK(report.at("largest_difference") < 1e-11);
    const std::vector<double> from_c = folder.run_exported(main_body + R"(};
        for (int i = 0; i < 398; ++i) {
            double x[mpg_inputs];
            for (int j = 0; j < 6; ++j) x[j] = cars[i].x[j];
            x[6] = mpg_level(6, cars[i].origin);
            printf("%a\n", mpg_predict(x));
        }
        return mpg_self_test();)");
    REQUIRE(from_c.size() == 398);
    for (std::size_t i = 0; i < 398; ++i) CHECK_THAT(from_c[i], near(std::stod(rows[i + 1][8])));
}

TEST_CASE("predict matches columns by name, keeps every row, and flags the doubtful") {
    const ScratchFolder folder;
    const std::string model = folder / "model.json";
    // y = 2 x, and 10 more for the label 07.
    result_of("fit - -t y --categorical c --missing -999 --save " + model,
              R"(x,c,y\n0,1,0\n1,1,2\n2,07,14\n3,07,16\n)");
    const Outcome outcome = run("predict " + model + " - 2>" + folder / "notes",
                                R"(c,=note,x,flags\n07,=1+1,1,\n1,"a,b",4,\n5,-2,0,\n1,,-999,\n)");
    const CellRows rows = cells_of(outcome.output);
    REQUIRE(rows.size() == 5);
    CHECK(rows[0] ==
          std::vector<std::string>{"c", "'=note", "x", "flags", "prediction_2", "flags_2"});
    for (std::size_t i = 1;
         const auto& [note, prediction, flags] : {std::tuple{"'=1+1", 12, ""},
                                                  {"a,b", 8, "above range: x"},
                                                  {"-2", 5, "unseen level: c"}}) {
        CHECK(rows[i][1] == note);
        CHECK_THAT(std::stod(rows[i][4]), near(prediction));
        CHECK(rows[i++][5] == flags);
    }
    CHECK(rows[4] == std::vector<std::string>{"1", "", "-999", "", "", "missing: x"});
    CHECK_THAT(folder.read("notes"), mentions({"3 of 4 rows", "1 without a prediction"}));
    CHECK_THAT(complaint("predict " + model + " -", R"(x,d\n1,2\n)"),
               mentions({"no column named 'c'"}));
}

TEST_CASE("predict answers in the table's own dialect, and needs only the chosen columns") {
    CHECK(run("predict" + kept_model("tree") + " -", R"(id;x\na;0,5\nb;2,5\n)").output ==
          "id;x;prediction;flags\na;0,5;0,5;\nb;2,5;10,5;\n");
    CHECK(
        run("predict" + kept_model("knn") + " - --intervals --encoding latin1", R"(\344,x\nb,1\n)")
            .output == "ä,x,prediction,lower,upper,flags\nb,1,5,-14,24,\n");
    CHECK_THAT(
        std::stod(cells_of(run("predict" + kept_model("selected") + " -", R"(x\n2\n)").output)
                      .at(1)
                      .at(1)),
        near(4));
    CHECK_THAT(complaint("predict" + kept_model("tree") + " - --intervals", R"(x\n1\n)"),
               mentions({"no held-out errors"}));
}

TEST_CASE("predict keeps the order across chunks, and a failure costs no file") {
    const ScratchFolder folder;
    std::string table = "id,x\n", expected = "id,x,prediction,flags\n";
    for (int i = 0; i < 200'000; ++i) {
        const std::string row = std::to_string(i) + "," + std::to_string(i % 4);
        table.append(row).append("\n");
        expected.append(row).append(i % 4 < 2 ? ",0.5,\n" : ",10.5,\n");
    }
    const std::string predict =
        "predict" + kept_model("tree") + " " + folder.write("in.csv", table);
    REQUIRE(run(predict + " -o " + folder / "out.csv").status == 0);
    CHECK((folder.read("out.csv") == expected));

    CHECK_THAT(complaint(predict + " -o " + folder / "in.csv"), mentions({"is being read"}));
    folder.write("in.csv", table + "1,12..5\n");
    CHECK_THAT(complaint(predict + " -o " + folder / "out.csv"), mentions({"200002", "12..5"}));
    CHECK((folder.read("out.csv") == expected));
    CHECK(folder.file_count() == 2);

    run(predict + " 2>" + folder / "error" + " | true");
    CHECK_THAT(folder.read("error"), mentions({"Broken pipe"}));
}

TEST_CASE("a save that fails leaves the old model") {
    const ScratchFolder folder;
    const std::string model = folder.write("model.json", "old");
    const std::string table = std::filesystem::absolute("examples/data/auto_mpg.csv").string();
    CHECK_FALSE(folder.run("ulimit -f 2; '" OCKHAM_PROGRAM "' fit '" + table +
                           "' -t mpg --save model.json 2>error"));
    CHECK_THAT(folder.read("error"), mentions({"cannot write 'model.json'"}));
    CHECK(folder.read("model.json") == "old");
    CHECK(folder.file_count() == 2);
    CHECK_THAT(complaint("show " + model), mentions({"model.json", "not an Ockham model"}));
}

TEST_CASE("show prints each kind of model") {
    for (const auto& entry : std::filesystem::directory_iterator(test_file("models/v1"))) {
        INFO(entry.path());
        if (entry.path().stem() != "float")
            CHECK(result_of("show " + entry.path().generic_string()).at("target") == "y");
    }
    const Json line = result_of("show" + kept_model("least_squares"));
    CHECK_THAT(line.at("coefficients").at("x").get<double>(), near(2.2));
    CHECK_THAT(line.at("standard_errors").at("x").get<double>(), near(std::sqrt(0.18)));
    CHECK(line.at("columns").at(0).at("high") == 3);
    CHECK_FALSE(result_of("show" + kept_model("selected")).contains("standard_errors"));
    CHECK_THAT(run("show" + kept_model("tree")).output, mentions({"x <= 1.5: 0.5", "0 to 3"}));
    CHECK_THAT(run("show" + kept_model("tree") + " --dot").output,
               mentions({"digraph", "x <= 1.5"}));
    CHECK_THAT(complaint("show" + kept_model("forest") + " --dot"), mentions({"single tree"}));
}

TEST_CASE("export writes C to standard output, and measures float on given rows") {
    const Outcome outcome = run("export" + kept_model("linear") + " --float 2>/dev/null");
    CHECK_THAT(outcome.output, mentions({"float model_predict(const float x[])"}));
    CHECK(outcome.output.ends_with("}\n"));
    // The prediction is 36909878.1, and floats of that size are multiples of 4.
    const Json report = result_of(
        "export" + kept_model("linear") + " --float --data - -o /dev/null", R"(x\n16777217\n)");
    CHECK(report.at("rows") == 1);
    CHECK(report.at("largest_difference") > 1.8);
}

}  // namespace
}  // namespace ockham::testing
