// `compare`: its notes, its tuning, `--save` and `--report`.

#include "program/program.hpp"
#include "support/scratch.hpp"

namespace ockham::testing {
namespace {

/// A file of `header` and `rows` lines, each made from two uniform numbers and a normal one.
std::string drawn_file(const ScratchFolder& folder, const std::string& header, Index rows,
                       const std::function<std::string(double, double, double)>& line) {
    Random generator(1);
    std::string text = header + "\n";
    for (Index i = 0; i < rows; ++i) {
        const double a = generator.uniform(), b = generator.uniform();
        text.append(line(a, b, generator.normal())).append("\n");
    }
    return folder.write("table.csv", text);
}

std::string csv_line(std::initializer_list<double> cells) {
    std::string line;
    for (const double cell : cells)
        line.append(line.empty() ? "" : ",").append(std::to_string(cell));
    return line;
}

TEST_CASE("compare finds the family and the settings that made the data") {
    const ScratchFolder folder;
    const auto outcome = [&](const std::string& models, double (*truth)(double, double)) {
        const std::string file = drawn_file(
            folder, "a,b,y", 400,
            [&](double a, double b, double e) { return csv_line({a, b, truth(a, b) + 0.01 * e}); });
        const Json result =
            result_of("compare " + file + " -t y --tolerance 0.1 --models " + models);
        CHECK(result.at("test_rmse") < 0.015);
        return result.at("chosen").get<std::string>() + ": " +
               result.at("settings").get<std::string>();
    };
    CHECK(outcome("subset,linear,ridge,forest", [](double, double b) { return b; }) ==
          "subset: using b");
    CHECK(outcome("linear,polynomial,boosting", [](double a, double b) { return a * a * b; }) ==
          "polynomial: degree 3, with products of columns");
    CHECK_THAT(outcome("linear,formula,knn", [](double a, double b) { return a / (1 + b); }),
               mentions({"formula"}));
}

TEST_CASE("compare --save refits on all rows") {
    const ScratchFolder folder;
    const std::string table = " tests/data/minutes.csv --target minutes";
    REQUIRE(run("compare" + table + " --models linear --save " + folder / "m.json").status == 0);
    CHECK_THAT(result_of("show " + folder / "m.json").at("intercept").get<double>(),
               near(30.57901812, 1e-8));
}

TEST_CASE("compare refuses to write over its table, or two files to one") {
    const ScratchFolder folder;
    const std::string text = "x,y\n1,2\n2,4\n3,5\n4,9\n5,9\n6,13\n";
    const std::string file = folder.write("t.csv", text), command = "compare " + file + " -t y";
    CHECK_THAT(complaint(command + " --report " + file), mentions({"t.csv"}));
    CHECK_THAT(complaint(command + " --save " + file), mentions({"t.csv"}));
    CHECK_THAT(complaint(command + " --save " + folder / "a" + " --report " + folder / "./a"),
               mentions({"same file"}));
    CHECK(folder.read("t.csv") == text);
    CHECK(folder.file_count() == 1);
}

TEST_CASE("A report is whole, self-contained, and keeps names and labels as text") {
    const ScratchFolder folder;
    const std::string file = drawn_file(
        folder, "</script><img src=x>,{} & 'b',</title>y", 200, [](double a, double b, double e) {
            return std::to_string(a) + (b < 0.5 ? ",<u>," : ",<i>,") +
                   std::to_string(1 + (a < 0.5 ? 0 : 4) + (b < 0.5 ? 0 : 2) + 0.1 * e);
        });
    const auto [family, form] = GENERATE(
        Catch::Generators::table<std::string, std::string>({{"linear", "Std. error"},
                                                            {"tree", "All rows"},
                                                            {"formula", "of each size"},
                                                            {"knn", "Typical prediction"}}));
    REQUIRE(run("compare " + file + " -t '</title>y' --models " + family + " --report " +
                folder / "r.html")
                .status == 0);
    const std::string page = folder.read("r.html");
    CHECK_THAT(page, mentions({"Ranking", "Predicted against actual", "Residuals", "Importance",
                               "Error against complexity", "The chosen model: " + family, form,
                               "&#60;/script&#62;&#60;img src=x&#62;", "{} &#38; &#39;b&#39;"}));
    for (const char* banned :
         {"script>", "<img", "<u>", "<i>", "</title>y", "http", "nan%", "inf%"}) {
        INFO(banned);
        CHECK(!page.contains(banned));
    }
}

TEST_CASE("compare says what it samples and skips") {
    const ScratchFolder folder;
    const std::string file = drawn_file(folder, "a,b,y", 3000, [](double a, double b, double e) {
        return csv_line({a, b, a + e});
    });
    const std::string command = "compare " + file + " -t y --models linear,knn --effort ";
    CHECK_THAT(run(command + "0.01").output, mentions({"random sample", "knn on 1000"}));
    CHECK_THAT(run(command + "0.003").output,
               mentions({"skipped: too slow", "sample of 1000 rows"}));
}

TEST_CASE("compare gives an analyst's advice on the real tables") {
    const auto [name, options, advice] =
        GENERATE(Catch::Generators::table<std::string, std::string, std::string>(
            {{"abalone", "rings", "'height' is 1.13"},
             {"energy", "heatload --drop coolload", "only 12 combinations"},
             {"bike_day", "cnt", "--time dteday"}}));
    const auto file = reference_file("real/" + name + ".csv");
    if (!file) return;
    const std::string output = run("compare '" + *file + "' --models mean -t " + options).output;
    CHECK(output.find(advice) < output.find("RMSE"));
}

}  // namespace
}  // namespace ockham::testing
