#pragma once

#include <ockham/compare/screen.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace ockham::cli {

using Json = nlohmann::ordered_json;

/// A value to four digits, or with the decimals that `like` would get, so that a column aligns.
std::string figure(double value, double like);
inline std::string figure(double value) { return figure(value, value); }

/// An R² to three decimals.
std::string share(double value);

/// Prints the size of the table and the notes on it.
void print_table_facts(const Screened<double>& table);

/// The same as the first fields of a result.
Json table_facts(const Screened<double>& table);

/// Prints one object. NaN becomes null.
void print_json(const Json& result);

/// Shows what is being worked on, if standard error is a terminal, and clears it at the end.
class StatusLine {
public:
    StatusLine() = default;
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine() { show(""); }

    void show(const std::string& text) const;
};

}  // namespace ockham::cli
