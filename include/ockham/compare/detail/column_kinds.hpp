#pragma once

// What a column's name and values say about its kind.

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/text.hpp>

#include <span>

namespace ockham::detail {

/// The words of `patient_id`, `Patient ID` or `patientId`, in lower case.
inline std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words;
    bool after_lower = false, after_break = true;
    for (const char c : name) {
        const bool upper = c >= 'A' && c <= 'Z', lower = (c >= 'a' && c <= 'z') || (c & 0x80) != 0;
        if (upper || lower) {
            if (after_break || (upper && after_lower)) words.emplace_back();
            words.back() += upper ? static_cast<char>(c - 'A' + 'a') : c;
        }
        after_lower = lower;
        after_break = !upper && !lower;
    }
    return words;
}

inline bool ends_in_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
    const std::vector<std::string> words = words_of(name);
    return !words.empty() && std::ranges::count(wanted, words.back()) > 0;
}

inline bool has_word(std::string_view name, std::initializer_list<std::string_view> wanted) {
    const std::vector<std::string> words = words_of(name);
    return std::ranges::find_first_of(words, wanted) != words.end();
}

/// `number` and `index` are absent, since Reynolds numbers and price indices are measurements. So
/// are `cost_per_patient` and `visits_patient`.
inline bool named_like_identifier(std::string_view name) {
    if (has_word(name, {"per", "by"})) return false;
    return ends_in_word(name, {"id", "identifier", "key", "serial"}) ||
           (words_of(name).size() == 1 && ends_in_word(name, {"subject", "patient"}));
}

inline bool named_like_time(std::string_view name) {
    return ends_in_word(name, {"date", "datetime", "time", "timestamp", "year", "day", "week"});
}

/// Whether a count under this name may measure time, as `week_no` and `Time (s)` do.
inline bool may_count_time(std::string_view name) {
    return has_word(
        name, {"t",      "time",    "timestamp", "timestep", "date",    "datetime",   "elapsed",
               "age",    "period",  "epoch",     "cycle",    "step",    "generation", "year",
               "years",  "yr",      "quarter",   "month",    "months",  "week",       "weeks",
               "wk",     "day",     "days",      "doy",      "hour",    "hours",      "hr",
               "minute", "minutes", "min",       "second",   "seconds", "sec"});
}

/// Whether a label has the parts of a date or a time, as "12h30", "2024-W05" and "3 mai 2024" do.
inline bool resembles_time(std::string_view label) {
    Index years = 0, fields = 0, letters = 0;
    for (std::size_t at = 0; at < label.size();) {
        const std::size_t end = std::min(label.find_first_not_of("0123456789", at), label.size());
        const std::string_view digits = label.substr(at, end - at), rest = label.substr(end);
        const bool has_year = digits.starts_with("19") || digits.starts_with("20");
        const bool field = digits.size() == 1 || digits.size() == 2;
        if (field && rest.size() > 2 && (rest[0] == ':' || rest[0] == 'h') && is_digit(rest[1]) &&
            is_digit(rest[2]))
            return true;
        if (at == 0 && has_year && digits.size() == 8 && rest.size() > 2)
            return true;  // 20240331T1430
        if (has_year && digits.size() == 4) {
            ++years;
        } else if (field ||
                   (digits.size() == 3 && years == 1 && at == 5)) {  // or a day of the year
            ++fields;
        } else if (!digits.empty()) {
            return false;
        }
        letters += !rest.empty() && in_identifier(rest[0]) ? 1 : 0;
        at = end + 1;
    }
    const bool named_month = has_word(label, {"jan", "feb", "mar", "apr", "may", "jun", "jul",
                                              "aug", "sep", "oct", "nov", "dec"});
    if (years == 1)
        return fields > 0 || named_month || (letters >= 3 && label.find(' ') != label.npos);
    if (fields == 0) return false;
    const bool duration = has_word(label, {"h", "hr", "min", "days"});
    return named_month || duration ||
           (letters == 0 ? fields >= 3 : letters >= 3 && fields >= 2 && is_digit(label[0]));
}

/// Whether a column's labels are probably times, by its name or by most of the first of them.
inline bool labels_resemble_times(const Column& column) {
    const auto first =
        std::span(column.levels).first(std::min<std::size_t>(column.levels.size(), 50));
    return named_like_time(column.name) ||
           2 * std::ranges::count_if(first, resembles_time) > std::ssize(first);
}

/// Whether a column is numeric, with whole numbers wherever it has a value.
template <Real T>
bool holds_integers(const Dataset<T>& data, Index j) {
    if (data.schema().column(j).categorical()) return false;
    return std::ranges::none_of(data.features().col(j), [](T x) { return x > std::floor(x); });
}

/// Whether a column never falls, or never rises, from row to row.
template <Real T>
bool is_sorted_by(const Dataset<T>& data, Index j) {
    const Eigen::VectorX<T> values = data.features().col(j);
    return std::is_sorted(values.begin(), values.end()) ||
           std::is_sorted(values.begin(), values.end(), std::greater{});
}

/// Whether a column varies so little that its least-squares slope could overflow.
inline bool is_minute(const ColumnSummary& seen) {
    return seen.high > seen.low && seen.high - seen.low < 1e-200;
}

}  // namespace ockham::detail
