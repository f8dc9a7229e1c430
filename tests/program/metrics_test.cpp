// --best, --metric and --scale, blends, and the smooth families in print.

#include "program/program.hpp"

namespace ockham::testing {
namespace {

/// y = exp(1 + a + b / 2 + noise), which is skewed and a line on the log scale.
std::string growth_table(const ScratchFolder& folder) {
    const RowMatrix<double> x = normal_matrix(400, 3, 1);
    std::string text = "a,b,y\n";
    for (Index i = 0; i < x.rows(); ++i) {
        text += std::to_string(x(i, 0)) + ',' + std::to_string(x(i, 1)) + ',' +
                std::to_string(std::exp(1 + x(i, 0) + x(i, 1) / 2 + 0.05 * x(i, 2))) + '\n';
    }
    return " -t y " + folder.write("t.csv", text);
}

TEST_CASE("compare takes the log scale where it is better, and says so everywhere") {
    const ScratchFolder folder;
    const std::string command = "compare --models linear" + growth_table(folder);
    const Json result = result_of(command + " --metric mape --report " + folder / "r.html" +
                                  " --save " + folder / "m.json");
    CHECK(result.at("scale") == "log");
    CHECK(result.at("metric") == "mape");
    // The mean size of normal noise is √(2 / π) times its deviation.
    CHECK_THAT(score_of(result, "linear", "cv_mape"), near(0.0399, 0.005));
    CHECK_THAT(result.at("test_mape").get<double>(), near(0.0399, 0.01));
    CHECK_THAT(folder.read("r.html"), mentions({"linear (log)", "<th>MAPE</th>", "+ MAPE", "log(y)",
                                                "Std. error", "prediction intervals"}));
    CHECK_THAT(run("show " + folder / "m.json").output, mentions({"on the log scale", "exp("}));
    CHECK_THAT(run(command + " --metric mape").output,
               mentions({"MAPE", "%", "* linear (log)", "linear on the log scale"}));

    const Json plain = result_of(command + " --scale linear");
    CHECK(plain.at("scale") == "linear");
    CHECK(plain.at("tried_log_scale") == false);
    CHECK(score_of(plain, "linear", "cv_rmse") > 5 * score_of(result, "linear", "cv_rmse"));
    CHECK_THAT(complaint(command + " --metric r2"), mentions({"'r2'", "rmse|mae|mape|rmsle"}));
    CHECK_THAT(complaint("compare - -t y --scale log", R"(x,y\n1,1\n2,0\n3,4\n4,2\n6,9\n9,3\n)"),
               mentions({"above 0"}));
}

TEST_CASE("a formula on the log scale is printed for the target itself") {
    const ScratchFolder folder;
    const std::string command = "compare --models formula --scale log" + growth_table(folder);
    CHECK_THAT(
        result_of(command + " --report " + folder / "r.html").at("formula").get<std::string>(),
        mentions({"exp("}));
    CHECK_THAT(folder.read("r.html"), mentions({"log(y) = "}));
}

TEST_CASE("fit keeps the linear scale unless it is asked, or the metric is relative") {
    const ScratchFolder folder;
    const std::string command = "fit" + growth_table(folder);
    CHECK(result_of(command).at("scale") == "linear");
    for (const char* options : {" --scale log", " --scale auto", " --metric mape"}) {
        const Json result = result_of(command + options);
        CHECK(result.at("scale") == "log");
        CHECK_THAT(result.at("wrapped").at(0).at("coefficients").at("b").get<double>(),
                   near(0.5, 0.01));
    }
    // The line through (0, 1), (1, 3), (2, 4) and (3, 8) misses by 0.3, 0.1, 1.1 and 0.7.
    const std::string rows = R"(x,y\n0,1\n1,3\n2,4\n3,8\n)";
    CHECK_THAT(result_of("fit - -t y --metric mape --scale linear", rows)
                   .at("training_mape")
                   .get<double>(),
               near((0.3 + 0.1 / 3 + 1.1 / 4 + 0.7 / 8) / 4));
    CHECK_THAT(run("fit - -t y --metric mae", rows).output, mentions({"the MAE is 0.5500"}));
    CHECK_THAT(complaint(command + " --stream --scale log"), mentions({"streamed", "--scale"}));
}

TEST_CASE("--best takes the lowest error, which may be a blend's, and laggards are named") {
    const ScratchFolder folder;
    // A slope, which trees fit badly, and a step, which lines do.
    const RowMatrix<double> x = normal_matrix(1500, 3, 2);
    std::string text = "a,b,y\n";
    for (Index i = 0; i < x.rows(); ++i) {
        text += std::to_string(x(i, 0)) + ',' + std::to_string(x(i, 1)) + ',' +
                std::to_string(x(i, 0) + (x(i, 1) > 0 ? 1 : 0) + x(i, 2)) + '\n';
    }
    const std::string table = " -t y " + folder.write("t.csv", text);
    const Json best = result_of("compare --best --models linear,tree,blend --report " +
                                folder / "r.html" + table);
    CHECK(best.at("chosen") == best.at("candidates").at(0).at("family"));
    CHECK(best.at("chosen") == "blend");
    CHECK_THAT(folder.read("r.html"), mentions({"Weight", "<td>tree", "Typical prediction"}));

    // A forest's steps cannot follow a smooth curve as closely as a spline does.
    text = "a,b,y\n";
    for (Index i = 0; i < 400; ++i) {
        text += std::to_string(x(i, 0)) + ',' + std::to_string(x(i, 1)) + ',' +
                std::to_string(std::tanh(x(i, 0)) + 0.001 * x(i, 2)) + '\n';
    }
    const std::string command =
        "compare -t y --models additive,gp,forest " + folder.write("t.csv", text);
    const Json last = result_of(command).at("candidates").back();
    CHECK(last.at("family") == "forest");
    CHECK(last.at("dropped") == true);
    CHECK_THAT(run(command).output, mentions({"Dropped early", ": forest."}));
}

TEST_CASE("the smooth families are shown, and an additive model's terms drawn with their bands") {
    const RowMatrix<double> x = normal_matrix(150, 3, 3);
    std::string text = "<a>,b,kind,y\n";
    for (Index i = 0; i < x.rows(); ++i) {
        text +=
            std::to_string(x(i, 0)) + ',' + std::to_string(x(i, 1)) +
            (i % 2 == 0 ? ",<lo>," : ",hi,") +
            std::to_string(std::sin(2 * x(i, 0)) + x(i, 1) + (i % 2 == 0 ? 0 : 3) + 0.1 * x(i, 2)) +
            '\n';
    }
    const ScratchFolder folder;
    const auto [family, printed, drawn] =
        GENERATE(Catch::Generators::table<std::string, std::string, std::string>(
            {{"additive", "freedom", "Effect, by kind"},
             {"gp", "Length scales", "Typical prediction, by kind"},
             {"pls", "kind=", "Coefficient"}}));
    REQUIRE(run("compare -t y " + folder.write("t.csv", text) + " --models " + family + " --save " +
                folder / "m.json" + " --report " + folder / "r.html")
                .status == 0);
    CHECK_THAT(run("show " + folder / "m.json").output, mentions({"Predicts: y", printed}));
    const std::string page = folder.read("r.html");
    CHECK_THAT(page, mentions({drawn}) && !mentions({"<a>"}) && !mentions({"<lo>"}) &&
                         !mentions({"nan%"}));
    if (family == "additive")
        CHECK_THAT(page, mentions({"band inner", "Effect against &#60;a&#62;", "Effect against b",
                                   "class=\"span\""}));
}

}  // namespace
}  // namespace ockham::testing
