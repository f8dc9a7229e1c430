#pragma once

// Which cells `CsvWriter` must guard from a spreadsheet, or put in quotes.

#include <ockham/io/csv/number.hpp>
#include <ockham/io/csv_writer.hpp>

namespace ockham {

namespace detail {

inline bool only_digits_and_marks(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return is_digit(c) || c == '.' || c == ','; });
}

}  // namespace detail

OCKHAM_INLINE bool CsvWriter::is_formula(std::string_view cell) {
    const auto first =
        std::ranges::find_if(cell, [](char c) { return static_cast<unsigned char>(c) > ' '; });
    if (first == cell.end()) return false;
    if (*first == '=' || *first == '@') return true;
    if (*first != '+' && *first != '-') return false;
    if (detail::only_digits_and_marks({first + 1, cell.end()})) return false;
    const std::optional<detail::WrittenNumber> number = detail::recognize_number(cell);
    return !number || number->unit.find_first_of("+-*&(|!=") != cell.npos;
}

OCKHAM_INLINE bool CsvWriter::needs_quotes(std::string_view cell) const {
    if (!cell.empty() && (cell.front() == ' ' || cell.back() == ' ')) return true;
    return std::ranges::any_of(cell, [&](char c) {
        return c == delimiter_ || c == '"' || c == '\n' || c == '\r' || c == ';' || c == '\t' ||
               (c == ',' && (delimiter_ == ' ' || !detail::recognize_number(cell)));
    });
}

}  // namespace ockham
