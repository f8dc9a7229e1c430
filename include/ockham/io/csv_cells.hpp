#pragma once

// What the text of one cell means: a missing value, or a number as people write them.

#include <ockham/core/text.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace ockham::detail {

using Spellings = std::initializer_list<std::string_view>;

inline char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

inline bool is_one_of(std::string_view text, Spellings spellings) {
    return std::find(spellings.begin(), spellings.end(), text) != spellings.end();
}

inline bool is_one_of_any_case(std::string_view text, Spellings lower_case) {
    return std::any_of(lower_case.begin(), lower_case.end(), [&](std::string_view spelling) {
        return std::ranges::equal(text, spelling, {}, to_lower);
    });
}

/// Removes the first of `spellings` that `text` starts with, and says whether there was one.
inline bool take_prefix(std::string_view& text, Spellings spellings) {
    for (const std::string_view prefix : spellings) {
        if (!text.starts_with(prefix.front())) continue;  // which saves most calls of memcmp
        if (prefix.size() > 1 && !text.starts_with(prefix)) continue;
        text.remove_prefix(prefix.size());
        return true;
    }
    return false;
}

inline bool take_suffix(std::string_view& text, Spellings spellings) {
    for (const std::string_view suffix : spellings) {
        if (!text.ends_with(suffix)) continue;
        text.remove_suffix(suffix.size());
        return true;
    }
    return false;
}

inline std::string_view take_digits(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && is_digit(text[count])) ++count;
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

/// Without the spaces around it, which may be no-break ones.
inline std::string_view trimmed(std::string_view text) {
    const auto visible = [](char c) { return c > ' ' && c <= '~'; };
    if (!text.empty() && visible(text.front()) && visible(text.back())) return text;
    const Spellings spaces = {" ", "\t", "\u00a0", "\u202f"};
    while (take_prefix(text, spaces) || take_suffix(text, spaces)) {
    }
    return text;
}

/// Whether a cell of any column has no value. Case matters: "Na" is sodium.
inline bool is_missing_label(std::string_view cell) {
    return is_one_of(cell, {"", "NA", "?", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"});
}

/// Whether a cell among numbers has no value. "None" and "-" could be labels elsewhere.
inline bool is_missing_number(std::string_view cell) {
    if (!cell.empty() && is_digit(cell.back())) return false;
    return is_one_of_any_case(
        cell, {"",       "na",      "?",       "n/a",   "#n/a",  "nan",    "-nan",  "null",
               "none",   "<na>",    "nat",     "\\n",   ".",     "-",      "--",    "\u2013",
               "\u2014", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"});
}

/// Whether a row that starts with this cell may be the sum of the others.
inline bool is_total(std::string_view cell) {
    cell = trimmed(cell);
    take_suffix(cell, {":"});
    return is_one_of_any_case(cell, {"total", "totals", "grand total", "sum"});
}

/// A finite number in C's spelling, correctly rounded.
template <Real T>
bool parse_plain(std::string_view text, T& value) {
    const char *const first = text.data(), *const last = first + text.size();
    const auto [stop, error] = std::from_chars(first, last, value);
    return stop == last && error == std::errc() && std::isfinite(value);
}

/// A number as it was written: its digits in C's spelling, and what stood beside them.
struct WrittenNumber {
    std::string digits = {};
    std::string_view unit = {};
    bool grouped = false;

    /// Nothing if it is too large for `T`. One that is too small is 0.
    template <Real T>
    std::optional<T> value() const {
        T result = 0;
        if (parse_plain(digits, result)) return result;
        const std::size_t exponent = digits.find('e');
        const bool tiny = exponent != std::string::npos
                              ? digits[exponent + 1] == '-'
                              : digits.find_first_of("123456789") > digits.find('.');
        return tiny ? std::optional<T>(0) : std::nullopt;
    }
};

/// Whether a thousands mark may follow these first digits of a number.
inline bool may_lead_groups(std::string_view digits) {
    return !digits.empty() && digits.size() <= 3 && digits.front() != '0';
}

/// The shapes of the commonest cells, by the decimal mark that they need.
enum class Plain {
    no,
    whole,  ///< "-12"
    point,  ///< "12.5"
    comma,  ///< "12,5"
    either  ///< "12,500", where the mark may be that of thousands
};

/// What `parse_written` would find under each mark, but quickly.
inline Plain plain_shape(std::string_view cell) {
    if (cell.empty()) return Plain::no;
    cell.remove_prefix(std::size_t{cell.front() == '-'});
    std::size_t others = 0, place = 0;  // with no branch, which would be mispredicted
    for (std::size_t i = 0; i < cell.size(); ++i) {
        const std::size_t other = static_cast<unsigned char>(cell[i] - '0') > 9;
        others += other;
        place += other * i;
    }
    if (others == 0 && !cell.empty()) return Plain::whole;
    if (others != 1 || place == 0 || (cell[place] != '.' && cell[place] != ',')) return Plain::no;
    if (cell.size() == place + 4 && may_lead_groups(cell.substr(0, place))) return Plain::either;
    return cell[place] == '.' ? Plain::point : Plain::comma;
}

/// Takes "1234" or "1,234". Groups have three digits, or two before the last, as in India.
inline bool take_whole_part(std::string_view& text, char decimal, WrittenNumber& number) {
    const std::string_view lead = take_digits(text);
    number.digits += lead;
    if (!may_lead_groups(lead)) return true;
    const Spellings marks = {decimal == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    std::size_t size = 3;
    for (std::string_view rest = text; take_prefix(rest, marks); text = rest) {
        const std::string_view group = take_digits(rest);
        if (group.empty()) break;
        size = group.size();
        if (size != 3 && (size != 2 || decimal != '.')) return false;
        number.digits += group;
        number.grouped = true;
    }
    return size == 3;
}

/// Takes "e-5", but not the start of a unit such as "eV".
inline void take_exponent(std::string_view& text, WrittenNumber& number) {
    std::string_view rest = text;
    if (!take_prefix(rest, {"e", "E"})) return;
    const bool negative = take_prefix(rest, {"-", "\u2212"});
    if (!negative) take_prefix(rest, {"+"});
    const std::string_view power = take_digits(rest);
    if (power.empty()) return;
    number.digits.append(negative ? "e-" : "e").append(power);
    text = rest;
}

/// Reads "+1.5", "1,234.5", "(12)", "12-", "$5", "40%" and "3 kg", given the decimal mark.
inline std::optional<WrittenNumber> parse_written(std::string_view text, char decimal) {
    const Spellings minus = {"-", "\u2212"}, symbols = {"$", "€", "£", "¥", "%", "°C", "°F", "°"};
    const bool bracketed = text.size() > 2 && text.front() == '(' && text.back() == ')';
    if (bracketed) text = text.substr(1, text.size() - 2);
    bool negative = bracketed || take_prefix(text, minus) || take_suffix(text, minus);
    if (!negative) take_prefix(text, {"+"});

    WrittenNumber number;
    if (const std::string_view before = text; take_prefix(text, symbols)) {
        number.unit = before.substr(0, before.size() - text.size());
        text = trimmed(text);
        negative = negative || take_prefix(text, minus);
    }
    if (negative) number.digits = '-';
    if (!take_whole_part(text, decimal, number)) return std::nullopt;
    if (take_prefix(text, {{&decimal, 1}})) number.digits.append(".").append(take_digits(text));
    if (std::ranges::none_of(number.digits, is_digit)) return std::nullopt;
    take_exponent(text, number);
    if (text.empty()) return number;

    // A word must stand apart from the digits, or "4B" and "1st" would be numbers.
    const std::string_view unit = trimmed(text);
    const bool word = unit.size() < text.size() && unit.find_first_of(" 0123456789") == unit.npos;
    if (!number.unit.empty() || !(word || is_one_of(unit, symbols))) return std::nullopt;
    number.unit = unit;
    return number;
}

}  // namespace ockham::detail
