#include "program/program.hpp"
#include "support/scratch.hpp"

namespace ockham::testing {
namespace {

const std::string enzyme = "formula examples/data/puromycin.csv -t rate --fit 'V*conc/(K + conc)'";

double fitted(const Json& result, const std::string& name, const char* field = "value") {
    return result.at("parameters").at(name).at(field);
}

TEST_CASE("--fit reaches NIST's certified values unaided, and from both of its starts") {
    const auto path = reference_file("curves/problems.json");
    if (!path) return;
    for (const Json& problem : Json::parse(std::ifstream(*path))) {
        const std::vector<std::string> names = problem.at("parameters");
        for (const std::string start : {"", "start1", "start2"}) {
            INFO(problem.at("name") << ' ' << start);
            std::string command =
                "formula " + *reference_file("curves/" + problem.at("file").get<std::string>()) +
                " --no-profile -t " + problem.at("target").dump() + " --fit " +
                problem.at("model").dump();
            for (std::size_t k = 0; !start.empty() && k < names.size(); ++k)
                command += " --initial " + names[k] + "=" + problem.at(start)[k].dump();
            const Json result = result_of(command);
            CHECK_THAT(result.at("sum_of_squares").get<double>() / problem.at("rss").get<double>(),
                       near(1, 1e-4));
            // NIST lists the longer of ENSO's two cycles first.
            const bool swapped = problem.at("name") == "ENSO" && start.empty();
            for (std::size_t k = 0; k < names.size(); ++k) {
                const std::string& name = names[!swapped || k < 3 ? k : k < 6 ? k + 3 : k - 3];
                CHECK_THAT(fitted(result, name) / problem.at("certified")[k].get<double>(),
                           near(1, 1e-7));
                CHECK_THAT(fitted(result, name, "standard_error") /
                               problem.at("certified_standard_errors")[k].get<double>(),
                           near(1, 5e-5));
            }
        }
    }
}

TEST_CASE("--fit finds both peaks, the plain ringing and the decay in e^x") {
    for (const char* seed : {"0", "1", "2"}) {
        const Json peaks = result_of(
            "formula tests/data/curves/peaks.csv -t y --fit "
            "'a*exp(-(x-m)**2/(2*s**2))+b*exp(-(x-n)**2/(2*r**2))+c' --seed " +
            std::string(seed));
        CHECK_THAT(peaks.at("rmse").get<double>(), near(0.510, 1e-3));
        CHECK_THAT(fitted(peaks, "a"), near(49.9, 1e-3));
        CHECK_THAT(fitted(peaks, "n"), near(680, 1e-4));
    }
    const Json ring =
        result_of("formula tests/data/curves/ring.csv -t v --fit 'a*exp(-t/tau)*cos(2*pi*f*t+p)'");
    CHECK_THAT(fitted(ring, "a"), near(0.9996, 1e-4));
    CHECK_THAT(fitted(ring, "f"), near(1.20006e7, 1e-5));
    CHECK_THAT(fitted(ring, "p"), near(0.4993, 1e-4));
    const Json decay =
        result_of("formula tests/data/curves/decay.csv -t 'Temp (C)' --fit 'a*e^(-Time/tau)+c'");
    CHECK_THAT(fitted(decay, "tau"), near(149.9, 1e-3));
}

TEST_CASE("--per-group is R's nls with a parameter for each level, and is read backwards") {
    const ScratchFolder folder;
    const Json result =
        result_of(enzyme + " --group state --per-group V --save " + folder / "m.json");
    CHECK_THAT(fitted(result, "V[untreated]"), near(166.604097, 1e-7));
    CHECK_THAT(fitted(result, "K", "standard_error"), near(0.005910176, 1e-8));
    CHECK_THAT(result["parameters"]["V[treated]"]["interval"][1].get<double>(),
               near(221.5088, 1e-5));
    CHECK_THAT(result["correlations"]["V[treated]"]["K"].get<double>(), near(0.6812454, 1e-6));
    CHECK(result.at("cautions").empty());

    // Half of V is reached at K.
    CHECK_THAT(run("predict " + folder / "m.json" + " - --solve-for conc 2>&1",
                   R"(state,rate\nuntreated,83.30205\ntreated,500\nnew,100\n)")
                   .output,
               mentions({"state,rate,conc,lower,upper,flags", "untreated,83.30205,0.05797",
                         "treated,500,,,,no solution", "unseen level: state"}));
    CHECK_THAT(run(enzyme + " --group state").output, mentions({"pooled", "--per-group"}));
    CHECK_THAT(complaint(enzyme + " --per-group V"), mentions({"--group"}));
}

TEST_CASE("--fit takes error bars, bounds, fixed values, numbered groups and gaps") {
    // The weighted mean of y/x is 2.4, with the variance 1/5 and χ² = 0.2.
    const std::string rows = R"(x,y,s\n1,2,1\n2,5,1\n,9,1\n)",
                      line = "formula - -t y --fit 'a*x + c'";
    const Json bars = result_of(line + " --errors s --fix c=0", rows);
    CHECK_THAT(fitted(bars, "a"), near(2.4));
    CHECK_THAT(fitted(bars, "a", "standard_error"), near(std::sqrt(0.2)));
    CHECK_THAT(bars.at("reduced_chi_squared").get<double>(), near(0.2));
    CHECK_THAT(run(line + " --bounds a=:pi/2,c=-5:", rows).output,
               mentions({"a = 1.5708 (at its bound)"}));

    const Json runs =
        result_of(line + " --group g --per-group c", R"(x,g,y\n0,9,1\n1,9,3\n0,10,5\n1,10,7\n)");
    CHECK_THAT(fitted(runs, "c[10]"), near(5));
    CHECK_THAT(complaint(line + " --bounds a=3", rows), mentions({"--bounds", "'a=3'", "a=0:5"}));
    CHECK_THAT(complaint(line + " --fix q=1", rows), mentions({"--fix", "'q'"}));
}

TEST_CASE("--fit fails at a limit, and names what the data cannot tell apart") {
    const ScratchFolder folder;
    const Outcome stopped = run(enzyme + " --steps 1 --save " + folder / "m.json" + " 2>&1");
    CHECK(stopped.status == 1);
    CHECK_THAT(stopped.output, mentions({"iteration limit"}) && !mentions({"±"}));
    CHECK(folder.file_count() == 0);
    CHECK_THAT(
        run("formula examples/data/puromycin.csv -t rate --fit 'a*exp(b - k*conc) + c'").output,
        mentions({"cannot tell a, b apart"}));
}

TEST_CASE("--fit --report draws the points, curves, bands and residuals, and text stays text") {
    const ScratchFolder folder;
    REQUIRE(
        run("formula - -t y --fit 'a*x + c' --group g --per-group c --report " + folder / "r.html",
            R"(x,g,y\n0,<b>,1\n1,<b>,3\n2,<b>,5.2\n0,q,5\n1,q,7\n)")
            .status == 0);
    const std::string page = folder.read("r.html");
    CHECK_THAT(page, mentions({"c[&#60;b&#62;]", "fitted series1", "band inner", "Residuals",
                               "Correlations", "<circle"}));
    CHECK_THAT(page, !mentions({"c[<b>"}) && !mentions({"nan"}));
}

}  // namespace
}  // namespace ockham::testing
