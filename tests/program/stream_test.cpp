#include "program/program.hpp"
#include "support/scratch.hpp"

namespace ockham::testing {
namespace {

/// More cells than the program holds back at the start. `last` follows the rows.
std::string long_table(const std::string& last) {
    static const std::string rows = [] {
        Random generator(1);
        std::string text = "time,a,b,c,d,e,f,g,h,site,y\n";
        for (Index i = 0; i < 220'000; ++i) {
            Index sum = generator.below(50) + i / 10'000;
            text += std::to_string(1'700'000'000 + i);
            for (Index j = 1; j <= 8; ++j) {
                const Index value = generator.below(10);
                text.append(",").append(std::to_string(value));
                sum += j * value;
            }
            text.append(i % 3 == 0 ? ",north," : ",south,").append(std::to_string(sum + i % 3)) +=
                '\n';
        }
        return text;
    }();
    return rows + last;
}

void check_same_line(const Json& actual, const Json& expected) {
    CHECK(actual.at("rows") == expected.at("rows"));
    CHECK(actual.at("columns") == expected.at("columns"));
    CHECK_THAT(actual.at("training_r2").get<double>(), near(expected.at("training_r2"), 1e-10));
    for (const char* field : {"coefficients", "standard_errors"}) {
        for (const auto& [name, value] : expected.at(field).items()) {
            CHECK_THAT(actual.at(field).at(name).get<double>() / value.get<double>(),
                       near(1, 1e-10));
        }
    }
}

TEST_CASE("fit --stream agrees with the fit in memory, with a level or a gap in the last row") {
    const ScratchFolder folder;
    for (const char* last : {"1700220000,1,1,1,1,1,1,1,1,east,900\n",
                             "1700220000,,1,1,1,1,1,1,1,north,90\n1700220001,1,1,1,1,1,1,1,1,,900\n"
                             "1,1,1,1,1,1,1,1,1,north,\n"}) {
        const std::string command = "fit -t y " + folder.write("t.csv", long_table(last));
        const Json streamed = result_of(command + " --stream"), held = result_of(command);
        CHECK(streamed.at("streamed") == true);
        CHECK(held.at("streamed") == false);
        check_same_line(streamed, held);
    }
    CHECK_THAT(complaint("fit - -t y --stream < " + folder / "t.csv"), mentions({"'a'", "pipe"}));
}

#ifndef OCKHAM_SANITIZED  // a sanitized program does not start under ulimit -v
TEST_CASE("fit streams unasked under a memory cap") {
    const ScratchFolder folder;
    const std::string command = "fit -t y " + folder.write("t.csv", long_table(""));
    REQUIRE(
        folder.run("ulimit -v 120000 && '" OCKHAM_PROGRAM "' " + command + " --json > out.json"));
    const Json capped = Json::parse(folder.read("out.json"));
    CHECK(capped.at("streamed") == true);
    check_same_line(capped, result_of(command));
}
#endif

TEST_CASE("Every linear family streams, and its saved model predicts") {
    const ScratchFolder folder;
    const std::string fit = "fit" + cars + " --model ";
    const std::string save = " --stream --save " + folder / "m.json";
    const std::string predict =
        "predict " + folder / "m.json" + " examples/data/auto_mpg.csv 2>/dev/null";
    for (const std::string family : {"linear", "ridge", "polynomial", "subset", "sgd"}) {
        INFO(family);
        const std::string command = fit + family;
        CHECK_THAT(result_of(command + save).at("training_rmse").get<double>(),
                   near(result_of(command).at("training_rmse"), family == "sgd" ? 2e-3 : 1e-9));
        const Outcome predicted = run(predict + " --intervals");
        CHECK(std::ranges::count(predicted.output, '\n') == 399);
    }
    const Json folded = result_of("fit" + cars + " --folds 10 --group year");
    CHECK(folded.at("cv_rmse") > folded.at("training_rmse"));
    CHECK_THAT(complaint("fit" + cars + " --stream --model knn"), mentions({"'knn'", "ridge"}));
}

TEST_CASE("A streamed polynomial is the one that memory gives") {
    const RowMatrix<double> x = normal_matrix(3000, 9, 1);
    const ScratchFolder folder;
    std::string text = "a,b,c,d,e,f,g,h,site,y\n";
    for (Index i = 0; i < x.rows(); ++i) {
        for (Index j = 0; j < 8; ++j) text += std::to_string(x(i, j)) + ',';
        text += std::to_string(i % 40) + ',' +
                std::to_string(x.row(i).head(8).array().pow(4).sum() + x(i, 8)) + '\n';
    }
    for (const char* options : {"", " --group site --seed 3"}) {
        const std::string command =
            "fit -t y -m polynomial --drop site " + folder.write("t.csv", text) + options;
        const Json streamed = result_of(command + " --stream");
        CHECK(streamed.at("settings") == "degree 4");
        CHECK_THAT(streamed.at("training_rmse").get<double>(),
                   near(result_of(command).at("training_rmse"), 1e-9));
    }
}

TEST_CASE("A dropped column can still split the rows") {
    for (const std::string command : {"fit", "fit --folds 10", "select"}) {
        const Json result = result_of(command + cars + " --group year --drop Year");
        CHECK(result.at("columns") == result_of(command + cars + " --drop year").at("columns"));
    }
    // The last 3 of the 13 model years have 89 cars.
    const Json later = result_of("compare" + cars + " --models linear --time year --drop year");
    CHECK(later.at("test_rows") == 89);
    CHECK(later.at("columns").size() == 6);
}

TEST_CASE("--encoding converts, and nothing is guessed") {
    const std::string latin = R"(gr\366\337e,y\n1,3\n2,5\n4,9\n)";
    CHECK(result_of("fit - -t y --encoding windows-1252", latin).at("columns")[0] == "größe");
    CHECK_THAT(complaint("fit - -t y", latin), mentions({"line 1", "--encoding"}));
    CHECK_THAT(complaint("fit - -t y --encoding ascii", latin), mentions({"ascii", "byte 3"}));
    CHECK_THAT(complaint("fit - -t y --encoding klingon", latin), mentions({"'klingon'"}));

    // Long enough for the four bytes of a character to straddle two blocks.
    std::string text = "k,y\n";
    std::u16string wide = u"\ufeffk,y\n";
    for (int i = 0; i < 30'000; ++i) {
        text += i % 7 == 0 ? "😀,1\n" : "😀😁,12\n";
        wide += i % 7 == 0 ? u"😀,1\n" : u"😀😁,12\n";
    }
    const ScratchFolder folder;
    folder.write("8.csv", text);
    folder.write("16.csv", {reinterpret_cast<const char*>(wide.data()), 2 * wide.size()});
    CHECK(result_of("fit -t y --encoding utf-16 " + folder / "16.csv") ==
          result_of("fit -t y " + folder / "8.csv"));
    CHECK_THAT(complaint("fit -t y " + folder / "16.csv"), mentions({"--encoding"}));
}

}  // namespace
}  // namespace ockham::testing
