#pragma once

#include "input.hpp"
#include "terminal.hpp"

#include <ockham/io/json.hpp>
#include <ockham/stats/metrics.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace ockham::cli {

using Json = nlohmann::ordered_json;

/// An argument of `format_text`: a number as it is, and anything else as printable text.
template <class Value>
auto as_printable(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        return value;
    } else {
        return printable(fmt::to_string(value));
    }
}

/// As `fmt::format`, for a terminal. Only the pattern may hold control characters: those in the
/// arguments, which may be a user's names and labels, are spelled out.
template <class... Values>
std::string format_text(fmt::format_string<Values...> pattern, Values&&... values) {
    return fmt::format(fmt::runtime(fmt::string_view(pattern)), as_printable(values)...);
}

/// Prints what `format_text` gives.
template <class... Values>
void print_text(fmt::format_string<Values...> pattern, Values&&... values) {
    fmt::print("{}", format_text(pattern, std::forward<Values>(values)...));
}

/// The same for sentences, which are wrapped to the terminal.
template <class... Values>
void print_prose(fmt::format_string<Values...> pattern, Values&&... values) {
    print_wrapped(stdout, format_text(pattern, std::forward<Values>(values)...));
}

/// A value to four digits, or with the decimals that `like` would get, so that a column aligns.
std::string figure(double value, double like);
inline std::string figure(double value) { return figure(value, value); }

/// The same as people write it: 1,234,567.
std::string amount(double value, double like);
inline std::string amount(double value) { return amount(value, value); }

/// A value of the table as people write it, to six digits and without trailing zeros.
std::string cell_text(double value);

/// A metric's value as `amount` writes it, or as a percentage if it is a share.
std::string score_text(const Metric& metric, double value, double like);
inline std::string score_text(const Metric& metric, double value) {
    return score_text(metric, value, value);
}

/// A metric's name as --metric and --json spell it.
std::string metric_key(const Metric& metric);

/// An R² to three decimals.
std::string share(double value);

/// What was read, and what was done to it.
struct TableFacts {
    std::string target;
    Index rows = 0;
    std::vector<std::string> columns;
    Index rows_without_target = 0;
    /// Not known of a table that was streamed.
    std::optional<Index> duplicate_rows;
    std::vector<std::string> columns_left_out;
    std::vector<std::string> notes;
    CsvFormat format;

    TableFacts() = default;
    TableFacts(const Table& table)
        : target(table.data.target_name()),
          rows(table.data.rows()),
          columns(table.data.names()),
          rows_without_target(table.rows_without_target),
          duplicate_rows(table.duplicate_rows),
          columns_left_out(table.columns_left_out),
          notes(table.notes),
          format(table.format) {}
};

/// Prints the size of the table and the notes on it.
void print_table_facts(const TableFacts& table);

/// The same as the first fields of a result.
Json table_facts(const TableFacts& table);

/// Prints one object. NaN becomes null.
void print_json(const Json& result);

}  // namespace ockham::cli
