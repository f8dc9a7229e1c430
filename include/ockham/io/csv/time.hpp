#pragma once

// Dates and times of day, as days since 1970-01-01 UTC and since midnight.

#include <ockham/io/csv/number.hpp>

#include <chrono>

namespace ockham::detail {

/// Takes a whole number of `fewest` to `most` digits.
[[OCKHAM_ALWAYS_INLINE]] inline std::optional<int> take_field(std::string_view& text,
                                                              std::size_t fewest,
                                                              std::size_t most) {
    std::string_view rest = text.substr(0, most);
    const std::string_view digits = take_digits(rest);
    if (digits.size() < fewest) return std::nullopt;
    int value = 0;
    for (const char digit : digits) value = 10 * value + (digit - '0');
    text.remove_prefix(digits.size());
    return value;
}

/// Takes one of `names`, whole or cut to three or four letters, and returns its place from 1.
inline std::optional<int> take_name(std::string_view& text, Spellings names) {
    std::string_view rest = text;
    const std::string_view word = take_letters(rest);
    if (word.size() < 3) return std::nullopt;
    for (int place = 1; const std::string_view name : names) {
        if (is_one_of_any_case(word, {word.size() <= 4 ? name.substr(0, word.size()) : name})) {
            take_prefix(text = rest, {"."});
            return place;
        }
        ++place;
    }
    return std::nullopt;
}

inline std::optional<int> take_month_name(std::string_view& text) {
    return take_name(text, {"january", "february", "march", "april", "may", "june", "july",
                            "august", "september", "october", "november", "december"});
}

/// Takes what separates two fields of a date.
inline bool take_date_mark(std::string_view& text) {
    return take_prefix(text, {"-", "/", ". ", ".", ", ", " "});
}

/// Two digits are a year from 1950 to 2049.
inline int full_year(int two_digits) { return two_digits + (two_digits < 50 ? 2000 : 1900); }

inline std::optional<int> take_year(std::string_view& text) {
    if (const std::optional<int> year = take_field(text, 4, 4)) return year;
    const std::optional<int> year = take_field(text, 2, 2);
    return year ? std::optional(full_year(*year)) : std::nullopt;
}

/// The fields of a date. It is none if one of them is empty.
struct DateFields {
    std::optional<int> year = {};
    std::optional<int> month = {};
    std::optional<int> day = {};
};

/// A month is its first day. Other years than these are more likely codes, as in 4711-03.
inline DateFields whole_month(int year, std::optional<int> month) {
    return year >= 1700 && year < 2200 ? DateFields{year, month, 1} : DateFields{};
}

/// Takes the rest of 2024-03-31, 2024-Mar-31 or 2024-03.
inline DateFields take_after_year(std::string_view& text, int year) {
    const bool monthly = text.size() >= 3 && text.front() != '.';  // 2024.03 is a number
    if (!take_date_mark(text)) return {};
    std::optional<int> month = take_field(text, 1, 2);
    if (!month) month = take_month_name(text);
    if (text.empty() && monthly) return whole_month(year, month);
    return {year, month, take_date_mark(text) ? take_field(text, 1, 2) : std::nullopt};
}

/// Takes the rest of "Mar 31, 2024", "March 2024" or, as Excel writes that month, "Mar-24".
inline DateFields take_after_month(std::string_view& text, int month) {
    const bool short_year = text.size() == 3 && text.front() == '-';
    take_date_mark(text);
    if (short_year) return {take_year(text), month, 1};
    if (const std::optional<int> year = take_field(text, 4, 4)) return whole_month(*year, month);
    const std::optional<int> day = take_field(text, 1, 2);
    take_prefix(text, {"st", "nd", "rd", "th"});
    return {take_date_mark(text) ? take_year(text) : std::nullopt, month, day};
}

/// Takes the rest of 31-Mar-24, 31.03.2024, 03/2024 or, as `day_first` says, 31/3/24 or 3/31/24.
inline DateFields take_after_number(std::string_view& text, int first, bool day_first) {
    take_prefix(text, {"st", "nd", "rd", "th"});
    const bool dotted = text.starts_with('.'), spaced = text.starts_with(' ');
    const bool marked = !text.starts_with(',') && take_date_mark(text);
    if (const std::optional<int> month = take_month_name(text)) {
        take_date_mark(text);
        return {take_year(text), month, first};
    }
    if (!marked) return {};
    if (const std::optional<int> year = take_field(text, 4, 4))
        return dotted || spaced ? DateFields{} : whole_month(*year, first);
    const std::optional<int> second = take_field(text, 1, 2);
    if (!take_date_mark(text)) return {};
    const std::optional<int> year = spaced ? take_field(text, 4, 4) : take_year(text);
    return day_first || dotted ? DateFields{year, second, first} : DateFields{year, first, second};
}

inline DateFields take_date(std::string_view& text, bool day_first) {
    const Spellings weekdays = {"monday", "tuesday",  "wednesday", "thursday",
                                "friday", "saturday", "sunday"};
    if (!text.empty() && !is_digit(text.front()) && take_name(text, weekdays)) {
        take_date_mark(text);
    }
    if (const std::optional<int> year = take_field(text, 4, 4)) return take_after_year(text, *year);
    if (const std::optional<int> first = take_field(text, 1, 2))
        return take_after_number(text, *first, day_first);
    const std::optional<int> month = take_month_name(text);
    return month ? take_after_month(text, *month) : DateFields{};
}

/// The seconds that a zone such as "Z" or "+05:30" is ahead of UTC.
inline std::optional<int> parse_zone(std::string_view text) {
    take_prefix(text, {"Z", "UTC", "GMT"});
    if (text.empty()) return 0;
    const int sign = text.starts_with('-') ? -1 : 1;
    if (!take_prefix(text, {"+", "-"})) return std::nullopt;
    const std::optional<int> hours = take_field(text, 2, 2);
    take_prefix(text, {":"});
    const int minutes = take_field(text, 2, 2).value_or(0);
    if (!hours || !text.empty()) return std::nullopt;
    return sign * (3600 * *hours + 60 * minutes);
}

/// Takes the "05" or "05.25" of seconds.
inline std::optional<double> take_seconds(std::string_view& text) {
    const std::string_view start = text;
    take_digits(text);
    if (take_prefix(text, {".", ","})) take_digits(text);
    const std::string_view digits = start.substr(0, start.size() - text.size());
    double seconds = 0;
    const bool fine = parse_plain(digits, seconds) || parse_plain(digits, seconds, ',');
    return fine ? std::optional(seconds) : std::nullopt;
}

/// The days since midnight UTC of "14:30", "2:30:05.25 PM", "2 pm" or "14:30+05:30". A time that
/// has its seconds may be an elapsed one, such as "36:00:00".
inline std::optional<double> parse_time_of_day(std::string_view text) {
    std::optional<int> hours = take_field(text, 1, 3), minutes = 0;
    const bool has_minutes = take_prefix(text, {":"});
    if (has_minutes) minutes = take_field(text, 2, 2);
    const bool has_seconds = has_minutes && take_prefix(text, {":"});
    const std::optional<double> seconds = has_seconds ? take_seconds(text) : 0;
    if (!hours || !minutes || !seconds || *minutes > 59 || *seconds >= 61) return std::nullopt;

    const auto days = [&](int ahead) {
        return (*seconds + 3600 * *hours + 60 * *minutes - ahead) / 86400;
    };
    if (text.empty() && has_seconds) return days(0);
    text = trimmed(text);
    const bool morning = take_prefix(text, {"AM", "am", "a.m.", "A.M."});
    if (morning || take_prefix(text, {"PM", "pm", "p.m.", "P.M."})) {
        if (*hours > 12) return std::nullopt;
        hours = *hours % 12 + (morning ? 0 : 12);
    } else if (!has_minutes || (*hours > 24 && !has_seconds)) {
        return std::nullopt;
    }
    const std::optional<int> ahead = parse_zone(trimmed(text));
    return ahead ? std::optional(days(*ahead)) : std::nullopt;
}

/// A date, with or without a time, as days since 1970-01-01 UTC.
inline std::optional<double> parse_date(std::string_view text, bool day_first) {
    const auto [year, month, day] = take_date(text, day_first);
    if (!year || !month || !day) return std::nullopt;
    const std::chrono::year_month_day date = std::chrono::year(*year) / *month / *day;
    if (!date.ok()) return std::nullopt;
    const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
    if (text.empty()) return days;
    if (!take_prefix(text, {"T", ", ", " ", "_"})) return std::nullopt;
    const std::optional<double> time = parse_time_of_day(trimmed(text));
    return time ? std::optional(days + *time) : std::nullopt;
}

/// Whether a date has its year first, and so only one reading.
inline bool starts_with_year(std::string_view text) { return take_field(text, 4, 4).has_value(); }

/// Whether a cell is a number, a date or a time, under any decimal mark or order.
inline bool is_value(std::string_view cell) {
    return recognize_number(cell) || parse_date(cell, true) || parse_date(cell, false) ||
           parse_time_of_day(cell);
}

}  // namespace ockham::detail
