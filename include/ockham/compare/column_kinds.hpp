#pragma once

// What a column's name and values say about its kind.

#include <ockham/core/dataset.hpp>

namespace ockham::detail {

/// The last word of `patient_id`, `Patient ID` or `patientId`, in lower case.
inline std::string last_word(std::string_view name) {
    std::string word;
    bool after_lower = false, after_break = false;
    for (const char c : name) {
        const bool upper = c >= 'A' && c <= 'Z', lower = (c >= 'a' && c <= 'z') || (c & 0x80) != 0;
        if (upper || lower) {
            if (after_break || (upper && after_lower)) word.clear();
            word += upper ? static_cast<char>(c - 'A' + 'a') : c;
        }
        after_lower = lower;
        after_break = !upper && !lower;
    }
    return word;
}

inline bool ends_in_word(std::string_view name, std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, last_word(name)) > 0;
}

/// `number` and `index` are absent, since Reynolds numbers and price indices are measurements.
inline bool named_like_identifier(std::string_view name) {
    return ends_in_word(name, {"id", "identifier", "key", "serial", "subject", "patient"});
}

inline bool named_like_time(std::string_view name) {
    return ends_in_word(name, {"date", "datetime", "time", "timestamp", "year", "day", "week"});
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

/// The width of a table once every level is a column of its own.
inline double encoded_width(const Schema& schema) {
    Index width = 0;
    for (const Column& column : schema.columns()) width += std::max<Index>(column.level_count(), 1);
    return static_cast<double>(width);
}

}  // namespace ockham::detail
