#pragma once

// Finds the table in the start of a file: its delimiter, its header and its first row.

#include <ockham/io/csv_dates.hpp>
#include <ockham/io/csv_options.hpp>
#include <ockham/io/csv_parser.hpp>

#include <span>
#include <tuple>

namespace ockham::detail {

/// Cell j without its spaces; empty if the record is shorter.
inline std::string_view cell_at(const CsvRecord& record, Index j) {
    return j < record.cells.size() ? trimmed(record.cells[j]) : std::string_view();
}

inline Index filled_cells(const CsvRecord& record) {
    return std::ranges::count_if(record.cells, [](std::string_view c) { return !c.empty(); });
}

inline bool looks_numeric(std::string_view cell) {
    return plain_shape(cell) != Plain::no || parse_written(cell, '.') || parse_written(cell, ',') ||
           parse_date(cell, true) || parse_date(cell, false);
}

/// How the first records of a file look under one delimiter.
struct DelimiterTrial {
    List<Index> rows_of_width = List<Index>(2, 0);
    bool ends_in_numbers = false;

    /// `whole` says that `head` is all of the file.
    DelimiterTrial(std::string_view head, bool whole, char delimiter) {
        CsvParser parser(delimiter);
        parser.feed(head);
        if (whole) parser.finish();
        try {
            for (CsvRecord record; parser.next(record) && record.line <= 200;) {
                if (filled_cells(record) == 0) continue;
                rows_of_width.resize(std::max(rows_of_width.size(), record.cells.size() + 1));
                ++rows_of_width[record.cells.size()];
                ends_in_numbers = looks_numeric(cell_at(record, 1));
            }
        } catch (const Error&) {
            // Quotes do not pair up under a wrong delimiter; under the right one, reading reports
            // it.
            ends_in_numbers = false;
        }
    }
};

/// Removes Excel's "sep=;" line, but for its line end, and returns the delimiter that it names.
inline std::optional<char> take_delimiter_line(std::string_view& head) {
    if (!head.starts_with("sep=") || head.find_first_of("\r\n") != 5) return std::nullopt;
    const char delimiter = head[4];
    head.remove_prefix(5);
    return delimiter;
}

/// The delimiter that gives the most rows one width. The comma loses ties, since it also occurs in
/// numbers; spaces count only if nothing else divides the rows, and they set numbers apart.
inline char detect_delimiter(std::string_view head, bool whole) {
    char best = ',';
    Index best_rows = 0;
    for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
        if (delimiter == ' ' && best_rows > 0) break;
        if (head.find(delimiter) == head.npos) continue;
        DelimiterTrial trial(head, whole, delimiter);
        if (delimiter == ' ' && !trial.ends_in_numbers) break;
        const Index undivided = std::exchange(trial.rows_of_width[1], 0);
        for (const Index rows : trial.rows_of_width) {
            if (rows <= best_rows || 2 * rows < undivided) continue;
            best = delimiter;
            best_rows = rows;
        }
    }
    return best;
}

/// What the rows of a table look like, judged by the later half of a sample, below any title.
class RowPattern {
public:
    explicit RowPattern(const List<CsvRecord>& records) {
        const auto body = std::span(records).last(static_cast<std::size_t>(records.size() + 1) / 2);
        Index width = 0;
        for (const CsvRecord& record : body) width = std::max(width, record.cells.size());
        for (Index j = 0; j < width; ++j) {
            Index filled = 0, present = 0, numbers = 0;
            for (const CsvRecord& record : body.first(std::min<std::size_t>(body.size(), 100))) {
                const std::string_view cell = cell_at(record, j);
                filled += cell.empty() ? 0 : 1;
                present += is_missing_number(cell) ? 0 : 1;
                numbers += looks_numeric(cell) ? 1 : 0;
            }
            if (filled > 0) ++used_;
            if (numbers > 0 && 2 * numbers >= present) numeric_.push_back(j);
        }
    }

    /// Whether a record fills enough of the columns to be more than a title.
    bool spans(const CsvRecord& record) const { return 2 * filled_cells(record) >= used_; }

    bool is_data(const CsvRecord& record) const {
        const auto [numbers, words] = count(record);
        return numbers > 0 && words == 0 && 2 * filled_cells(record) > used_;
    }

    /// Whether a record has words, and only words, where the numbers should be.
    bool is_words(const CsvRecord& record) const {
        const auto [numbers, words] = count(record);
        return numbers == 0 && words >= 2;
    }

private:
    std::pair<Index, Index> count(const CsvRecord& record) const {
        Index numbers = 0, words = 0;
        for (const Index j : numeric_) {
            const std::string_view cell = cell_at(record, j);
            if (!is_missing_number(cell)) ++(looks_numeric(cell) ? numbers : words);
        }
        return {numbers, words};
    }

    List<Index> numeric_;
    Index used_ = 0;
};

/// Where the table is among a sample's records.
struct CsvLayout {
    std::optional<Index> header = {};
    Index first_row = 0;
};

/// The header is the record above the first row of numbers that names the target, or else the
/// fullest. Among equals it is the first of the last block: export details stand apart, above it.
inline std::optional<Index> find_header(const List<CsvRecord>& records, const RowPattern& pattern,
                                        Index first_data, const std::string& target) {
    std::optional<Index> header;
    std::tuple<bool, Index, Index> best;
    for (Index r = 0, block = 0; r <= first_data && r < records.size(); ++r) {
        const CsvRecord& record = records[r];
        const bool gap = r > 0 && record.line > records[r - 1].line + 1;
        if (gap && first_data < records.size() && pattern.is_words(record)) ++block;
        const bool named = !target.empty() && std::ranges::count(record.cells, target, trimmed) > 0;
        if (!pattern.spans(record) || (r == first_data && !named)) continue;
        const std::tuple rank(named, filled_cells(record), block);
        if (header && rank <= best) continue;
        header = r;
        best = rank;
    }
    return header;
}

inline CsvLayout find_layout(const List<CsvRecord>& records, const CsvSource& source) {
    const RowPattern pattern(records);
    const CsvOptions& options = source.options;
    Index first_data = 0, top = 0;
    while (first_data < records.size() && !pattern.is_data(records[first_data])) ++first_data;
    while (top < first_data && top + 1 < records.size() && !pattern.spans(records[top])) ++top;

    CsvLayout layout;
    if (options.header.value_or(true)) {
        layout.header = find_header(records, pattern, first_data, options.target);
        if (options.header && !layout.header) layout.header = top;
    }
    layout.first_row = layout.header ? *layout.header + 1 : top;
    if (const Index start = layout.header.value_or(top); start > 0) {
        source.note("The table starts on line " + std::to_string(records[start].line) +
                    "; the text above it is left out.");
    }
    if (!layout.header) {
        source.note("There is no header, so the columns are called x0, x1, ...");
    } else if (layout.first_row + 1 < records.size() &&
               pattern.is_words(records[layout.first_row])) {
        source.note("Line " + std::to_string(records[layout.first_row++].line) +
                    " holds units or other words in place of numbers, and is left out.");
    }
    return layout;
}

}  // namespace ockham::detail
