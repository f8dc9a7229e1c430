#include "program/program.hpp"

namespace ockham::testing {
namespace {

/// Kepler's third law, in astronomical units and years.
const std::string orbits = R"(mean radius,period\n1,1\n4,8\n9,27\n16,64\n25,125\n0.25,0.125\n)";

TEST_CASE("formula prints the front and the chosen law") {
    const Json result = result_of("formula - --target period", orbits);
    CHECK(result.at("formula") == "mean_radius**1.5");
    CHECK(result.at("stopped") == "converged");
    CHECK_THAT(run("formula - --target period", orbits).output,
               mentions({"RMSE", "period = mean_radius**1.5"}));
    const Json limited = result_of("formula - -t period --functions '+,*,sqrt' --rounds 9", orbits);
    CHECK(limited.at("formula") == "sqrt(mean_radius)*mean_radius");
    CHECK_THAT(complaint("formula - -t period --functions sech", orbits), mentions({"'sech'"}));
    CHECK_THAT(complaint("formula - -t period --start 'sin('", orbits), mentions({"end of the"}));
}

TEST_CASE("formula fits the numbers of a known law") {
    const Json result = result_of("formula - -t period --fit 'k*mean_radius**p'", orbits);
    CHECK_THAT(result.at("parameters").at("p").at("value").get<double>(), near(1.5, 1e-9));
}

/// A fall from rest, with error bars. The last row is far off, and its error bar says so.
const std::string fall =
    R"(t,y,sigma\n1,4.93,0.05\n2,19.58,0.05\n3,44.19,0.05\n4,78.43,0.05\n5,122.66,0.05\n)"
    R"(6,176.55,0.05\n7,240.38,0.05\n8,200,500\n)";

TEST_CASE("A search takes error bars and units") {
    const std::string command =
        "formula - -t y --rounds 6 --errors sigma --units 't=s,Y=m,sigma=m'";
    const Json result = result_of(command, fall);
    const Json& c = result.at("parameters").at("c1");
    CHECK_THAT(result.at("formula").get<std::string>(), mentions({"*t**2"}));
    CHECK(c.at("unit") == "m/s^2");
    // For y = c t², the standard error is σ / √Σ t⁴.
    CHECK_THAT(c.at("standard_error").get<double>(), near(0.05 / std::sqrt(4676.0), 1e-7));
    CHECK(result.at("reduced_chi_squared") < 2);
    CHECK_THAT(run(command, fall).output, mentions({"± 0.0007312 m/s^2", "Reduced χ²"}));
    CHECK_THAT(complaint("formula - -t y --units t=fortnite", fall), mentions({"'fortnite'"}));
    CHECK_THAT(complaint("formula - -t y --units u=s", fall), mentions({"--units", "'u'"}));
    CHECK_THAT(complaint("formula - -t y --units t", fall), mentions({"NAME=UNIT"}));
    CHECK_THAT(complaint("formula - -t y --units t=s,t=h", fall), mentions({"two units"}));
}

TEST_CASE("A search says which error it used, and names a pole") {
    const std::string table =
        R"(x,y\n1,-0.4\n1.5,-0.5\n2.5,-1\n3,-2\n4,2\n4.5,1\n5.5,0.5\n6,0.4\n)";
    const Json result = result_of("formula - -t y --rounds 6", table);
    CHECK(result.at("error") == "absolute");
    CHECK((result.at("poles") == Json{"x - 3.5"} || result.at("poles") == Json{"3.5 - x"}));
    CHECK_THAT(run("formula - -t y --rounds 6 --error relative", table).output,
               mentions({"relative RMSE", "error is relative", "has a pole where"}));
}

TEST_CASE("With four groups a search finds the law, or says why it answers a constant") {
    const std::string command = "formula - -t y --group g --rounds 4";
    const std::string line =
        R"(g,x,y\na,1,2.6\na,2,5.0\nb,3,7.7\nb,4,10.1\nc,5,12.8\nc,6,15.2\nd,7,17.8\nd,8,20.4\n)";
    CHECK_THAT(run(command, line).output, mentions({"too few groups (4)", "*x\n"}));
    const std::string noise =
        R"(g,x,y\na,1,5.2\na,2,3.4\nb,3,4.1\nb,4,6.3\nc,5,3.9\nc,6,5.8\nd,7,4.7\nd,8,4.4\n)";
    CHECK_THAT(run(command, noise).output, mentions({"A constant was chosen"}));
}

TEST_CASE("The printed errors of a front fall with its sizes") {
    const Json front = result_of("formula --rounds 4" + cars).at("front");
    REQUIRE(front.size() > 3);
    for (std::size_t k = 1; k < front.size(); ++k)
        CHECK(front[k].at("rounded_training_rmse") < front[k - 1].at("rounded_training_rmse"));
}

TEST_CASE("Ctrl-C ends a search with the best so far") {
    const ScratchFolder folder;
    const std::string table = std::filesystem::absolute("examples/data/auto_mpg.csv").string();
    CHECK(folder.run("timeout --preserve-status -k 60 -s INT 2 '" OCKHAM_PROGRAM
                     "' formula --seconds 600 -t mpg '" +
                     table + "' > out"));
    CHECK_THAT(folder.read("out"), mentions({"was interrupted", "mpg = "}));
}

}  // namespace
}  // namespace ockham::testing
