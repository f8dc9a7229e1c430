#include "output.hpp"

namespace ockham::cli {
namespace {

/// Four digits may be a year, and so stay together.
std::string with_separators(std::string number) {
    const std::size_t first = number.starts_with('-') ? 1 : 0;
    const std::size_t end = std::min(number.find_first_not_of("0123456789", first), number.size());
    for (std::size_t at = end; end - first > 4 && at > first + 3;) number.insert(at -= 3, ",");
    return number;
}

}  // namespace

std::string figure(double value, double like) { return text::four_digits(value, like); }

std::string amount(double value, double like) {
    const bool whole = std::abs(like) >= 1000 && std::abs(value) < 1e15;
    return with_separators(whole ? fmt::format("{:.0f}", value) : figure(value, like));
}

std::string cell_text(double value) {
    return std::abs(value) >= 1e5 ? amount(value) : with_separators(fmt::format("{:g}", value));
}

std::string score_text(const Metric& metric, double value, double like) {
    return metric == mape && std::isfinite(value) ? amount(100 * value, 100 * like) + "%"
                                                  : amount(value, like);
}

std::string metric_key(const Metric& metric) {
    std::string key;
    for (const char letter : metric.name) key += std::tolower(letter, std::locale::classic());
    return key;
}

std::string share(double value) {
    if (std::abs(value) < 0.0005) value = 0;  // not "-0.000"
    return std::abs(value) < 1000 ? fmt::format("{:.3f}", value) : figure(value);
}

void print_table_facts(const TableFacts& table) {
    print_prose("Predicting {} from {}, in {}.\n", table.target,
                counted(std::ssize(table.columns), "column"), counted(table.rows, "row"));
    for (const std::string& note : table.notes) print_prose("  - {}\n", note);
}

Json table_facts(const TableFacts& table) {
    return {{"target", table.target},
            {"rows", table.rows},
            {"columns", table.columns},
            {"rows_without_target", table.rows_without_target},
            {"duplicate_rows", table.duplicate_rows ? Json(*table.duplicate_rows) : Json()},
            {"columns_left_out", table.columns_left_out},
            {"notes", table.notes}};
}

void print_json(const Json& result) {
    fmt::print("{}\n", result.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace ockham::cli
