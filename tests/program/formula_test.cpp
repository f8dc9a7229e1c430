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
    CHECK_THAT(complaint("formula - -t period --functions cosh", orbits), mentions({"'cosh'"}));
    CHECK_THAT(complaint("formula - -t period --start 'sin('", orbits), mentions({"end of the"}));
}

TEST_CASE("formula fits the numbers of a known law") {
    const Json result = result_of("formula - -t period --fit 'k*mean_radius**p'", orbits);
    CHECK_THAT(result.at("parameters").at("p").at("value").get<double>(), near(1.5, 1e-9));
}

TEST_CASE("Ctrl-C ends a search with the best so far") {
    const std::string command = "timeout --preserve-status -k 60 -s INT 2 '" OCKHAM_PROGRAM
                                "' formula --seconds 600" +
                                cars;
    std::FILE* pipe = popen(command.c_str(), "r");
    REQUIRE(pipe != nullptr);
    std::string output;
    for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
    CHECK(pclose(pipe) == 0);
    CHECK_THAT(output, mentions({"was interrupted", "mpg = "}));
}

}  // namespace
}  // namespace ockham::testing
