#include "support/testing.hpp"

#include <ockham/io/csv.hpp>

#include <cstring>

namespace ockham::testing {
namespace {

/// Reads `start`, which is the whole sample, and then `rest` in small blocks.
Dataset<> read_late(const std::string& start, const std::string& rest, CsvOptions options = {}) {
    std::istringstream in(start + std::string(100, '\n') + rest);
    options.sample_bytes = 1;
    return read_csv(in, options, "t.csv");
}

bool same_bits(const Eigen::MatrixXd& a, const Eigen::MatrixXd& b) {
    return a.size() == b.size() &&
           std::memcmp(a.data(), b.data(), sizeof(double) * static_cast<std::size_t>(a.size())) ==
               0;
}

TEST_CASE("Numbers with either mark have the bits that strtod gives") {
    Random generator(3);
    std::string points, commas;
    Eigen::VectorXd expected(5000);
    for (double& value : expected) {
        std::string cell = generator.chance(0.5) ? "-" : "";
        cell.append(std::to_string(generator.below(100'000))).append(".");
        cell += std::to_string(generator.bits() >> generator.below(64));
        if (generator.chance(0.3))
            cell.append("e").append(std::to_string(generator.below(500) - 250));
        value = std::strtod(cell.c_str(), nullptr);
        points += cell + ";1\n";
        std::ranges::replace(cell, '.', ',');
        commas += cell + ";1\n";
    }
    CHECK(same_bits(read_late("x;y\n0.5;1\n", points).features().col(0).tail(5000), expected));
    CHECK(same_bits(read_late("x;y\n0,5;1\n", commas).features().col(0).tail(5000), expected));
}

TEST_CASE("The threads' shortcut reads what the parser does, in blocks of any size") {
    const std::vector<std::string> lines = {"a,1.5,2\n",
                                            " b , -2e3 ,\"3\"\r\n",
                                            "\"two\n7,8,9\nlines\",4,5\n",
                                            "\"q\"\"\",,6\n",
                                            "\n",
                                            ",,\n",
                                            "\"a\",\"-1.25\" ,\"2\"\n",
                                            "Total,1,1\n",
                                            "# a \"remark, 1\n",
                                            "k,x,y\n",
                                            "c,\"1,234\",NA,,\n",
                                            "a,7,8\rb,9,1\n"};
    Random generator(1);
    std::string rest;
    for (int i = 0; i < 30'000; ++i) {
        rest += lines[generator.chance(0.7) ? 0 : generator.bits() % lines.size()];
    }
    rest += "Total,0,0";
    const std::string start = "k,x,y\na,1,2\nb,3,4\n";
    const auto read_in_blocks = [&](Index size, std::string& cells) {
        std::istringstream in(start + std::string(100, '\n') + rest);
        CsvReader<> reader(
            ByteSource::stream(in),
            {.target = "y", .sample_bytes = 1, .chunk_bytes = size, .keep_text = true});
        const Dataset<> data = reader.read_all();
        for (Index i = 0; i < data.rows(); ++i) {
            const CsvRecord record = reader.record(i);
            cells += std::to_string(record.line);
            for (const std::string_view cell : record.cells) cells.append("|").append(cell);
        }
        return data;
    };
    // A block of one byte holds no whole line, so the parser reads them all.
    std::string expected_cells;
    std::optional<Dataset<>> by_parser;
    with_threads(1, [&] { by_parser = read_in_blocks(1, expected_cells); });
    const Dataset<>& expected = *by_parser;
    for (const Index size : {61, 4096, 1 << 22}) {
        std::string cells;
        read_in_blocks(size, cells);
        CHECK(bool(cells == expected_cells));
        const Dataset<> actual = read_late(start, rest, {.target = "y", .chunk_bytes = size});
        CHECK(actual.schema().columns() == expected.schema().columns());
        CHECK(same_bits(actual.features(), expected.features()));
        CHECK(same_bits(actual.target(), expected.target()));
    }
    const std::string line =
        "line " + std::to_string(105 + std::ranges::count(rest, '\n') +
                                 std::ranges::count(rest, '9') - std::ranges::count(rest, 'w'));
    CHECK_REFUSED(read_late(start, rest + "\na,12..5,1\n"), line + ",", "'12..5'");
}

TEST_CASE("Chunks hold every row once, in order, and forget an identifier's labels") {
    std::string text = "id,x,y\n";
    for (int i = 0; i < 20'000; ++i)
        text += "r" + std::to_string(i) + "," + std::to_string(i) + ",1\n";
    std::istringstream in(text);
    CsvReader<> reader(ByteSource::stream(in),
                       {.target = "y", .sample_bytes = 1000, .chunk_bytes = 9000});
    Index row = 0, most_levels = 0, wrong = 0;
    while (const auto chunk = reader.next()) {
        const Column& ids = chunk->schema().column(0);
        most_levels = std::max(most_levels, ids.level_count());
        for (Index i = 0; i < chunk->rows(); ++i, ++row) {
            const std::string& id = ids.levels[static_cast<std::size_t>(chunk->features()(i, 0))];
            if (id != "r" + std::to_string(row) ||
                chunk->features()(i, 1) != static_cast<double>(row))
                ++wrong;
        }
    }
    CHECK(row == 20'000);
    CHECK(wrong == 0);
    CHECK(most_levels < 6000);
    CHECK_FALSE(reader.next());
}

TEST_CASE("Columns are read as a model's schema says, and rows keep their text") {
    std::istringstream in("note;Zip Code;size;age\n\"a;\"\"b\";01234;1,5;\n");
    const std::vector<Column> columns = {{"size"}, {"zip_code", {"99999"}}, {"age"}};
    CsvReader<> reader(ByteSource::stream(in), {.columns = columns, .keep_text = true});
    const Dataset<> data = reader.read_all();
    CHECK(data.schema().columns() ==
          std::vector<Column>{{"zip_code", {"01234"}}, {"size"}, {"age"}});
    CHECK(data.features()(0, 1) == 1.5);
    CHECK(reader.decimal() == ',');
    CHECK(reader.header().front() == "note");
    CHECK(reader.record(0).cells == std::vector<std::string_view>{"a;\"b", "01234", "1,5", ""});
    CHECK_REFUSED(reader.record(1), "row 1");
    CHECK_REFUSED(read_late("size,age\n1,2\n", "", {.columns = columns}), "'zip_code'");
    CHECK_REFUSED(read_late("size,b\nbig,2\n", "", {.columns = {{{"size"}}}}), "'big'", "numeric");
}

TEST_CASE("A cell after the sample settles what was open, or is refused") {
    CHECK(read_late("x;y\n1;2\n", "1,5;3\n1.234;4\n").features().col(0) == values({1, 1.5, 1234}));
    CHECK(read_late("x;y\n1;2\n", "1.5;3\n1.234;4\n").features().col(0) == values({1, 1.5, 1.234}));
    for (const char* doubtful : {"1.234;3\n", "1,234;3\n"}) {
        CHECK_REFUSED(read_late("x;y\n1;2\n", doubtful), "line 103", "decimal");
        CHECK_REFUSED(read_late("x;y;z\n1;2.5;3,5\n", std::string(doubtful, 5) + ";1;1\n"),
                      "decimal");
        CHECK_REFUSED(read_late("x;y;z\n;2;3\n", std::string(doubtful, 5) + ";1;1\n"), "decimal");
    }
    CHECK_REFUSED(read_late("x\ty\n1.234\t2\n", "1,5\t3\n"), "line 103", "decimal");
    CHECK_REFUSED(read_late("x,y\n\"1,234\",2\n", "\"0,125\",3\n"), "line 103", "decimal");
    CHECK_REFUSED(read_late("x;y\n1,5;2\n", "2.5;3\n"), "line 103", "decimal");

    const std::string new_year = "day,y\n01/01/1970,1\n";
    CHECK_REFUSED(read_late(new_year, "02/01/1970,2\n"), "line 103", "day_first");
    CHECK(read_late(new_year, "13/01/1970,2\n02/01/1970,2\n").features().col(0) ==
          values({0, 12, 1}));

    std::string numbers = "12..5,1,1\n";
    for (int i = 0; i < 25; ++i) numbers += std::to_string(i) + ",1,1\n";
    CHECK_REFUSED(read_late("x,y,z\n,1,1\n", numbers), "line 103", "'12..5'");
}

TEST_CASE("A column that looks like thousands does not borrow another's decimal mark") {
    const std::string rows = "3.449;1\n1.624;1\n5.628;1\n4.408;1\n1.876;1\n";
    CHECK_REFUSED(read_late("x;y\n835;91.5\n" + rows, ""), "'3.449'", "decimal");
    CHECK(read_late("x;y\n835;91,5\n" + rows, "").features()(1, 0) == 3449);
    CHECK(read_late("x;y\n8.350;91.5\n" + rows, "").features()(1, 0) == 3.449);
}

TEST_CASE("A no-break space in a label is a space") {
    CHECK(read_late("k,y\nNEAR\u00a0BAY,1\n", "NEAR BAY,2\n").schema().column(0).levels ==
          std::vector<std::string>{"NEAR BAY"});
}

TEST_CASE("Text that is not UTF-8 is refused where it would be kept") {
    CHECK_REFUSED(read_late("gr\xf6\xdf,y\n1,2\n", ""), "line 1", "UTF-8");
    for (const std::string label :
         {"caf\xe9", "\xc0\xaf", "\xed\xa0\x80", "\x80", "\xf4\x90\x80\x80"}) {
        CHECK_REFUSED(read_late("k,y\na,2\n", label + ",3\n"), "line 103", "UTF-8");
        CHECK(read_late("k,y\na,2\n", label + ",3\n", {.drop = {"k"}}).rows() == 2);
    }
    CHECK(read_late("k,y\né,2\n", "€,3\n😀,4\n").schema().column(0).level_count() == 3);
}

TEST_CASE("The first row may have a quoted cell of more lines than the sample") {
    std::string label;
    for (int line = 0; line < 500; ++line) label += "\nword";
    std::istringstream in("y,note\n1,\"a" + label + "\"\n2,b\n");
    const Dataset<> data = read_csv(in, {.target = "y", .sample_bytes = 100});
    CHECK(data.target() == values({1, 2}));
    CHECK(data.schema().column(0).levels[0] == "a" + label);
}

TEST_CASE("Input past a limit is refused before the rest is read") {
    const auto refusal = [](const std::string& start, const std::string& forever) {
        std::size_t sent = 0;
        const auto read = [&](char* buffer, std::size_t size) {
            for (std::size_t k = 0; k < size; ++k, ++sent) {
                buffer[k] = sent < start.size() ? start[sent] : forever[sent % forever.size()];
            }
            return size;
        };
        const ByteSource endless{"t.csv", read};
        const std::string message =
            error_of([&] { CsvReader<>(endless, {.sample_bytes = 100}).read_all(); });
        CHECK(sent < 40'000'000);
        return message;
    };
    std::string start = "a,b\n";
    for (int i = 0; i < 200; ++i) start += "1,2\n";
    CHECK_THAT(refusal(start + "\"", "1,2\n"), mentions({"line 202", "1048576", "never closed"}));
    CHECK_THAT(refusal("a,b\n1,\"", "1,2\n"), mentions({"line 2:", "1048576", "never closed"}));
    CHECK_THAT(refusal(start, ","), mentions({"line 202", "more cells", "131072"}));
    CHECK_THAT(refusal(start, std::string(999, 'x') + ","), mentions({"line 202", "16777216"}));
}

}  // namespace
}  // namespace ockham::testing
