// Paths with accents, weights, --help, and numbers as people write them.

#include "program/program.hpp"

namespace ockham::testing {
namespace {

TEST_CASE("names and paths may have accents, and output is written as it is") {
    const ScratchFolder folder;
    std::filesystem::create_directory(path_of(folder / "données"));
    const std::string table =
        folder.write("données/größe.csv", "länge,温度\n0,1\n1,3\n2,5\n3,7\n4,9\n5,11\n6,13\n");
    const std::string model = folder.write("données/modèle.json", "old");
    CHECK(result_of("fit " + table + " -t 温度 --save " + model).at("columns") == Json{"länge"});
    REQUIRE(run("compare " + table + " -t 温度 --models linear --report " + folder / "résumé.html")
                .status == 0);
    CHECK_THAT(folder.read("résumé.html"), mentions({">größe.csv", "Predicting 温度"}));
    REQUIRE(run("predict " + model + " " + table + " -o " + folder / "prévu.csv").status == 0);
    CHECK(folder.read("prévu.csv").starts_with("länge,温度,prediction,flags\n0,1,"));

    // As text, Windows would end the input at the Ctrl-Z, and put a CR before each LF.
    const std::string output = run("predict " + model + " -", R"(n,länge\na\032b,1\nc,2\n)").output;
    CHECK_THAT(output, mentions({"flags\n", "a\032b", "\nc,2,"}));
    CHECK_THAT(complaint("predict " + model + " " + table + " -o " + table),
               mentions({"größe.csv", "is being read"}));
    CHECK_THAT(complaint("predict " + model + " - -o " + table + " < " + table),
               mentions({"is being read"}));
    CHECK_THAT(complaint("show " + folder / "où.json"), mentions({"où.json"}));
}

TEST_CASE("--weights counts a row as that many copies") {
    // Σ w = 4, and the weighted means are 1 and 2.5; Sxx = 2, Sxy = 4 and the SSE is 1.
    const std::string rows = R"(x,w,y\n0,1,0\n1,2,3\n2,1,4\n3,0,100\n4,,\n)";
    const Json line = result_of("fit - -t y --weights w", rows);
    CHECK(line.at("columns") == Json{"x"});
    CHECK(line.at("rows") == 3);
    CHECK_THAT(line.at("coefficients").at("x").get<double>(), near(2));
    CHECK_THAT(line.at("intercept").get<double>(), near(0.5));
    CHECK_THAT(line.at("training_rmse").get<double>(), near(0.5));
    CHECK_THAT(complaint("fit - -t y --weights w", R"(x,w,y\n0,1,0\n1,-2,3\n)"),
               mentions({"'w'", "row 2", "at least 0"}));
    CHECK_THAT(complaint("fit - -t y --weights w", R"(x,w,y\n0,0,0\n1,0,3\n)"),
               mentions({"0 in every row"}));
    CHECK_THAT(complaint("fit - -t y --weights v", rows), mentions({"'v'"}));

    // Every fourth row is far off the line y = 2 a, and counts for almost nothing.
    const RowMatrix<double> x = normal_matrix(200, 2, 1);
    std::string text = "a,b,w,y\n";
    for (Index i = 0; i < x.rows(); ++i) {
        const bool off = i % 4 == 0;
        text += std::to_string(x(i, 0)) + ',' + std::to_string(x(i, 1)) + (off ? ",1e-9," : ",1,") +
                std::to_string(2 * x(i, 0) + (off ? 50 * x(i, 1) : 0)) + '\n';
    }
    const ScratchFolder folder;
    const std::string table = " -t y --weights w " + folder.write("t.csv", text);
    CHECK(result_of("compare --models linear" + table).at("test_rmse") < 0.01);
    CHECK(result_of("select" + table).at("cv_rmse") < 0.01);
}

TEST_CASE("each --help has an example, fits 80 columns, and names no C++ type") {
    for (const std::string command :
         {"", "compare", "fit", "select", "formula", "predict", "show", "export"}) {
        const Outcome help = run(command + " --help");
        INFO(help.output);
        CHECK(help.status == 0);
        CHECK_THAT(help.output, mentions({"Usage: ockham", "Example:\n  ockham " + command}));
        for (const char* noise :
             {"{", "INT", "TEXT", "FLOAT", "BOOLEAN", "Excludes", "Option Group"})
            CHECK_THAT(help.output, !mentions({noise}));
        std::istringstream lines(help.output);
        for (std::string line; std::getline(lines, line);) CHECK(line.size() <= 80);
    }
    CHECK_THAT(run("fit --help").output,
               mentions({"fit FILE --target COLUMN", "--stream, --no-stream ", "--folds N "}));
}

TEST_CASE("a report writes large numbers in full, and plots what a label does") {
    std::string text = "size,area,price\n";
    Random generator(1);
    for (Index i = 0; i < 300; ++i) {
        const Index size = generator.below(20), area = generator.below(3);
        text += std::to_string(size) + ",a" + std::to_string(area) + ',' +
                std::to_string(6'000'000 + 20'000 * size + 3'000'000 * area + generator.below(9)) +
                '\n';
    }
    const ScratchFolder folder;
    const std::string command = "compare -t price " + folder.write("t.csv", text) + " --report " +
                                folder / "r.html" + " --models ";
    REQUIRE(run(command + "linear").status == 0);
    CHECK_THAT(folder.read("r.html"), mentions({">20,000", ">6,000,00"}) && !mentions({"e+0"}));
    REQUIRE(run(command + "boosting").status == 0);
    const std::string page = folder.read("r.html");
    const std::size_t plot = page.find("Typical prediction, by area");
    REQUIRE(plot != page.npos);
    CHECK(page.find(">a2<", plot) < page.find(">a1<", plot));
    CHECK(page.find(">a1<", plot) < page.find(">a0<", plot));
}

}  // namespace
}  // namespace ockham::testing
