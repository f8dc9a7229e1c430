#include "io/csv_text.hpp"

namespace ockham::testing {
namespace {

std::string repeated(const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
}

TEST_CASE("A table has numbers, sorted labels, gaps and a named target") {
    const Dataset<> data = parsed("id,size,y,colour\nA,1.5,10,red\nB,?,NA,blue\nC,-2e3,30,\n",
                                  {.target = "y", .drop = {"id"}});
    CHECK(data.schema().columns() == std::vector<Column>{{"size"}, {"colour", {"blue", "red"}}});
    CHECK(data.target_name() == "y");
    CHECK(data.features().row(0) == values({1.5, 1}).transpose());
    CHECK(std::isnan(data.features()(1, 0)));
    CHECK(data.features()(1, 1) == 0);
    CHECK(data.features()(2, 0) == -2000);
    CHECK(std::isnan(data.features()(2, 1)));
    CHECK(data.drop_missing_target().target() == values({10, 30}));
}

TEST_CASE("Volts, currency codes and Fortran's exponents are numbers") {
    const Dataset<> data = parsed("a,b,c\n3.3V,USD 5,1.5D+02\n5V,USD 7.5,-2.5D-01\n");
    CHECK(data.features().row(0) == values({3.3, 5, 150}).transpose());
    CHECK(data.features().row(1) == values({5, 7.5, -0.25}).transpose());
}

TEST_CASE("Each way of saving a table gives the same table") {
    const std::string text = GENERATE(
        as<std::string>(), "a,b,y\n1.5,u,1200\n2,v,7\n-3,u,8",
        "\ufeffa,b,y\r\n1.5,u,1200\r\n2,v,7\r\n-3,u,8\r\n", "a,b,y\r1.5,u,1200\r2,v,7\r-3,u,8\r",
        "a;b;y\n1,5;u;1.200\n2;v;7\n-3;u;8\n", "a;b;y\n1,5;u;1\u00a0200\n2;v;7\n\u22123;u;8\n",
        "sep=|\na|b|y\n1.5|u|1200\n2|v|7\n-3|u|8\n",
        "a\tb\ty\n1.5\tu\t1,200\n+2\tv\t7.\n(3)\tu\t8\n",
        "b   y    a\nu 1200 1.5\nv    7   2\nu    8  -3 \n",
        "a,b,y\n\"1,5\",u,1200\n2,v,7\n-3,u,8\n",
        "a,b,y\n1.5 kg,u,\"$1,200\"\n2 kg,v,$7\n-3 kg,u,$8\n",
        " a , b , y \n 1.5 , u , \"1200\" \n2,\" v \",7\n-3,u,8\n",
        "Results, 2024\n\na,b,y\n1.5,u,1200\n2,v,7\n-3,u,8\n",
        "Results,,\nRows,3,\n,,\na,b,y\n1.5,u,1200\n,,\n\n2,v,7\n-3,u,8\n,,\n",
        "a,b,y\nkg,,USD\n1.5,u,1200\n2,v,7\n-3,u,8\nTotal,,1215\n",
        "a,b,y\n1.5,u,1200\na,b,y\n2,v,7\n-3,u,8\n",
        ",a,,b,none,y,\n,1.5,,u,,1200,\n,2,,v,NA,7,\n,-3,,u,,8\n",
        "\"\",a,b,y\n\"1\",1.5,u,1200\n\"2\",2,v,7\n\"3\",-3,u,8\n");
    INFO(text);
    const Dataset<> data = parsed(text, {.target = "y"});
    REQUIRE(data.cols() == 2);
    const Dataset<> ordered = data.select_columns({"a", "b"});
    CHECK(ordered.schema().column(1).levels == Names{"u", "v"});
    CHECK(gap(ordered.features().col(0), values({1.5, 2, -3})) == 0);
    CHECK(gap(ordered.features().col(1), values({0, 1, 0})) == 0);
    CHECK(gap(data.target(), values({1200, 7, 8})) == 0);
}

TEST_CASE("Empty trailing cells are dropped, and other ragged rows name their line") {
    CHECK(parsed("a,b\n1,2,\n3,4,\n", {.target = "b"}).features() == values({1, 3}));
    CHECK_REFUSED(parsed("a,b\n1,2,\n3,4,\n5\n", {.target = "b"}), "t.csv", "line 4", "1 cell");
    CHECK_REFUSED(parsed("a,b\n1,2\n3,4,5\n6,7\n"), "line 3", "3 cells");
}

TEST_CASE("A mistyped number is an error, wherever it is") {
    for (const int before : {0, 100, 60000}) {
        const std::string text =
            "x,y\n" + repeated("1.5,2\n", before) + "12..5,3\n" + repeated("2.5,2\n", 100);
        CHECK_REFUSED(parsed(text), "t.csv", "line " + std::to_string(before + 2), "'x'",
                      "'12..5'");
    }
    for (const std::string cell :
         {"inf", "1e999", "10.5e999", "0.5e999", "0x10", "1 2", "5 million", "--1", "1e"}) {
        CHECK_REFUSED(column_of({"1.5", "2.5", cell, "3.5"}), "line 4", cell);
    }
    CHECK_REFUSED(parsed("x,y\n1,low\n2,high\n", {.target = "y"}), "line 2", "must be numeric");
    for (const std::string cell : {"1e39", "20.0e38", "-0.5e40"})
        CHECK_REFUSED(parsed<float>("x\n" + cell + "\n"), "too large for a float");
    CHECK(parsed<float>("x\n-0." + std::string(60, '0') + "1\n").features()(0, 0) == 0);
}

TEST_CASE("Labels may look like numbers") {
    const auto levels = [](const std::string& text, const CsvOptions& options = {}) {
        return parsed(text, options).schema().column(0).levels;
    };
    CHECK(levels("doors,y\n" + repeated("2,1\n4,1\n5+,1\n", 3)) == Names{"2", "4", "5+"});
    CHECK(levels("zip,y\n08123,1\n10,2\n", {.categorical = {"zip"}}) == Names{"08123", "10"});
    CHECK(levels("salt,y\nNa,1\nNone,2\nNA,3\nK,4\n") == Names{"K", "Na", "None"});
    CHECK(levels("age,y\nTotal,1\nold,2\nTotal,3\n") == Names{"Total", "old"});
}

TEST_CASE("Numbers are correctly rounded") {
    CHECK(column_of({".11019", "760.", "9007199254740993", "2.2250738585072011e-308", "1e-999"}) ==
          values({.11019, 760, 9007199254740992.0, 2.2250738585072011e-308, 0}));
    // Just above the midpoint of two floats: rounding to double first would lose that.
    CHECK(parsed<float>("x\n1.00000005960464477540\n").features()(0, 0) == 1 + 0x1p-23F);
}

TEST_CASE("Missing values have many spellings") {
    const Eigen::VectorXd x =
        column_of({"1", "", "NA", "?", "#N/A", "NaN", "null", "n/a", "-", "#DIV/0!", "-999", "2"},
                  {.missing = {"-999"}});
    CHECK(x.array().isNaN().count() == 10);
    CHECK(x[11] == 2);
}

TEST_CASE("Dates are days since 1970") {
    CHECK(column_of({"1970-01-02", "2000-03-01", "2000-03-01T12:00:00Z", "2000-03-01 11:30+05:30",
                     "1 Mar 2000", "01.03.2000"}) ==
          values({1, 11017, 11017.5, 11017.25, 11017, 11017}));
    CHECK(column_of({"01/02/1970", "13/01/1970"}) == values({31, 12}));
    CHECK(column_of({"1/2/1970", "1/13/1970"}) == values({1, 12}));
    CHECK_REFUSED(column_of({"2023-02-27", "2023-02-28", "2023-02-29"}), "line 4", "not a date");
}

TEST_CASE("What is ambiguous is refused, and an option settles it") {
    CHECK_REFUSED(column_of({"1,234", "5"}), "line 2", "'1,234'", "decimal");
    CHECK_REFUSED(parsed("x;y\n1.234;5\n"), "'1.234'", "decimal");
    CHECK(column_of({"1,234", "5"}, {.decimal = ','}) == values({1.234, 5}));
    CHECK(column_of({"1,234", "5"}, {.decimal = '.'}) == values({1234, 5}));
    CHECK_REFUSED(column_of({"01/02/1970"}), "'01/02/1970'", "day_first");
    CHECK(column_of({"01/02/1970"}, {.day_first = true}) == values({31}));
}

TEST_CASE("Columns get distinct names, with or without a header") {
    CHECK(parsed("a,a,a_2,,x3\n1,2,3,4,5\n").names() == Names{"a", "a_3", "a_2", "x3_2", "x3"});
    const Dataset<> bare = parsed("M,1,2\nF,3,4\n", {.target = "x2"});
    CHECK(bare.names() == Names{"x0", "x1"});
    CHECK(bare.target() == values({2, 4}));
    CHECK(parsed("land,2019,2020\nA,1,2\nB,3,4\n", {.target = "2020"}).target() == values({2, 4}));
    CHECK(parsed("x,Sale Price\n1,2\n", {.target = "sale_price"}).target_name() == "Sale Price");
    CHECK(parsed("1,2\n3,4\n", {.header = true}).names() == Names{"1", "2"});
    CHECK(parsed("a,b\nc,d\n", {.header = false}).rows() == 2);
}

TEST_CASE("What is left out is noted") {
    std::string notes;
    parsed("Title\n,x,none,y\n1,5,,2\n2,6,,3\nTotal,11,,5\n",
           {.target = "y", .on_note = [&](const std::string& note) { notes += note; }});
    CHECK_THAT(notes, mentions({"line 2", "first column", "'none', which is empty", "Line 5"}));
    parsed("land,y\nUSA,1\nusa.,2\n", {.on_note = [&](const std::string& note) { notes = note; }});
    CHECK_THAT(notes, mentions({"'USA' and 'usa.'"}));
}

TEST_CASE("Unusable input is refused with its cause") {
    CHECK_REFUSED(parsed("weight,mpg\n1,2\n", {.target = "MGP"}), "'MGP'", "did you mean 'mpg'");
    CHECK_REFUSED(parsed("a,b\n1,2\n", {.drop = {"colour"}}), "'colour'", "'a', 'b'");
    CHECK_REFUSED(parsed("a,b\n1,2\n", {.target = "a", .drop = {"a"}}), "target", "drop");
    CHECK_REFUSED(parsed(" \n\n"), "empty");
    CHECK_REFUSED(parsed("a,b\n"), "no rows");
    CHECK_REFUSED(parsed(std::string("\xff\xfe"
                                     "a\0,\0",
                                     6)),
                  "UTF-8");
    CHECK_REFUSED(read_csv("no/such.csv"), "no/such.csv", "No such file");
    CHECK_REFUSED(read_csv(test_file("")), "directory");
}

TEST_CASE("A file of many chunks is read whole") {
    const Index rows = 60000;
    std::string text = "i,label,late,y\n";
    for (Index i = 0; i < rows; ++i) {
        text += std::to_string(i) + (i % 2 == 0 ? ",\"z\nz\"," : ",a,") + (i < 50000 ? "" : "on") +
                ",1\n";
    }
    const Dataset<> data = parsed(text, {.target = "y"});
    CHECK(gap(data.features().col(0), Eigen::VectorXd::LinSpaced(rows, 0, rows - 1)) == 0);
    CHECK(data.features().col(1).sum() * 2 == rows);
    CHECK(data.schema().column(2).levels == Names{"on"});
    CHECK(data.schema().summary(2).missing == 50000);
}

TEST_CASE("Published tables have their documented shapes") {
    const auto hitters = reference_file("textbook/Hitters.csv");
    const auto wine = reference_file("real/winequality-red.csv");
    if (!hitters || !wine) return;
    const Dataset<> players = read_csv(*hitters, {.target = "Salary"});
    CHECK(players.rows() == 322);
    CHECK(players.cols() == 19);
    CHECK(players.target_summary().missing == 59);
    const Dataset<float> wines = read_csv<float>(*wine, {.target = "quality"});
    CHECK(wines.rows() == 1599);
    CHECK(wines.cols() == 11);
}

}  // namespace
}  // namespace ockham::testing
