#include "support/testing.hpp"

#include <ockham/io/csv_parser.hpp>

#include <nlohmann/json.hpp>

#include <fstream>

namespace ockham::testing {
namespace {

using Records = std::vector<std::vector<std::string>>;

Records records_of(std::string_view text, std::size_t chunk) {
    CsvParser parser;
    Records records;
    const auto drain = [&] {
        for (CsvRecord record; parser.next(record);) {
            records.emplace_back(record.cells.begin(), record.cells.end());
        }
    };
    for (std::size_t at = 0; at < text.size(); at += chunk) {
        parser.feed(text.substr(at, chunk));
        drain();
    }
    parser.finish();
    drain();
    return records;
}

TEST_CASE("Records do not depend on how the text is cut into chunks") {
    const std::string text =
        "a, b ,\"c,\"\"d\"\"\"\r\n\"x\r\ny\",,5\" nail\r1,\"\", \" 2\" \n\nlast";
    const Records expected = {
        {"a", "b", "c,\"d\""}, {"x\r\ny", "", "5\" nail"}, {"1", "", " 2"}, {""}, {"last"}};
    for (std::size_t chunk = 1; chunk <= text.size(); ++chunk) {
        CHECK(records_of(text, chunk) == expected);
    }
}

TEST_CASE("Any cells survive being quoted and parsed") {
    Random generator(1);
    const std::string alphabet = "a1,\"\n\r ;";
    Records written(200);
    std::string text;
    for (std::vector<std::string>& record : written) {
        record.resize(1 + generator.bits() % 4);
        for (std::string& cell : record) {
            cell.resize(generator.chance(0.01) ? 9000 : generator.bits() % 6);
            text += '"';
            for (char& c : cell) {
                c = alphabet[generator.bits() % alphabet.size()];
                text.append(c == '"' ? 2 : 1, c);
            }
            text += &cell == &record.back() ? "\"\n" : "\",";
        }
    }
    for (const std::size_t chunk : {7U, 1000U, 1000000U}) CHECK(records_of(text, chunk) == written);
}

TEST_CASE("Broken quoting names its line") {
    CHECK_REFUSED(records_of("a\n\"b\nc\"\n\"open\n", 3), "line 4", "never closed");
    CHECK_REFUSED(records_of("a,b\n1,\"5\" nail\"\n", 3), "line 2", "cell 2", "doubled");
    CHECK_REFUSED(CsvParser('"'), "delimiter");
}

TEST_CASE("The csv-spectrum files give their records") {
    for (const std::string name :
         {"comma_in_quotes", "empty", "empty_crlf", "escaped_quotes", "json", "newlines",
          "newlines_crlf", "quotes_and_newlines", "simple", "simple_crlf", "utf8"}) {
        const auto csv = reference_file("csv/csvs/" + name + ".csv");
        const auto json = reference_file("csv/json/" + name + ".json");
        if (!csv || !json) return;
        std::ostringstream text;
        text << std::ifstream(*csv, std::ios::binary).rdbuf();
        const Records records = records_of(text.str(), 5);
        const nlohmann::json expected = nlohmann::json::parse(std::ifstream(*json));
        INFO(name);
        REQUIRE(records.size() == expected.size() + 1);
        for (std::size_t i = 0; i < expected.size(); ++i) {
            REQUIRE(records[i + 1].size() == expected[i].size());
            for (std::size_t j = 0; j < records[0].size(); ++j) {
                CHECK(records[i + 1][j] == expected[i].at(records[0][j]).get<std::string>());
            }
        }
    }
}

}  // namespace
}  // namespace ockham::testing
