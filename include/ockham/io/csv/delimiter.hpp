#pragma once

// Finds what separates the cells, from the start of a file.

#include <ockham/io/csv/records.hpp>
#include <ockham/io/csv/source.hpp>

namespace ockham::detail {

/// Removes Excel's "sep=;" line, but for its line end, and returns the delimiter that it names.
inline std::optional<char> take_delimiter_line(std::string& head) {
    if (!head.starts_with("sep=") || head.find_first_of("\r\n") != 5) return std::nullopt;
    const char delimiter = head[4];
    head.erase(0, 5);
    return delimiter;
}

/// The first 200 records of a file under one delimiter, without empty lines and comments.
class DelimiterTrial {
public:
    /// `whole` says that `head` is all of the file.
    DelimiterTrial(std::string_view head, bool whole, char delimiter)
        : parser_(delimiter, "", true) {
        parser_.feed(head);
        if (whole) parser_.finish();
        try {
            for (CsvRecord record; records_.size() < 200 && parser_.next(record);) {
                if (filled_cells(record) == 0 || CommentRule::is_spaced(record)) continue;
                rows_of_width_.resize(std::max(rows_of_width_.size(), record.cells.size() + 1));
                ++rows_of_width_[record.cells.size()];
                records_.push_back(record);
            }
        } catch (const Error&) {
            // Quotes do not pair up under a wrong delimiter. Under the right one, reading says so.
            sound_ = false;
        }
    }
    DelimiterTrial(const DelimiterTrial&) = delete;  // the records point into the parser

    /// The most rows that it divides into one number of cells; 0 if most stay undivided.
    Index even_rows() const {
        const Index most = *std::max_element(rows_of_width_.begin() + 2, rows_of_width_.end());
        return 2 * most >= rows_of_width_[1] ? most : 0;
    }

    /// Whether it sets a number apart from the start of some row.
    bool frees_numbers() const {
        return sound_ && std::ranges::any_of(records_, [](const CsvRecord& record) {
                   return std::any_of(record.cells.begin() + 1, record.cells.end(), is_value);
               });
    }

    /// The cells of the last row that are neither values nor missing.
    Index words() const {
        return records_.empty() ? 0 : std::ranges::count_if(records_.back().cells, is_word);
    }

    /// Whether the first record names each of `columns`, and every other is as wide.
    bool is_table_of(const std::vector<Column>& columns, const CsvSource& source) const {
        if (!sound_ || records_.empty() || columns.empty()) return false;
        const List<std::string_view>& header = records_.front().cells;
        return rows_of_width_[header.size()] == records_.size() &&
               std::ranges::all_of(columns, [&](const Column& column) {
                   return std::ranges::count(header, column.name) > 0 ||
                          (header.size() == 1 && source.canonical(header[0]) == column.name);
               });
    }

    /// The first line, if each line below it is one value, as "1,5" and "1 Mar 2024" are.
    std::optional<std::string_view> line_above_values() const {
        if (!sound_ || records_.empty() || rows_of_width_[1] < records_.size()) return std::nullopt;
        const auto holds_word = [](const CsvRecord& record) { return is_word(record.cells[0]); };
        if (std::any_of(records_.begin() + 1, records_.end(), holds_word)) return std::nullopt;
        return records_.front().cells[0];
    }

private:
    static bool is_word(std::string_view cell) {
        return !is_value(cell) && !is_missing_number(cell);
    }

    CsvParser parser_;
    List<CsvRecord> records_;
    List<Index> rows_of_width_ = List<Index>(3, 0);
    bool sound_ = true;
};

/// Whether a character occurs other than inside quotes that open and close on one line.
inline bool occurs_unquoted(std::string_view text, char wanted) {
    if (text.find(wanted) == text.npos) return false;
    for (bool quoted = false; const char c : text) {
        if (c == wanted && !quoted) return true;
        quoted = c != '\n' && c != '\r' && quoted != (c == '"');
    }
    return false;
}

/// The delimiter that gives the most rows one width. The comma loses ties, since it also occurs in
/// numbers. Spaces must set numbers apart, and leave fewer words than any other delimiter.
inline std::optional<char> most_even_delimiter(std::string_view head, bool whole) {
    std::optional<char> best;
    Index best_rows = 0, best_words = 0;
    for (const char delimiter : {'\t', ';', '|', ',', ' '}) {
        if (!occurs_unquoted(head, delimiter)) continue;
        const DelimiterTrial trial(head, whole, delimiter);
        if (trial.even_rows() <= best_rows) continue;
        if (delimiter == ' ' && (!trial.frees_numbers() || (best && trial.words() >= best_words)))
            break;
        best = delimiter;
        best_rows = trial.even_rows();
        best_words = trial.words();
    }
    return best;
}

/// A file of one column shows no delimiter, and gets the training table's if that divides nothing.
inline char detect_delimiter(std::string_view head, bool whole, const CsvSource& source) {
    const CsvFormat& trained = source.options.trained_on;
    if (const auto& columns = source.options.columns) {
        for (const char delimiter : {trained.delimiter, ',', ';'}) {
            if (DelimiterTrial(head, whole, delimiter).is_table_of(*columns, source))
                return delimiter;
        }
    }
    const std::optional<char> found = most_even_delimiter(head, whole);
    if (found == ',' || found == ' ') {
        const DelimiterTrial lines(head, whole, ';');
        const std::optional<std::string_view> first = lines.line_above_values();
        const bool lone_feature =
            trained.header.empty() && trained.columns.size() == 2 && trained.delimiter != *found;
        const bool one_column =
            first && (first->find(*found) == first->npos || (lone_feature && is_value(*first)));
        if (!one_column) return *found;
    } else if (found) {
        return *found;
    }
    if (trained.delimiter != found.value_or(' ')) return trained.delimiter;
    return found == ',' ? ';' : ',';
}

}  // namespace ockham::detail
