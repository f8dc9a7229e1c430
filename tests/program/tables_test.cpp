// Tables as instruments, spreadsheets and colleagues write them, through `fit` and `predict`. The
// expected values are those that the files in tests/data/tables were generated from.

#include "program/program.hpp"
#include "support/scratch.hpp"

#include <ockham/io/csv_parser.hpp>

namespace ockham::testing {
namespace {

std::string written(const std::string& name) { return " " + test_file("tables/" + name) + " "; }

Json fit_of(const std::string& name, const std::string& options) {
    return result_of("fit" + written(name) + options);
}

double slope_of(const Json& fit, const std::string& term) {
    return fit.at("coefficients").at(term);
}

/// The cells under the last heading that starts with `heading`.
std::vector<std::string> cells_under(const std::string& heading, const std::string& text,
                                     char delimiter = ',') {
    CsvParser parser(delimiter);
    parser.feed(text);
    CsvRecord record;
    REQUIRE(parser.next(record));
    Index place = record.cells.size() - 1;
    while (place > 0 && !record.cells[place].starts_with(heading)) --place;
    std::vector<std::string> cells;
    while (parser.next(record))
        cells.emplace_back(record.cells.at(static_cast<std::size_t>(place)));
    return cells;
}

Eigen::VectorXd predictions_in(const std::string& text, char delimiter = ',') {
    std::vector<std::string> cells = cells_under("prediction", text, delimiter);
    Eigen::VectorXd numbers(cells.size());
    for (Index i = 0; std::string& cell : cells) {
        std::ranges::replace(cell, ',', '.');
        numbers[i++] = std::stod(cell);
    }
    return numbers;
}

/// A model file in a folder of its own.
class Fitted {
public:
    explicit Fitted(const std::string& arguments, const std::string& table = "")
        : result(result_of("fit " + arguments + " --save " + folder / "m.json", table)) {}

    std::string command() const { return "predict " + folder / "m.json"; }
    std::string predict(const std::string& file, const std::string& table = "") const {
        const Outcome outcome = run(command() + " " + file + " 2>/dev/null", table);
        REQUIRE(outcome.status == 0);
        return outcome.output;
    }

    ScratchFolder folder;
    Json result;
};

TEST_CASE("a model remembers how its table was written") {
    const auto miss = [](const Eigen::VectorXd& actual, const Eigen::VectorXd& expected) {
        REQUIRE(actual.size() == expected.size());
        return (actual - expected).cwiseAbs().maxCoeff();
    };
    CHECK_THAT(complaint(Fitted(written("kg.csv") + "-t cost").command() + written("lb.csv")),
               mentions({"'kg'", "'lb'"}));
    CHECK(miss(predictions_in(
                   Fitted(written("de1.csv") + "-t cost").predict(written("de1_new.csv")), ';'),
               values({12.5, 25})) < 0.1);
    CHECK(miss(predictions_in(
                   Fitted(written("dmy.csv") + "-t total").predict(written("dmy_new.csv"))),
               values({92, 308})) < 0.1);
    CHECK(miss(predictions_in(Fitted(written("nohead.csv") + "-t x0 -m subset")
                                  .predict(written("nohead_new.csv"))),
               values({4.5, 25.5, 16.5})) < 0.1);
    CHECK(
        miss(predictions_in(Fitted(written("na.csv") + "-t sales").predict(written("na_new.csv"))),
             values({60, 20})) < 0.2);
}

TEST_CASE("a row of units is remembered too") {
    const Fitted model(written("logger.dat") + "-t Air_Avg --drop TIMESTAMP,RECORD");
    CHECK(predictions_in(model.predict(written("logger.dat"))).size() == 24);
    CHECK_THAT(complaint(model.command() + " -", R"(n,Sun_Avg\nRN,kW/m^2\n1,0.2\n2,0.4\n)"),
               mentions({"'kW/m^2'", "'W/m^2'"}));
}

TEST_CASE("control characters in a table do not reach the terminal") {
    const std::string table = R"(a\033,c,id\033,y\n1,u\033,p,1\n2,v,q,2\n4,u\033,r,3\n5,v,s,6\n)";
    for (const char* options : {"", " --stream", " --drop absent"}) {
        const std::string output = run(std::string("fit - -t y 2>&1") + options, table).output;
        CHECK(output.find('\033') == std::string::npos);
        CHECK_THAT(output, mentions({"a\\x1b"}));
    }
}

TEST_CASE("a bare number is flagged where training had percentages") {
    const Fitted percent("- -t y", R"(x,y\n0%%,0\n50%%,1\n100%%,2\n)");
    CHECK(cells_under("flags", percent.predict("-", R"(x\n40%%\n0.4\n)")) ==
          std::vector<std::string>{"", "no %: x"});
    const Fitted bare("- -t y", R"(x,y\n0,0\n50,1\n100,2\n)");
    CHECK(cells_under("flags", bare.predict("-", R"(x\n40%%\n)")) ==
          std::vector<std::string>{"unexpected %: x"});
}

TEST_CASE("one table gives one answer, however it is saved for fit and for predict") {
    struct Form {
        const char* text;
        char delimiter = ',';
        const char* options = "";
    };
    // y = 2 x, and 10 more for é.
    const Form forms[] = {
        {"x,c,y\n1.5,é,13\n1250,-ve,2500\n-3,é,4\n0,-ve,0\n"},
        {"\ufeffx;c;y\r\n1,5;é;13\r\n1.250;-ve;2.500\r\n-3;é;4\r\n0;-ve;0\r\n", ';'},
        {"c\tx\ty\ne\u0301\t $1.50 \t13\n'-ve\t $1,250.00 \t2500\ne\u0301\t $(3.00)\t4\n'-ve\t $-  "
         " \t0\n",
         '\t'},
        {"# x c y\n1.5e0 é 13\n1.25e3 -ve 2500\n# checked\n-3e0 é 4\n0e0 -ve 0\n", ' '},
        {"\"x\" \"c\" \"y\"\n\"1\" 1.5 \"é\" 13\n\"2\" 1250 \"-ve\" 2500\n\"3\" -3 \"é\" 4\n\"4\" "
         "0 \"-ve\" 0\n",
         ' '},
        {"run 7\n1.5|\xe9|13\n1250|-ve|2500\n-3|\xe9|4\n0|-ve|0\n", '|',
         " --encoding latin1 --skip 1 --names x,c,y"}};
    const ScratchFolder folder;
    for (const Form& training : forms) {
        const Fitted model(folder.write("old.csv", training.text) + " -t y" + training.options);
        for (const Form& rows : forms) {
            INFO(training.text << rows.text);
            const std::string output =
                model.predict(folder.write("new.csv", rows.text) + rows.options);
            CHECK(gap(predictions_in(output, rows.delimiter), values({13, 2500, 4, 0})) < 1e-9);
            CHECK(output.starts_with("\ufeff") ==
                  std::string_view(rows.text).starts_with("\ufeff"));
            const std::string again = model.predict(folder.write("out.csv", output));
            CHECK(gap(predictions_in(again, rows.delimiter), values({13, 2500, 4, 0})) < 1e-9);
            CHECK(cells_under("flags", again, rows.delimiter) == std::vector<std::string>(4));
        }
    }
}

TEST_CASE("predict gives one row for each row") {
    const Fitted model(written("kg.csv") + "-t cost");
    const std::string missing = "missing: mass";
    CHECK(cells_under("flags", model.predict(written("empty_rows.csv"))) ==
          std::vector<std::string>{"", missing, "", missing, missing, ""});
    CHECK(cells_under("name", model.predict("-", R"(name,mass\na,20\n,\nSum,30\n)")) ==
          std::vector<std::string>{"a", "", "Sum"});
    const std::string spaced = model.predict("-", R"(n mass\n1 20\n2 NA\n3 30\n)");
    CHECK(cells_under("prediction", model.predict(model.folder.write("out.txt", spaced)), ' ') ==
          cells_under("prediction", spaced, ' '));
}

TEST_CASE("awkward files give the laws that made them") {
    const std::tuple<const char*, const char*, const char*, double> laws[] = {
        {"tick.csv", "-t price", "garage=yes", 20},
        {"marker.csv", "-t y --missing -999", "t", 3},
        {"sentinel.csv", "-t load", "temp", -2},
        {"sentinel.csv", "-t load --stream", "temp", -2},
        {"accounting.csv", "-t pay", "n", 10},
        {"accounting_negative.csv", "-t pay", "bonus", 2},
        {"zip.csv", "-t rent", "zip=02116", 40},
        {"signs.csv", "-t y", "g=-ve", -3},
        {"tod.csv", "-t temp", "clock", 24},
        {"ampm.csv", "-t hours", "when", 24},
        {"logger.dat", "-t Air_Avg --drop TIMESTAMP,RECORD", "Sun_Avg", 0.02},
        {"scope.csv", "-t CH2", "CH1", 1.5},
        {"write_table.txt", "-t y", "t", 3},
        {"comma_name.csv", "-t y --keep 'Price, USD'", "Price, USD", 3}};
    for (const auto& [file, options, term, slope] : laws) {
        INFO(file);
        CHECK(std::abs(slope_of(fit_of(file, options), term) / slope - 1) < 0.02);
    }
}

TEST_CASE("columns are named, kept and dropped as meant") {
    CHECK(fit_of("hashsp.csv", "-t v").at("columns") == Json{"t", "w"});
    CHECK(fit_of("comma_name.csv", "-t y --drop 'Price, USD'").at("columns") == Json{"n"});
    CHECK(fit_of("comma_name.csv", "-t y --group 'Price, USD' --drop 'Price, USD' --stream")
              .at("columns") == Json{"n"});
    CHECK(result_of("compare" + written("day.csv") + "-t height --models linear")
              .at("columns_left_out")
              .empty());
    CHECK(result_of("compare" + written("paid.csv") + "-t y --models linear")
              .at("columns_left_out")
              .empty());
    CHECK(fit_of("longid.csv", "-t y --group device").at("coefficients").size() == 30);
    const std::string months = R"(m,y\n01,1\n01,2\n02,3\n02,4\n)";
    CHECK(result_of("fit - -t y --time m", months).at("coefficients").contains("m"));
    CHECK_THAT(
        run("fit - -t y", R"(,id,x,none,y\n0,a,1,,1\n1,b,2,,2\n0,c,4,,3\n)").output,
        mentions({"rows; use --keep", "'none', which is empty; use --keep", "3 rows; use --keep"}));
}

TEST_CASE("a marker is missing in the target and in new rows too, unless it is kept") {
    const Fitted model(written("sentinel.csv") + "-t load");
    CHECK_THAT(model.result.at("notes").dump(), mentions({"15 cells of -9999", "--keep"}));
    const Eigen::VectorXd loads = predictions_in(model.predict("-", R"(temp\n-9999.0\nNA\n)"));
    CHECK(loads[0] == loads[1]);
    CHECK(std::abs(slope_of(fit_of("sentinel.csv", "-t load --keep temp"), "temp")) < 0.01);
    CHECK(fit_of("sentinel.csv", "-t temp").at("rows_without_target") == 15);
    CHECK(fit_of("sentinel.csv", "-t temp --stream").at("rows_without_target") == 15);
    CHECK(fit_of("sentinel.csv", "-t temp --keep temp").at("rows_without_target") == 0);
    CHECK(result_of("fit - -t y --missing -999,0", R"(x;y\n0;0\n1,5;3\n2;4\n3;-999,0\n)")
              .at("rows") == 3);
}

TEST_CASE("an encoding keeps its last letter and its byte order mark") {
    const Fitted model("- -t y", R"(x,c,y\n1,a,1\n2,a,2\n4,b,3\n5,b,5\n)");
    CHECK(cells_under("c", model.predict("- --encoding windows-1258", R"(x,c\n1,a)")) ==
          std::vector<std::string>{"a"});
    CHECK(model.predict("- --encoding utf-16", R"(\377\376x\0,\0c\0\n\0\061\0,\0a\0)")
              .starts_with("\ufeffx,c,"));
}

TEST_CASE("a streamed fit refuses a file that changes between its passes") {
    const ScratchFolder folder;
    std::string text = "a,b,c,d,e,f,g,y\n,1,1,1,1,1,1,1\n";
    for (int i = 0; i < 140'000; ++i) text += "1,2,3,4,5,6,7,8\n";
    folder.write("first.csv", text);
    // The first pass opens a pipe, whose name then goes to the file that the second will open.
    const auto fit_with_second = [&](const std::string& second) {
        folder.write("second.csv", second);
        return folder.run(
            "rm -f t.csv && mkfifo t.csv && { { mv second.csv t.csv; cat first.csv; } >t.csv & "
            "'" OCKHAM_PROGRAM "' fit t.csv -t y --stream >/dev/null 2>error; }");
    };
    CHECK(fit_with_second(text));
    text[text.size() - 2] = '9';
    CHECK_FALSE(fit_with_second(text));
    CHECK_THAT(folder.read("error"), mentions({"t.csv changed"}));
}

}  // namespace
}  // namespace ockham::testing
