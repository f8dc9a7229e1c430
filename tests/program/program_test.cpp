#include "program/program.hpp"

namespace ockham::testing {
namespace {

/// The blend is skipped wherever it is no better than one family.
bool fits_every_family(const Json& result) {
    return std::ranges::all_of(result.at("skipped"),
                               [](const Json& entry) { return entry.at("family") == "blend"; });
}

TEST_CASE("compare ranks every family on the example table") {
    const Json result = result_of("compare" + cars);
    CHECK(result.at("rows") == 398);
    CHECK(fits_every_family(result));
    double previous = 0;
    for (const Json& candidate : result.at("candidates")) {
        if (candidate.at("dropped")) continue;
        CHECK(candidate.at("cv_rmse") >= previous);
        previous = candidate.at("cv_rmse");
        CHECK((candidate.at("cv_r2") > 0.7) == (candidate.at("family") != "mean"));
    }
    CHECK(result.at("test_rmse") < score_of(result, "mean", "cv_rmse") / 2);
    const Outcome text = run("compare" + cars);
    CHECK_THAT(text.output, mentions({"398 rows", "'horsepower'", "80 test rows",
                                      "Chosen: " + result.at("chosen").get<std::string>()}));
}

TEST_CASE("compare obeys its options, and a seed fixes its result") {
    const std::string command = "compare" + cars + " --models linear --drop year,origin --folds 3";
    const Json result = result_of(command + " --seed 1");
    CHECK(result.at("columns").size() == 5);
    CHECK(result.at("folds") == 3);
    CHECK(result.at("candidates").size() == 2);
    CHECK(result == result_of(command + " --seed 1"));
    CHECK(result.at("test_rmse") != result_of(command + " --seed 2").at("test_rmse"));
}

TEST_CASE("compare tunes every family in an early fold that has only two times") {
    CHECK(fits_every_family(result_of("compare" + cars + " --time year")));
}

TEST_CASE("compare copes with a tiny, untidy table") {
    const Json result =
        result_of("compare - --target y",
                  R"(id;x;y\na;1,5;3\nb;2;4\nc;3;NA\nd;4;8\ne;5;10\nf;7;14\ng;9;18\n)");
    CHECK(result.at("rows") == 6);
    CHECK(result.at("rows_without_target") == 1);
    CHECK(result.at("columns_left_out") == Json{"id"});
    CHECK(fits_every_family(result));
    CHECK(result.at("test_rmse") < 1e-9);
}

TEST_CASE("fit gives the coefficients by name") {
    const Json result = result_of("fit tests/data/minutes.csv --target minutes --model linear");
    CHECK(result.at("rows") == 203);
    CHECK_THAT(result.at("intercept").get<double>(), near(30.57901812, 1e-8));
    CHECK_THAT(result.at("coefficients").at("work_hours").get<double>(), near(-1.86503639, 1e-8));
    CHECK_THAT(run("fit" + cars).output, mentions({"origin=Japan", "Std. Error", "'horsepower'"}));
}

TEST_CASE("select keeps forced columns, within a size") {
    const Json result = result_of("select" + cars + " --force year --max-size 2");
    CHECK(result.at("chosen") == Json::array({"weight", "year"}));
}

TEST_CASE("Names stay text in JSON") {
    const Json result = result_of("fit - --target y", R"("a""</script>",y\n0,1\n1,3\n2,4\n3,8\n)");
    CHECK_THAT(result.at("coefficients").at("a\"</script>").get<double>(), near(2.2));
}

TEST_CASE("Errors go to standard error, with their cause") {
    CHECK_THAT(complaint("compare none.csv --target y"), mentions({"none.csv"}));
    CHECK_THAT(complaint("compare examples/data/auto_mpg.csv"), mentions({"--target"}));
    CHECK_THAT(complaint("fit - --target wieght", R"(x,weight\n1,2\n)"),
               mentions({"mean 'weight'"}));
    CHECK_THAT(complaint("fit - --target y", R"(x;y\n1,234;2\n)"),
               mentions({"line 2", "--decimal"}));
    CHECK_THAT(complaint("compare - --target y", R"(x,y\n1,2\n2,3\n)"),
               mentions({"at least 5 rows"}));
    CHECK_THAT(complaint("compare --folds 1" + cars), mentions({"--folds is 1"}));
    CHECK_THAT(complaint("fit --model spline" + cars), mentions({"'spline'", "linear"}));
    CHECK_THAT(complaint(""), mentions({"compare", "fit"}));
    CHECK(run("compare none.csv --target y --json 2>/dev/null").output.empty());
}

TEST_CASE("Least squares scores on real tables as it does in scikit-learn") {
    const auto [name, target, expected] =
        GENERATE(Catch::Generators::table<std::string, std::string, double>(
            {{"concrete", "Concrete compressive strength", 0.61},
             {"power_plant", "PE", 0.93},
             {"california_housing", "median_house_value", 0.64}}));
    const auto file = reference_file("real/" + name + ".csv");
    if (!file) return;
    const Json result =
        result_of("compare '" + *file + "' --models linear --target '" + target + "'");
    CHECK_THAT(score_of(result, "linear", "cv_r2"), near(expected, 0.03));
}

TEST_CASE("compare points out what would flatter a real table") {
    const auto bikes = reference_file("real/bike_day.csv");
    const auto wine = reference_file("real/winequality-red.csv");
    if (!bikes || !wine) return;
    CHECK_THAT(run("compare '" + *bikes + "' --target cnt --models linear").output,
               mentions({"'instant'", "'casual' and 'registered'"}));
    const Json wines = result_of("compare '" + *wine + "' --target quality --models knn");
    CHECK(wines.at("duplicate_rows") == 240);
    CHECK(score_of(wines, "knn", "cv_r2") < 0.38);  // 0.46 if copies are split
}

}  // namespace
}  // namespace ockham::testing
