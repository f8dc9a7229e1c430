// Headers, numbers, codes and times as instruments and spreadsheets write them.

#include "io/csv_text.hpp"

namespace ockham::testing {
namespace {

TEST_CASE("The header is found among comments and rows of words") {
    const std::string text = GENERATE(
        as<std::string>(), "# a b y\n1 2 3\n4 5 6\n7 8 9\n", "# a,b,y\n1,2,3\n4,5,6\n7,8,9\n",
        "a,b,y\nm,1,kg\n1,2,3\n4,5,6\n7,8,9\n", "a,b,y\n-,-,$\n1,2,3\n4,5,6\n7,8,9\n",
        "a,b,y\n1,2,3\n4,5,6\n7,8,9\nTotal,12,18\n\nSource: the agency\nAll rights reserved\n",
        "#a\tb\ty\n1\t2\t3\n4\t5\t6\n7\t8\t9\n", "# a, b, y\n1 2 3\n4 5 6\n7 8 9\n",
        "# run 7, \"cold\n# a b y\n1,2,3\n4,5,6\n7,8,9\n",
        "# made by me, today\na,b,y\n1,2,3\n#0,0,0\n4,5,6\n# checked\n7,8,9\n# end\n",
        "TOA5,plot,CR1000,1,OS1\na,b,y\nm,s,kg\n,Avg,Avg\nSmp,Smp,Smp\n1,2,3\n4,5,6\n7,8,9\n",
        "a,b,y,Start,Increment,\nV,V,V,-1e-3,2e-5\n1,2,3,\n4,5,6,\n7,8,9,\n",
        "\"a\" \"b\" \"y\"\n\"1\" 1 2 3\n\"2\" 4 5 6\n\"3\" 7 8 9\n",
        "a\tb\ty\nAnn\t1\t2\t3\nBo\t4\t5\t6\nCy\t7\t8\t9\n", ",a,b,y\n0,1,2,3\n1,4,5,6\n0,7,8,9\n");
    INFO(text);
    const Dataset<> data = parsed(text, {.target = "y"});
    REQUIRE(data.names() == Names{"a", "b"});
    CHECK(gap(data.features().col(1), values({2, 5, 8})) == 0);
    CHECK(gap(data.target(), values({3, 6, 9})) == 0);
}

TEST_CASE("Prose is told from names and from rows") {
    CHECK(parsed("# t (s) v [V] y\n1 2 3\n4 5 6\n").names() == Names{"t (s)", "v [V]", "y"});
    CHECK(parsed("# made by me\n1 2 3\n4 5 6\n", {.target = "x2"}).target() == values({3, 6}));
    CHECK(parsed("id,y\ns4,1\n#s5,2\ns6,3\n", {.target = "y"}).target() == values({1, 3}));
    CHECK_REFUSED(parsed("a,b\n1,2\nsensor off\n3,4\n5,6\n"), "line 3", "too few cells");
}

TEST_CASE("A label or a name may start with #") {
    CHECK(parsed("colour,y\n#ff0000,1\nred,2\n#00ff00,3\n").rows() == 3);
    CHECK(parsed("order,y\n#1001,1\n#1002,2\n").rows() == 2);
    CHECK(parsed("x,y\n1,1\n#N/A,2\n3,3\n").rows() == 3);
    CHECK(parsed("#,x,y\n1,5,1\n2,6,2\n").names() == Names{"#", "x", "y"});
    CHECK(parsed("# of rooms,y\n1,5\n2,6\n").names() == Names{"# of rooms", "y"});
}

TEST_CASE("Skipping lines and giving names reads any file") {
    const std::string rows = "1,2\n3,4\n";
    CHECK(
        parsed("9,9\n\"open\n" + rows, {.target = "y", .skip = 2, .names = {"x", "y"}}).target() ==
        values({2, 4}));
    CHECK(parsed("a,b\n" + rows, {.target = "y", .names = {"x", "y"}}).target() == values({2, 4}));
    CHECK_REFUSED(parsed("junk\nx,y\n1,2\n3,?!\n", {.target = "y", .skip = 1}), "line 4");
    CHECK_REFUSED(parsed(rows, {.names = {"a", "b", "c"}}), "3 names", "2 cells");
    CHECK_REFUSED(parsed(rows, {.skip = 2}), "nothing after", "skip");
    CHECK_REFUSED(parsed(rows, {.skip = -1}), "skip", "at least 0");
}

TEST_CASE("A sparse first row of a file without a header is no title") {
    CHECK(parsed(",,,4\n1,2,3,4\n5,6,7,8\n").rows() == 3);
}

TEST_CASE("A name may hold a comma") {
    const std::string text = "\"Price, USD\",Price,n,y\n1,2,3,4\n";
    CHECK(parsed(text, {.drop = {"Price, USD"}}).names() == Names{"Price", "n", "y"});
    CHECK(parsed(text, {.drop = {"n,Price, USD"}}).names() == Names{"Price", "y"});
    CHECK(parsed(text, {.drop = {"\"Price, USD\",n"}}).names() == Names{"Price", "y"});
    CHECK(parsed(text, {.drop = {"Price,n"}}).names() == Names{"Price, USD", "y"});
}

TEST_CASE("Listed numbers are missing by value, and a list that matches nothing is noted") {
    const Eigen::VectorXd x =
        column_of({"-999.0", "-9.99e2", "-999.5", "1"}, {.missing = {"-999"}});
    CHECK(x.head(2).array().isNaN().all());
    CHECK(x.tail(2) == values({-999.5, 1}));
    CHECK(column_of({"-999,00", "0", "1,5"}, {.missing_lists = {"-999,0"}}).tail(2) ==
          values({0, 1.5}));
    CHECK(column_of({"-999", "0", "1.5"}, {.missing_lists = {"-999,0"}})
              .head(2)
              .array()
              .isNaN()
              .all());
    CHECK_THAT(notes_on("x\n1\n", {.missing = {"-99"}}), mentions({"No cell is '-99'"}));
    CHECK(notes_on("x\n1\n-99.0\n", {.missing = {"-99"}}).empty());
}

TEST_CASE("A dash is zero in accounts, and missing elsewhere") {
    CHECK(column_of({" $1,200.00 ", " $-   ", " $(3.50)", "-"}) == values({1200, 0, -3.5, 0}));
    CHECK(column_of({" 12.00 ", " -   ", " 7.25 "}) == values({12, 0, 7.25}));
    CHECK(column_of({"1,200.00", "-", "(5.00)"}) == values({1200, 0, -5}));
    CHECK(column_of({"1.200,00 €", "- €", "-5,00 €"}) == values({1200, 0, -5}));
    CHECK(column_of({"$3.10", "-", "$7.00"}) == values({3.1, 0, 7}));
    CHECK(column_of({" 12 ", " - ", " 7 "}) == values({12, 0, 7}));
    CHECK(std::isnan(column_of({"$3.10", "-", "$0.00"})[1]));
    CHECK(std::isnan(column_of({"1.5", "-", "2"})[1]));
    CHECK(std::isnan(column_of({"1,200.00", "-", "(5.00)"}, {.missing = {"-"}})[1]));
}

TEST_CASE("Codes that look like integers are labels") {
    const Names zips = {"02116", "10001", "02116", "10001"};
    CHECK(parsed(table_of(zips)).schema().column(0).levels == Names{"02116", "10001"});
    CHECK_THAT(notes_on(table_of(zips)), mentions({"'x'", "leading zeros", "numeric"}));
    CHECK(column_of(zips, {.numeric = {"x"}})[0] == 2116);
    CHECK(column_of({"001", "002", "003"}) == values({1, 2, 3}));
    CHECK(parsed(table_of({"9007199254740993", "9007199254740992"}))
              .schema()
              .column(0)
              .level_count() == 2);
    CHECK(column_of({"602000000000000000000000", "1"})[0] == 6.02e23);
}

TEST_CASE("Times of day and short dates are times") {
    CHECK(column_of({"06:00", "6:00:00 PM", "12:00 AM", "12 pm", "36:00:00"}) ==
          values({0.25, 0.75, 0, 0.5, 1.5}));
    // 1 March 2024 is 54 years, 13 leap days and 60 days after the start of 1970.
    constexpr double day = 54 * 365 + 13 + 60;
    for (const char* cell : {"1-Mar-24", "2024-03", "Mar-24", "March 2024", "03/2024", "01.03.24",
                             "Friday, March 1, 2024", "1st March 2024", "2024/3/1 12:00:00 AM"}) {
        INFO(cell);
        CHECK(column_of({cell})[0] == day);
    }
    CHECK(column_of({"3/1/24 6:00 PM", "3/13/24 6:00 AM"}) == values({day + 0.75, day + 12.25}));
    CHECK(column_of({"1-Jan-70", "1-Jan-69"}) == values({0, -365}));
    CHECK(parsed("a,b\n01/03/2024,13/03/2024\n").features()(0, 0) == day);
    CHECK_REFUSED(
        column_of({"24-03-01", "24-03-02", "24-03-03", "24-03-04", "24-03-05", "24-03-06"}),
        "year first");
    for (const char* label : {"10-19", "4711-03", "16:9", "1.2.3", "May"})
        CHECK(parsed(table_of({label})).schema().has_categories());
}

TEST_CASE("Each column of a random table is read as it was written") {
    struct Style {
        const char *before, *thousands, *mark, *after;
    };
    constexpr Style styles[] = {{"", "", ".", ""},          {"", "", ",", ""},
                                {"$", ",", ".", ""},        {"", ".", ",", " €"},
                                {"", "\u00a0", ",", " kg"}, {"", "'", ".", "%"}};
    Random generator(5);
    for (int trial = 0; trial < 200; ++trial) {
        const Style& style = styles[generator.below(6)];
        Names cells;
        Eigen::VectorXd expected(20);
        for (double& value : expected) {
            const Index cents = 100'000 + generator.below(9'900'000);
            const std::string digits = std::to_string(cents);
            const std::size_t size = digits.size();
            const bool negative = generator.chance(0.3), brackets = negative && trial % 2 == 0;
            std::string& cell = cells.emplace_back(brackets ? "(" : negative ? "-" : "");
            cell.append(style.before).append(digits, 0, size - 5).append(style.thousands);
            cell.append(digits, size - 5, 3).append(style.mark).append(digits, size - 2);
            cell.append(style.after).append(brackets ? ")" : "");
            value = static_cast<double>(negative ? -cents : cents) / 100;
        }
        INFO(cells[0]);
        REQUIRE(column_of(cells) == expected);
    }
}

/// Reads `rows` as `predict` does for a model of y that was fitted on `training`.
Dataset<> read_after(const std::string& training, const std::string& rows,
                     const std::string& target = "y") {
    std::istringstream in(training);
    CsvReader<> reader(ByteSource::stream(in), {.target = target});
    const std::vector<Column> columns = reader.read_all().schema().columns();
    return parsed(rows, {.columns = columns, .trained_on = reader.format(), .keep_rows = true});
}

TEST_CASE("Training settles what new rows leave open, and their own evidence wins") {
    const auto first = [](const std::string& training, const std::string& rows) {
        return read_after(training, rows).features()(0, 0);
    };
    const std::string german = "x;y\n4.507;0,5\n", english = "x,y\n4.507,0.5\n";
    CHECK(first(german, "x\n1.250\n") == 1250);
    CHECK(first(german, "x\n1,250\n") == 1.25);
    CHECK(first(english, "x\n1.250\n") == 1.25);
    CHECK(first(german, "x\n1.250\n2.5\n") == 1.25);
    CHECK(first(german, "x,y\n1.250,0.5\n") == 1.25);
    CHECK(first(german, "x;y;version\n1.250;0,5;1.2\n") == 1250);
    CHECK(first(english, "x;y\n1.250;0,5\n") == 1250);
    CHECK_REFUSED(first(english, "id;x\na;1,250\n"), "decimal");

    CHECK(first("x,y\n13/01/1970,1\n", "x\n01/02/1970\n") == 31);
    CHECK(first("x,y\n01/13/1970,1\n", "x\n01/02/1970\n") == 1);
    CHECK(first("x,y\n13/01/1970,1\n", "x\n01/02/1970\n01/13/1970\n") == 1);
    CHECK_REFUSED(first("x,y\n1970-01-13,1\n", "x\n01/02/1970\n"), "day_first");
    CHECK_REFUSED(first("x,y\n1970-01-13,1\n", "x\n45000\n"), "not a date");

    CHECK(first("x,y\n3 kg,1\n", "x\n5\n") == 5);
    CHECK_REFUSED(first("x,y\n3 kg,1\n", "x\n5 lb\n"), "'kg'", "'lb'");
    const std::string units = "x,y\n[kg],[m]\n3,1\n4,2\n";
    CHECK(first(units, "x,y\nkg,ft\n5,1\n6,2\n") == 5);
    CHECK_REFUSED(first(units, "x,y\nlb,m\n5,1\n6,2\n"), "'kg'", "'lb'");
    CHECK_REFUSED(first(units, "x\n5 lb\n"), "'kg'", "'lb'");
    CHECK_REFUSED(first("x,y\n$3,1\n", "x\n$4\n€5\n"), "'$'", "'€'");
    CHECK(first("x,y\n$3,1\n$-,2\n", "x\n-\n") == 0);
}

TEST_CASE("Columns without names are matched by their count") {
    const std::string training = "1,2,3\n4,5,6\n";
    for (const char* rows : {"0,8,9\n", "8,9\n", "x2,x1\n9,8\n"}) {
        CHECK(read_after(training, rows, "x0").select_columns({"x1", "x2"}).features() ==
              values({8, 9}).transpose());
    }
    CHECK_REFUSED(read_after(training, "7,0,8,9\n", "x0"), "4 columns", "had 3", "names");
    CHECK_REFUSED(read_after("a,b,y\n1,2,3\n", "8,9\n"), "no header", "names");
}

TEST_CASE("Rows to predict are all kept") {
    const std::string training = "x,z,y\n1,2,3\n";
    const Dataset<> rows = read_after(training, "k,x,z\n,,\na,1,2\n,,\nk,x,z\n\nSum,3,4\n");
    CHECK(rows.rows() == 5);
    CHECK(rows.schema().summary(0).missing == 3);
    CHECK(rows.features()(4, 0) == 3);
    CHECK(read_after("x,y\n1,2\n", "x\n\n1\n\n").rows() == 3);
}

}  // namespace
}  // namespace ockham::testing
