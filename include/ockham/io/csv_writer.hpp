#pragma once

#include <ockham/core/detail/text.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

namespace ockham {

/// Builds CSV text (RFC 4180, with LF line ends) in which a spreadsheet finds no formula.
class CsvWriter {
public:
    /// Writes with this delimiter and decimal mark.
    explicit CsvWriter(char delimiter = ',', char decimal = '.')
        : delimiter_(delimiter), decimal_(decimal) {
        for (std::size_t code = 0; code < kinds_.size(); ++code) {
            const auto c = static_cast<char>(code);
            const bool numeral = detail::is_digit(c) || c == '.';
            kinds_[code] = c == delimiter             ? other
                           : numeral                  ? 0
                           : detail::in_identifier(c) ? letter
                                                      : other;
        }
    }

    /// Adds a cell of text. One that a spreadsheet would run, such as `=1+1`, gets a leading `'`,
    /// which `read_csv` takes off again.
    void text(std::string_view cell) {
        const bool first = std::exchange(row_start_, false);
        if (!first) buffer_ += delimiter_;
        // Between spaces an empty cell would vanish, and a row that starts with # would be a
        // comment.
        const bool at_risk = cell.empty() ? delimiter_ == ' ' : first && cell.front() == '#';
        if (!at_risk && is_plain(cell)) {
            buffer_.append(cell);
            return;
        }
        const bool formula = is_formula(cell);
        if (!at_risk && !needs_quotes(cell)) {
            buffer_.append(formula ? "'" : "").append(cell);
            return;
        }
        buffer_ += formula ? "\"'" : "\"";
        for (const char c : cell) buffer_.append(c == '"' ? 2 : 1, c);
        buffer_ += '"';
    }

    /// Adds the fewest digits that read back exactly, or an empty cell for NaN.
    void number(double value) {
        char digits[32];
        char* const end =
            std::isnan(value) ? digits : std::to_chars(digits, digits + sizeof digits, value).ptr;
        if (decimal_ != '.') std::replace(digits, end, '.', decimal_);
        if (!std::isinf(value)) return text({digits, end});
        if (!std::exchange(row_start_, false)) buffer_ += delimiter_;
        buffer_.append(digits, end);  // as text, "-inf" would be guarded like a formula
    }

    /// Ends the line.
    void end_row() {
        buffer_ += '\n';
        row_start_ = true;
    }

    /// Hands over what has been written since the last call.
    std::string take() { return std::exchange(buffer_, {}); }

private:
    /// The usual cell, which needs no closer look: digits, points and letters, or a minus before
    /// digits and points.
    bool is_plain(std::string_view cell) const {
        const bool negative = cell.starts_with('-');
        unsigned kinds = 0;
        for (const char c : cell.substr(negative ? 1 : 0))
            kinds |= kinds_[static_cast<unsigned char>(c)];
        return kinds < (negative ? letter : other) && delimiter_ != '-';
    }

    static bool is_formula(std::string_view cell);

    /// A reader may take another delimiter for ours, and so find a new cell within this one.
    bool needs_quotes(std::string_view cell) const;

    static constexpr std::uint8_t letter = 1, other = 2;

    std::array<std::uint8_t, 256> kinds_ = {};
    char delimiter_;
    char decimal_;
    bool row_start_ = true;
    std::string buffer_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/csv/quoting.hpp>
#endif
