#pragma once

// The names of columns: making them distinct, and finding those that options mean.

#include <ockham/io/csv/source.hpp>
#include <ockham/io/csv_parser.hpp>

namespace ockham::detail {

/// A distinct name for each of `width` columns: x0, x1, ... if it has none, and a_2 for a second a.
inline List<std::string> column_names(List<std::string> headings, Index width,
                                      const CsvSource& source) {
    headings.resize(width);
    TextNumbers uses, repeats;
    for (std::string& heading : headings) uses[heading = source.canonical(heading)] = 0;
    List<std::string> names(width);
    for (Index j = 0; j < width; ++j) {
        const std::string_view given = headings[j];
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

/// What two spellings of one name share: the text in lower case, without spaces, '_', '.' and
/// the '#' of a comment.
inline std::string loosely(std::string_view text) {
    std::string key;
    if (text.size() > 1) take_prefix(text, {"#"});
    while (!text.empty()) {
        if (take_prefix(text, {" ", "\t", "\n", "\r", "\u00a0", "_", "."})) continue;
        key += to_lower(text.front());
        text.remove_prefix(1);
    }
    return key;
}

/// Labels such as "usa" and "USA" stay apart, for "a" and "A" may differ, but are pointed out.
inline void note_similar_labels(const Column& column, const CsvSource& source) {
    if (column.level_count() > 10'000) return;  // identifiers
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

/// The position of the column with a name, exactly or but for case and spaces.
inline std::optional<Index> match_column(const List<std::string>& names, std::string_view wanted,
                                         const CsvSource& source) {
    const std::string name = source.canonical(wanted), key = loosely(name);
    auto found = std::ranges::find(names, name);
    if (found == names.end() && std::ranges::count(names, key, loosely) == 1)
        found = std::ranges::find(names, key, loosely);
    return found != names.end() ? std::optional(found - names.begin()) : std::nullopt;
}

/// The same, where an error suggests the nearest name.
inline Index find_column(const List<std::string>& names, std::string_view wanted,
                         const CsvSource& source) {
    if (const std::optional<Index> found = match_column(names, wanted, source)) return *found;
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

/// The items of a list such as `a,"b,c"`, which is one record of CSV.
inline std::vector<std::string> split_list(std::string list) {
    std::ranges::replace_if(list, [](char c) { return c == '\n' || c == '\r'; }, ' ');
    CsvParser parser(',', "the list " + shown(list));
    parser.feed(list + '\n');
    parser.finish();
    CsvRecord record;
    parser.next(record);
    return {record.cells.begin(), record.cells.end()};
}

/// The positions of the columns in a list with commas. Its cuts may have cut a name too, so
/// neighbours that are not all columns are joined again, if that gives one.
inline void find_listed_columns(const List<std::string>& names, const List<std::string>& items,
                                const CsvSource& source, List<Index>& found) {
    Index most_commas = 0;
    for (const std::string& name : names)
        most_commas = std::max(most_commas, std::ranges::count(name, ','));
    for (Index next = 0; next < items.size();) {
        const Index first = next++;
        std::string name = items[first], joined = name;
        bool all_columns = match_column(names, name, source).has_value();
        for (Index k = first + 1; k < items.size() && k <= first + most_commas; ++k) {
            joined.append(",").append(items[k]);
            all_columns = all_columns && match_column(names, items[k], source);
            if (all_columns || !match_column(names, joined, source)) continue;
            name = joined;
            next = k + 1;
        }
        if (!name.empty()) found.push_back(find_column(names, name, source));
    }
}

/// The positions of the columns that an option names. An entry that is no name is a list of them.
inline List<Index> find_columns(const List<std::string>& names,
                                const std::vector<std::string>& entries, const CsvSource& source) {
    List<Index> found;
    for (const std::string& entry : entries) {
        if (const auto exact = std::ranges::find(names, source.canonical(entry));
            exact != names.end()) {
            found.push_back(exact - names.begin());
        } else {
            find_listed_columns(names, split_list(entry), source, found);
        }
    }
    return found;
}

}  // namespace ockham::detail
