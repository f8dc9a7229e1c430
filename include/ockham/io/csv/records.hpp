#pragma once

// What a whole record is: empty, a comment, or like the rows of numbers below it.

#include <ockham/io/csv/time.hpp>
#include <ockham/io/csv_parser.hpp>

#include <span>

namespace ockham::detail {

/// Cell j without its spaces; empty if the record is shorter.
inline std::string_view cell_at(const CsvRecord& record, Index j) {
    return j < record.cells.size() ? trimmed(record.cells[j]) : std::string_view();
}

inline Index filled_cells(const CsvRecord& record) {
    return std::ranges::count_if(record.cells, [](std::string_view c) { return !c.empty(); });
}

/// The number of cells up to the last that is not empty.
inline Index filled_width(const CsvRecord& record) {
    Index width = record.cells.size();
    while (width > 0 && cell_at(record, width - 1).empty()) --width;
    return width;
}

/// Tells comments from rows whose first cell is a label such as #ff0000, or an error such as #N/A.
class CommentRule {
public:
    explicit CommentRule(const List<CsvRecord>& sample) {
        List<std::string> shapes;
        Index others = 0, values = 0;
        for (const CsvRecord& record : sample) {
            if (!is_spaced(record)) several_columns_ = record.cells.size() > 1;
            if (is_marked(record) || ++others > 200) continue;
            shapes.push_back(without_digits(record.cells[0]));
            values += is_value(cell_at(record, 0)) ? 1 : 0;
        }
        // A table whose every row starts with '#' has no comments among them.
        const bool only_header = others <= 1 && values == 0 && is_marked(sample.back());
        spaced_ = !(only_header && is_spaced(sample.back()));
        // Among the labels s4 and s6, #s5 is a row that was commented out.
        const auto hides_label = [&](const CsvRecord& record) {
            if (!is_marked(record) || is_spaced(record)) return false;
            const std::string shape = without_digits(record.cells[0].substr(1));
            return !shape.empty() && std::ranges::count(shapes, shape) > 0;
        };
        all_ = !only_header && (2 * std::min<Index>(values, 100) >= std::min<Index>(others, 200) ||
                                std::ranges::any_of(sample, hides_label));
    }

    bool is_comment(const CsvRecord& record) const {
        if (!is_marked(record)) return false;
        if (is_spaced(record)) return spaced_;
        return all_ || (several_columns_ && record.cells.size() == 1);
    }

    /// Whether a record starts as only comments do, with "# " or "##".
    static bool is_spaced(const CsvRecord& record) {
        if (!record.starts_with_hash) return false;
        const std::string_view first = record.cells[0];
        return first.size() <= 1 || first[1] == ' ' || first[1] == '\t' || first[1] == '#';
    }

private:
    static std::string without_digits(std::string_view cell) {
        std::string text(cell);
        std::erase_if(text, is_digit);
        return text;
    }

    static bool is_marked(const CsvRecord& record) {
        return record.starts_with_hash && !is_missing_number(record.cells[0]);
    }

    bool spaced_ = true;
    bool all_ = false;
    bool several_columns_ = false;
};

/// What the rows of a table look like, judged by the later half of a sample, below any title.
class RowPattern {
public:
    explicit RowPattern(const List<CsvRecord>& records) {
        const auto body = std::span(records).last(static_cast<std::size_t>(records.size() + 1) / 2);
        for (const CsvRecord& record : body) {
            cells_ = std::max(cells_, record.cells.size());
            width_ = std::max(width_, filled_width(record));
        }
        for (Index j = 0; j < width_; ++j) {
            Index filled = 0, present = 0, numbers = 0;
            for (const CsvRecord& record : body.first(std::min<std::size_t>(body.size(), 100))) {
                const std::string_view cell = cell_at(record, j);
                filled += cell.empty() ? 0 : 1;
                present += is_missing_number(cell) ? 0 : 1;
                numbers += is_value(cell) ? 1 : 0;
            }
            if (filled > 0) ++used_;
            if (numbers > 0 && 2 * numbers >= present) numeric_.push_back(j);
        }
    }

    /// The number of columns that hold something.
    Index used() const { return used_; }
    /// The number of cells in a row, up to the last that holds something.
    Index width() const { return width_; }
    /// Whether so many names would name the columns, of which the last may be empty.
    bool takes_names(Index count) const { return count >= width_ && count <= cells_; }

    /// Whether a record fills enough of the columns to be more than a title.
    bool spans(const CsvRecord& record) const { return 2 * filled_cells(record) >= used_; }

    /// Whether it does not, and is not just a row with many empty cells either.
    bool is_title(const CsvRecord& record) const {
        const auto [numbers, words] = count(record);
        return !spans(record) && (numbers == 0 || words > 0 || record.cells.size() < width_);
    }

    bool is_data(const CsvRecord& record) const {
        const auto [numbers, words] = count(record);
        return numbers > 0 && words == 0 && 2 * filled_cells(record) > used_;
    }

    /// Whether a record has a word where a number should be.
    bool has_words(const CsvRecord& record) const { return count(record).second > 0; }

    /// Whether it has words there and no number but the 1 of a ratio, as a row of units has. One
    /// word could be a mistyped number, so it must stand alone and not start with a digit.
    bool is_words(const CsvRecord& record) const {
        const auto [numbers, words] = count(record);
        if (words != 1) return words > 1 && numbers <= std::ranges::count(record.cells, "1");
        const auto is_present = [](std::string_view cell) { return !is_missing_number(cell); };
        return numbers == 0 && width_ > 1 && std::ranges::count_if(record.cells, is_present) == 1 &&
               !is_digit(std::ranges::find_if(record.cells, is_present)->front());
    }

private:
    std::pair<Index, Index> count(const CsvRecord& record) const {
        Index numbers = 0, words = 0;
        for (const Index j : numeric_) {
            const std::string_view cell = cell_at(record, j);
            if (!is_missing_number(cell)) ++(is_value(cell) ? numbers : words);
        }
        return {numbers, words};
    }

    List<Index> numeric_;
    Index used_ = 0;
    Index width_ = 0;
    Index cells_ = 0;
};

}  // namespace ockham::detail
