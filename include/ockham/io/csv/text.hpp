#pragma once

// Taking words and digits from a cell, and the words that have a meaning in any table.

#include <ockham/core/detail/text.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string_view>

namespace ockham::detail {

using Spellings = std::initializer_list<std::string_view>;

inline char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

inline bool is_ascii(std::string_view text) {
    std::uint64_t bits = 0, word = 0;
    for (; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
        std::memcpy(&word, text.data(), sizeof word);
        bits |= word;
    }
    for (const char c : text) bits |= static_cast<unsigned char>(c);
    return (bits & 0x8080808080808080) == 0;
}

inline bool is_one_of(std::string_view text, Spellings spellings) {
    return std::find(spellings.begin(), spellings.end(), text) != spellings.end();
}

inline bool is_one_of_any_case(std::string_view text, Spellings lower_case) {
    return std::any_of(lower_case.begin(), lower_case.end(), [&](std::string_view spelling) {
        return std::ranges::equal(text, spelling, {}, to_lower);
    });
}

/// Removes the first of `spellings` that `text` starts with, and says whether there was one.
[[OCKHAM_ALWAYS_INLINE]] inline bool take_prefix(std::string_view& text, Spellings spellings) {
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

inline std::string_view take_letters(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && to_lower(text[count]) >= 'a' && to_lower(text[count]) <= 'z')
        ++count;
    const std::string_view letters = text.substr(0, count);
    text.remove_prefix(count);
    return letters;
}

inline bool take_dash(std::string_view& text) {
    return take_prefix(text, {"-", "\u2013", "\u2014"});
}
inline bool is_dash(std::string_view cell) { return take_dash(cell) && cell.empty(); }

/// Without the spaces around it, which may be no-break ones.
inline std::string_view trimmed(std::string_view text) {
    const auto visible = [](char c) { return c > ' ' && c <= '~'; };
    if (!text.empty() && visible(text.front()) && visible(text.back())) return text;
    const Spellings spaces = {" ", "\t", "\u00a0", "\u202f"};
    while (take_prefix(text, spaces) || take_suffix(text, spaces)) {
    }
    return text;
}

/// A cell without its spaces, and without the apostrophe that keeps a spreadsheet from running it.
inline std::string_view bare(std::string_view cell) {
    cell = trimmed(cell);
    if (!cell.starts_with('\'')) return cell;
    const std::string_view rest = trimmed(cell.substr(1));
    return is_one_of(rest.substr(0, 1), {"=", "@", "+", "-"}) ? rest : cell;
}

/// Whether a cell of any column has no value. Case matters: "Na" is sodium.
inline bool is_missing_label(std::string_view cell) {
    return cell.size() <= 4 &&
           is_one_of(cell, {"", "NA", "?", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL"});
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

}  // namespace ockham::detail
