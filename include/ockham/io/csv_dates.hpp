#pragma once

#include <ockham/io/csv_cells.hpp>

#include <chrono>

namespace ockham::detail {

/// Takes a whole number of `fewest` to `most` digits.
[[gnu::always_inline]] inline std::optional<int> take_field(std::string_view& text,
                                                            std::size_t fewest, std::size_t most) {
    std::string_view rest = text.substr(0, most);
    const std::string_view digits = take_digits(rest);
    if (digits.size() < fewest) return std::nullopt;
    int value = 0;
    for (const char digit : digits) value = 10 * value + (digit - '0');
    text.remove_prefix(digits.size());
    return value;
}

/// Takes "Mar" or "March", and returns 3.
inline std::optional<int> take_month_name(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_of(" -/."));
    const Spellings months = {"january",   "february", "march",    "april",
                              "may",       "june",     "july",     "august",
                              "september", "october",  "november", "december"};
    for (int number = 1; const std::string_view month : months) {
        if (is_one_of_any_case(word, {month, month.substr(0, 3)})) {
            text.remove_prefix(word.size());
            return number;
        }
        ++number;
    }
    return std::nullopt;
}

/// Whether a date has its year first, and so only one reading.
inline bool starts_with_year(std::string_view text) { return take_field(text, 4, 4).has_value(); }

/// Takes 2024-03-31, 31.03.2024, 31 Mar 2024 or, as `day_first` says, 31/03/2024 or 3/31/2024.
inline std::optional<double> take_day(std::string_view& text, bool day_first) {
    const Spellings marks = {"-", "/", ".", " "};
    std::optional<int> year = take_field(text, 4, 4), month, day;
    if (year) {
        if (take_prefix(text, marks)) month = take_field(text, 1, 2);
        if (take_prefix(text, marks)) day = take_field(text, 1, 2);
    } else {
        day = take_field(text, 1, 2);
        const bool dotted = text.starts_with('.');
        if (!day || !take_prefix(text, marks)) return std::nullopt;
        month = take_field(text, 1, 2);
        if (month && !day_first && !dotted) std::swap(day, month);
        if (!month) month = take_month_name(text);
        if (take_prefix(text, marks)) year = take_field(text, 4, 4);
    }
    if (!year || !month || !day) return std::nullopt;
    const std::chrono::year_month_day date = std::chrono::year(*year) / *month / *day;
    if (!date.ok()) return std::nullopt;
    return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

/// The seconds from midnight UTC of "14:30", "14:30:05.25Z" or "14:30+05:30".
inline std::optional<double> parse_time_of_day(std::string_view text) {
    const std::optional<int> hours = take_field(text, 1, 2);
    const std::optional<int> minutes =
        take_prefix(text, {":"}) ? take_field(text, 2, 2) : std::nullopt;
    if (!hours || !minutes || *hours > 24 || *minutes > 59) return std::nullopt;
    double seconds = 0;
    if (take_prefix(text, {":"})) {
        const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
        if (!parse_plain(digits, seconds) || seconds >= 61) return std::nullopt;
        text.remove_prefix(digits.size());
    }
    seconds += 3600 * *hours + 60 * *minutes;
    text = trimmed(text);
    if (is_one_of(text, {"", "Z", "UTC"})) return seconds;

    const int sign = text.starts_with('-') ? -1 : 1;
    if (!take_prefix(text, {"+", "-"})) return std::nullopt;
    const std::optional<int> zone_hours = take_field(text, 2, 2);
    take_prefix(text, {":"});
    const int zone_minutes = take_field(text, 2, 2).value_or(0);
    if (!zone_hours || !text.empty()) return std::nullopt;
    return seconds - sign * (3600 * *zone_hours + 60 * zone_minutes);
}

/// A date, with or without a time, as days since 1970-01-01 UTC.
inline std::optional<double> parse_date(std::string_view text, bool day_first) {
    if (text.empty() || !is_digit(text.front())) return std::nullopt;
    const std::optional<double> day = take_day(text, day_first);
    if (!day || text.empty()) return day;
    if (!take_prefix(text, {"T", " "})) return std::nullopt;
    const std::optional<double> seconds = parse_time_of_day(text);
    if (!seconds) return std::nullopt;
    return *day + *seconds / 86400;
}

}  // namespace ockham::detail
