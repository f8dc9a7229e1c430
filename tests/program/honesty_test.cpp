// The error that the program reports holds, what it shows is what it saves, and nothing is lost.

#include "program/program.hpp"
#include "support/scratch.hpp"

namespace ockham::testing {
namespace {

std::string error_case(const std::string& name) {
    return " " + test_file("errors/" + name + ".csv");
}

/// The share of the rows of `table`, whose first column is the target, that their intervals hold.
double share_covered(const std::string& model, const std::string& table) {
    std::istringstream lines(
        run("predict " + model + " " + table + " --intervals 2>/dev/null").output);
    double rows = 0, covered = 0;
    std::string line;
    for (std::getline(lines, line); std::getline(lines, line); ++rows) {
        const std::size_t upper = line.rfind(',', line.rfind(',') - 1),
                          lower = line.rfind(',', upper - 1);
        const double y = std::stod(line);
        covered += std::stod(line.substr(lower + 1)) <= y && y <= std::stod(line.substr(upper + 1))
                       ? 1
                       : 0;
    }
    return covered / rows;
}

TEST_CASE("intervals hold at new sites") {
    const ScratchFolder folder;
    Random generator(1);
    const auto sites = [&](int count, int rows) {
        std::string text = "y,x,site\n";
        for (int site = 0; site < count; ++site) {
            const double effect = 3 * generator.normal(), middle = generator.normal();
            for (int i = 0; i < rows; ++i) {
                const double x = middle + generator.normal();
                text += std::to_string(x + effect + generator.normal()) + ',' + std::to_string(x) +
                        ",s" + std::to_string(site) + '\n';
            }
        }
        return text;
    };
    const std::string fresh = folder.write("new.csv", sites(1000, 1));
    const std::string how = GENERATE("", " --stream", " --stream -m sgd");
    double covered = 0;
    for (int trial = 0; trial < 10; ++trial) {
        result_of("fit -t y --group site --drop site " + folder.write("t.csv", sites(12, 25)) +
                  " --save " + folder / "m.json" + how);
        covered += share_covered(folder / "m.json", fresh) / 10;
    }
    CHECK((covered > 0.9 && covered < 0.995));
}

TEST_CASE("a row with a filled-in cell gets the interval of such rows") {
    const ScratchFolder folder;
    const auto table = [](std::uint64_t seed, Index every) {
        const RowMatrix<double> x = normal_matrix(2000, 3, seed);
        std::string text = "y,a,b\n";
        for (Index i = 0; i < x.rows(); ++i) {
            text += std::to_string(5 * x(i, 0) + x(i, 1) + x(i, 2)) + ',' +
                    (i % every == 0 ? "" : std::to_string(x(i, 0))) + ',' +
                    std::to_string(x(i, 1)) + '\n';
        }
        return text;
    };
    result_of("fit -t y " + folder.write("t.csv", table(1, 10)) + " --save " + folder / "m.json" +
              GENERATE("", " --stream", " -m ridge"));
    CHECK_THAT(share_covered(folder / "m.json", folder.write("lacking.csv", table(2, 1))),
               near(0.95, 0.03));
    CHECK_THAT(share_covered(folder / "m.json", folder.write("whole.csv", table(3, 2000))),
               near(0.95, 0.03));
}

TEST_CASE("two gaps in training are enough to widen the interval of a row with a gap") {
    const ScratchFolder folder;
    const auto table = [](std::uint64_t seed, Index rows, Index gaps) {
        const RowMatrix<double> x = normal_matrix(rows, 2, seed);
        std::string text = "y,a,one\n";
        for (Index i = 0; i < rows; ++i)
            text += std::to_string(5 * x(i, 0) + x(i, 1)) + ',' +
                    (i < gaps ? "" : std::to_string(x(i, 0))) + ",1\n";
        return text;
    };
    const std::string lacking = folder.write("new.csv", table(0, 500, 500));
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        result_of("fit -t y " + folder.write("t.csv", table(seed, 100, 2)) + " --save " +
                  folder / "m.json");
        CHECK(share_covered(folder / "m.json", lacking) > 0.75);
    }
}

TEST_CASE("sites that are measured side by side get no t intervals") {
    const ScratchFolder folder;
    const RowMatrix<double> noise = normal_matrix(150, 2, 1);
    std::string text = "y,site,day\n";
    for (Index i = 0; i < 150; ++i)
        text += std::to_string(3 * noise(i / 15, 0) + noise(i, 1)) + ",s" + std::to_string(i / 15) +
                ',' + std::to_string(i % 15) + '\n';
    result_of("fit -t y --group site --time day " + folder.write("t.csv", text) + " --save " +
              folder / "m.json");
    CHECK(result_of("show " + folder / "m.json").at("intervals") == "conformal");
}

TEST_CASE("a curve's band follows the error bars of new rows") {
    const ScratchFolder folder;
    result_of("formula - -t y --fit 'a*x' --errors s --save " + folder / "m.json",
              R"(x,y,s\n1,2.1,1\n2,3.9,1\n3,6.2,1\n)");
    // At x = 0 the curve is certain, so the bounds are ± 1.96 s.
    CHECK_THAT(
        run("predict " + folder / "m.json" + " - --errors s 2>/dev/null", R"(x,s\n0,1\n0,10\n)")
            .output,
        mentions({"0,1,0,-1.9599", "0,10,0,-19.599"}));
}

TEST_CASE("copies of noise do not pass for skill") {
    for (const std::string& table :
         {error_case("near_copies"), error_case("copies_in_batches") + " --group batch",
          error_case("copies_in_batches") + " --group batch --drop batch"}) {
        const Json result = result_of("compare -t y --models knn,linear" + table);
        CHECK(result.at("chosen") == "mean");
        CHECK(score_of(result, "knn", "cv_r2") < 0.1);
    }
}

TEST_CASE("a polynomial's table gives its predictions when columns are collinear") {
    const Json fitted = result_of("fit -t y -m polynomial" + error_case("alias"));
    const Json& b = fitted.at("coefficients");
    const auto of = [&](const char* term) { return b.at(term).get<double>(); };
    CHECK(of("total") == 0);
    CHECK_THAT(fitted.at("intercept").get<double>() + 3 * (of("a") + of("b")) +
                   9 * (of("a^2") + of("b^2")) + 36 * of("total^2"),
               near(135, 1e-3));
}

TEST_CASE("the formula that is saved is the one that was tested, and is in the report") {
    const ScratchFolder folder;
    const std::string command = "compare --models formula" + cars;
    const Json tested = result_of(command);
    REQUIRE(tested.at("chosen") == "formula");
    const Json both =
        result_of(command + " --save " + folder / "m.json" + " --report " + folder / "r.html");
    const std::string saved = result_of("show " + folder / "m.json").at("formula");
    const auto shape = [](std::string formula) {
        std::erase_if(formula, [](char c) {
            return std::string_view("0123456789.e+- ").find(c) != std::string::npos;
        });
        return formula;
    };
    CHECK(shape(saved) == shape(tested.at("formula")));
    CHECK(both.at("formula") != tested.at("formula"));
    CHECK(both.at("formula") == Json(saved));
    CHECK_THAT(folder.read("r.html"), mentions({"as it is saved, refitted on all 398 rows"}));
}

TEST_CASE("a formula is printed and reported on a table with gaps, chosen or not") {
    const ScratchFolder folder;
    for (const char* options : {" --models formula", " --models linear,formula --tolerance 1"}) {
        CHECK(run("compare" + cars + options + " --report " + folder / "r.html").status == 0);
        CHECK_THAT(folder.read("r.html"), mentions({"The best formula of each size"}));
    }
}

TEST_CASE("extreme scales are fitted, or refused by a stated limit") {
    for (const std::string command : {"compare", "select", "fit", "fit --stream"})
        CHECK_THAT(complaint(command + " -t y" + error_case("tiny_target")),
                   mentions({"'y'", "1e-70"}));
    CHECK_THAT(result_of("fit -t y -m mean" + error_case("denormal_column"))
                   .at("training_r2")
                   .get<double>(),
               near(0));
    for (const std::string family : {"linear", "polynomial", "knn", "sgd"})
        CHECK_THAT(complaint("fit -t y -m " + family + error_case("denormal_column")),
                   mentions({"'a'"}));
    CHECK(result_of("fit -t this_year" + error_case("sizes")).at("notes").empty());
}

TEST_CASE("an output replaces no input and no other output") {
    const ScratchFolder folder;
    const std::string table = "x,y\n1,2\n2,4.1\n3,6\n4,8\n5,9.9\n6,12\n7,14\n",
                      program = "'" OCKHAM_PROGRAM "' ";
    folder.write("t.csv", table);
    REQUIRE(folder.run(
        program + "fit t.csv -t y --save m.json >/dev/null && ln -s out link && ln t.csv twin"));
    for (const char* command :
         {"fit - -t y --save t.csv < t.csv", "fit /dev/stdin -t y --save twin < t.csv",
          "predict m.json - -o t.csv < t.csv", "predict m.json t.csv >> t.csv",
          "predict m.json t.csv -o /dev/stdout >> t.csv", "fit t.csv -t y --save shown > shown",
          "compare t.csv -t y --models linear --report link --save out"}) {
        INFO(command);
        CHECK_FALSE(folder.run(program + command + " 2>error"));
        CHECK_THAT(folder.read("error"), mentions({"file"}));
        CHECK(folder.read("t.csv") == table);
    }
    folder.write("log", "earlier\n");
    REQUIRE(folder.run(program + "predict m.json t.csv -o /dev/stdout >> log"));
    CHECK(folder.read("log").starts_with("earlier\nx,y,prediction"));

    if (!folder.run("chown 1234:4321 m.json 2>/dev/null")) return;
    REQUIRE(folder.run(program +
                       "fit t.csv -t y --save m.json >/dev/null && stat -c %u:%g m.json > owner"));
    CHECK(folder.read("owner") == "1234:4321\n");
}

}  // namespace
}  // namespace ockham::testing
