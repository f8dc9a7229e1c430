#pragma once

// Finds the table in the start of a file: its header, its first row and its width.

#include <ockham/io/csv/header.hpp>

namespace ockham::detail {

/// Whether a column starts as R and pandas write the names or numbers of rows. Names never repeat;
/// numbers may, if `may_repeat`, as they do in tables that pandas has joined.
inline bool starts_with_row_labels(const List<CsvRecord>& rows, bool may_repeat) {
    TextNumbers seen;
    return std::ranges::all_of(rows, [&](const CsvRecord& row) {
        const std::string_view cell = cell_at(row, 0);
        if (cell.empty()) return false;
        if (std::ranges::all_of(cell, is_digit)) return may_repeat || ++seen[cell] == 1;
        return ++seen[cell] == 1 && !is_value(cell);
    });
}

/// The unit in a cell such as "kg" or "[kg]"; empty if it says nothing, or is a description.
inline std::string unit_in(std::string_view cell) {
    cell = trimmed(cell);
    if (take_prefix(cell, {"(", "["})) take_suffix(cell, {")", "]"});
    const bool unit =
        cell.size() <= 12 && !is_missing_number(cell) && !is_value(cell) && is_utf8(cell);
    return std::string(unit ? cell : "");
}

/// Where the table is in a file.
struct CsvLayout {
    CommentRule comments;
    /// The cells of the header, which is empty if there is none.
    std::vector<std::string> header = {};
    /// The first row of words below the header, which may be shorter; empty if there is none.
    List<std::string> units = {};
    /// A row has at least `narrowest` cells, and nothing in those past `widest`.
    Index narrowest = 0;
    Index widest = 0;
    /// Lines before this one are not data.
    Index first_line = 0;

    /// Judges by a sample of the records that are not empty, and leaves only the rows in it.
    CsvLayout(List<CsvRecord>& sample, char delimiter, const CsvSource& source) : comments(sample) {
        List<CsvRecord> remarks;
        const auto is_comment = [&](const CsvRecord& record) {
            return comments.is_comment(record);
        };
        std::ranges::copy_if(sample, std::back_inserter(remarks), is_comment);
        std::erase_if(sample, is_comment);
        require(!sample.empty(), source.name,
                " starts with nothing but comments: pass over them with the option skip");

        const RowPattern pattern(sample);
        find_start(sample, remarks, pattern, delimiter, source);
        std::erase_if(sample, [&](const CsvRecord& record) { return record.line < first_line; });
        require(!sample.empty() || source.options.keep_rows, source.name,
                " has a header, but no rows");
        if (const Index names = std::ssize(source.options.names); names > 0) {
            require(pattern.takes_names(names), "the option names has ", names,
                    " names, but the rows of ", source.name, " have ", pattern.width(),
                    " cells; a name that holds a comma needs double quotes");
            narrowest = std::min(pattern.width(), widest = names);
        } else if (header.empty()) {
            narrowest = filled_width(sample.front());
            widest = sample.front().cells.size();
        } else if (!sample.empty()) {
            fit_header_to(sample, delimiter, source);
        }
    }

private:
    void find_start(const List<CsvRecord>& records, const List<CsvRecord>& remarks,
                    const RowPattern& pattern, char delimiter, const CsvSource& source) {
        Index first_data = 0, top = 0;
        while (first_data < records.size() && !pattern.is_data(records[first_data])) ++first_data;
        while (top < first_data && top + 1 < records.size() && pattern.is_title(records[top]))
            ++top;

        HeaderChoice choice(pattern, source.options);
        if (source.options.header.value_or(true)) {
            choice.offer_records(records, first_data);
            for (const CsvRecord& remark : remarks) {
                if (remark.line < records[first_data < records.size() ? first_data : top].line)
                    choice.offer_comment(names_in_comment(remark, delimiter, pattern));
            }
        }
        const CsvRecord& start = choice.best() ? *choice.best() : records[top];
        if (start.line > records.front().line) {
            first_line = start.line;
            source.note("The table starts on line " + std::to_string(start.line) +
                        "; the text above it is left out.");
        }
        if (!choice.best() && !source.options.header.value_or(false)) return;

        for (Index j = 0; j < start.cells.size(); ++j)
            source.require_utf8(header.emplace_back(cell_at(start, j)), start.line);
        narrowest = filled_width(start);
        widest = start.cells.size();
        first_line = start.line + 1;
        for (const CsvRecord& record : std::span(records.begin(), records.end() - 1)) {
            if (record.line < first_line) continue;
            if (!pattern.is_words(record)) break;
            if (units.empty())
                std::ranges::transform(record.cells, std::back_inserter(units), unit_in);
            first_line = record.line + 1;
            source.note("Line " + std::to_string(record.line) +
                        " holds units or other words in place of numbers, and is left out.");
        }
    }

    /// Allows for a header that is one name short, or wider than every row.
    void fit_header_to(const List<CsvRecord>& rows, char delimiter, const CsvSource& source) {
        Index fewest = rows.front().cells.size(), most = fewest, one_more = 0;
        for (const CsvRecord& row : rows) {
            fewest = std::min(fewest, row.cells.size());
            most = std::max(most, row.cells.size());
            one_more += filled_width(row) == narrowest + 1 ? 1 : 0;
        }
        // R's write.table gives the column of row names no heading, not even an empty one.
        if (fewest > narrowest && 2 * one_more > rows.size() &&
            (widest == narrowest || delimiter == ' ') && !header.front().empty() &&
            starts_with_row_labels(rows, false)) {
            header.emplace(header.begin());
            units.clear();  // which may or may not be as short
            ++narrowest;
            ++widest;
        }
        // Between spaces, a wide header more likely has a space in a name.
        if (fewest == most && most < narrowest && rows.size() > 1 && delimiter != ' ') {
            source.note(
                "The header has more names than the rows have cells; its last columns are empty.");
            narrowest = most;
        }
    }
};

}  // namespace ockham::detail
