#pragma once

#include <ockham/core/column.hpp>
#include <ockham/io/csv_layout.hpp>

#include <bit>

namespace ockham::detail {

/// A cell or name as a message shows it: in quotes, on one line and not too long.
inline std::string shown(std::string_view text) {
    std::size_t size = std::min<std::size_t>(text.size(), 60);
    while (size < text.size() && size > 0 && (text[size] & 0xc0) == 0x80) --size;  // inside UTF-8
    std::string result = "'";
    for (const char c : text.substr(0, size)) result += (c & 0xe0) == 0 ? ' ' : c;
    return result.append(size < text.size() ? "...'" : "'");
}

inline constexpr const char* not_utf8 =
    " is not UTF-8 text: save it as \"CSV UTF-8\", or convert it with iconv";

/// Names and labels end up in reports and model files, which must be well formed (RFC 3629).
inline void require_utf8(std::string_view text, Index line, const CsvSource& source) {
    for (std::size_t i = 0; i < text.size();) {
        const auto lead = static_cast<unsigned char>(text[i++]);
        const int size = std::countl_one(lead);
        if (size == 0) continue;
        unsigned code = lead & (0x7fU >> size);
        int found = 1;
        for (; found < size && i < text.size() && (text[i] & 0xc0) == 0x80; ++found) {
            code = code << 6 | (static_cast<unsigned char>(text[i++]) & 0x3fU);
        }
        const int shortest = code < 0x80 ? 0 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
        require(found == size && size == shortest && code <= 0x10ffff && code >> 11 != 0x1b,
                source.name, ", line ", line, not_utf8);
    }
}

/// A distinct name for each of `width` columns: x0, x1, ... if it has none, and a_2 for a second a.
inline List<std::string> column_names(const CsvRecord& header, Index width,
                                      const CsvSource& source) {
    TextNumbers uses, repeats;
    for (Index j = 0; j < width; ++j) uses[cell_at(header, j)] = 0;
    List<std::string> names(width);
    for (Index j = 0; j < width; ++j) {
        const std::string_view given = cell_at(header, j);
        std::string base(given);
        if (given.empty()) base.append("x").append(std::to_string(j));
        const bool taken = given.empty() ? uses.contains(base) : uses[given] > 0;
        std::string& name = names[j] = base;
        while (taken && uses.contains(name))
            name = base + "_" + std::to_string(1 + ++repeats[uses.find(base)->first]);
        if (taken && !given.empty()) {
            source.note("The name " + shown(base) + " is repeated; column " +
                        std::to_string(j + 1) + " is called " + shown(name) + ".");
        }
        ++uses[name];
    }
    return names;
}

/// What two spellings of one name share: the text in lower case, without spaces, '_' and '.'.
inline std::string loosely(std::string_view text) {
    std::string key;
    while (!text.empty()) {
        if (take_prefix(text, {" ", "\t", "\u00a0", "_", "."})) continue;
        key += to_lower(text.front());
        text.remove_prefix(1);
    }
    return key;
}

/// Labels such as "usa" and "USA" stay apart, for "a" and "A" may differ, but are pointed out.
inline void note_similar_labels(const Column& column, const CsvSource& source) {
    const std::string* labels = column.levels.data();
    List<std::string> keys(column.level_count());
    TextNumbers firsts;
    for (Index code = 0; code < keys.size(); ++code) {
        keys[code] = loosely(labels[code]);
        if (const auto first = firsts.find(keys[code]); first != firsts.end()) {
            return source.note(shown(column.name) + " has both " + shown(labels[first->second]) +
                               " and " + shown(labels[code]) +
                               ", which are read as different labels.");
        }
        firsts[keys[code]] = code;
    }
}

/// Levenshtein's distance, ignoring case.
inline Index edit_distance(std::string_view a, std::string_view b) {
    List<Index> row = first_indices(std::ssize(b) + 1);
    for (const char from : a) {
        Index diagonal = row[0]++;
        for (Index j = 1; const char to : b) {
            const Index replaced = diagonal + (to_lower(from) == to_lower(to) ? 0 : 1);
            diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
            ++j;
        }
    }
    return row.back();
}

/// The position of the column that an option names, exactly or but for case and spaces. The error
/// suggests the nearest name.
inline Index find_column(const List<std::string>& names, std::string_view wanted,
                         const CsvSource& source) {
    const auto found = std::ranges::find(names, trimmed(wanted));
    if (found != names.end()) return found - names.begin();
    const std::string key = loosely(wanted);
    if (std::ranges::count(names, key, loosely) == 1) {
        return std::ranges::find(names, key, loosely) - names.begin();
    }
    const auto distance = [&](const std::string& name) {
        return edit_distance(wanted.substr(0, 200), name);
    };
    const std::string& nearest = *std::ranges::min_element(names, {}, distance);
    std::string advice;
    if (distance(nearest) <= std::max<Index>(2, std::ssize(wanted) / 3)) {
        advice = ": did you mean " + shown(nearest) + "?";
    } else {
        advice = "; its columns are ";
        for (Index j = 0; j < std::min<Index>(names.size(), 20); ++j) {
            advice.append(j > 0 ? ", " : "").append(shown(names[j]));
        }
        if (names.size() > 20) advice += ", ...";
    }
    fail(source.name, " has no column named ", shown(wanted), advice);
}

}  // namespace ockham::detail
