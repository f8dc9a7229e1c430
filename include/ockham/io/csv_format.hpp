#pragma once

// Works out from a sample whether a column holds numbers, dates or labels, and how it spells them.

#include <ockham/io/csv_names.hpp>

namespace ockham::detail {

enum class CellKind { unknown, number, date, label };

/// How the cells of one column are read.
struct CellFormat {
    CellKind kind = CellKind::unknown;
    char decimal = '.';
    /// Whether "1,234" is known to be above a thousand.
    bool grouping = true;
    bool day_first = false;
    /// What may stand beside a number, such as "kg" or "$".
    std::string unit = {};
    /// Whether a word is a mistake, even as the first value.
    bool never_labels = false;
    /// Whether no cell has yet shown the decimal mark, or the order of day and month.
    bool mark_open = false;
    bool order_open = true;
};

[[noreturn]] inline void refuse_text(const CsvSource& source, Index line, const std::string& column,
                                     std::string_view cell, std::string_view problem) {
    fail(source.name, ", line ", line, ", column ", shown(column), ": ", shown(cell), " ", problem);
}

inline bool is_listed(const std::vector<std::string>& list, std::string_view text) {
    return std::find(list.begin(), list.end(), text) != list.end();
}

/// The evidence for each of two readings, such as a decimal point and a decimal comma.
struct Votes {
    Index first = 0;
    Index second = 0;
    /// The first cell that both readings fit, with different results.
    std::string_view doubtful = {};
    Index doubtful_line = 0;
    /// All such cells, and those of several digits that have no mark.
    Index doubts = 0;
    Index unmarked = 0;

    /// Counts one cell, and returns whether either reading fits it.
    bool add(bool first_fits, bool second_fits, bool differ, std::string_view cell, Index line) {
        if (first_fits != second_fits) ++(first_fits ? first : second);
        if (first_fits && second_fits && cell.size() > 1 && std::ranges::all_of(cell, is_digit))
            ++unmarked;
        if (first_fits && second_fits && differ && ++doubts == 1) {
            doubtful = cell;
            doubtful_line = line;
        }
        return first_fits || second_fits;
    }
    bool decided() const { return first != second; }
};

/// What a sample of one column holds.
class ColumnEvidence {
public:
    void add(std::string_view cell, Index line) {
        if (const Plain shape = plain_shape(cell); shape != Plain::no) {
            marks_.add(shape != Plain::comma, shape != Plain::point, shape == Plain::either, cell,
                       line);
            return numbers_.add(cell);
        }
        if (words_.distinct.contains(cell)) return words_.add(cell);
        if (is_missing_number(cell)) return;
        const auto point = parse_written(cell, '.'), comma = parse_written(cell, ',');
        const bool differ = point && comma && point->digits != comma->digits;
        if (marks_.add(point.has_value(), comma.has_value(), differ, cell, line)) {
            numbers_.add(cell);
            const std::string_view unit = (point ? point : comma)->unit;
            if (unit.empty()) return;
            if (units_.count == 0) unit_ = unit;
            units_.add(unit);
            return;
        }
        const auto by_day = parse_date(cell, true), by_month = parse_date(cell, false);
        const bool date =
            orders_.add(by_day.has_value(), by_month.has_value(), by_day != by_month, cell, line);
        (date ? dates_ : words_).add(cell);
    }

    /// A few words among numbers are mistakes, to be reported. They make the column one of labels
    /// only if they are common and the numbers are few ("3", "4", "5+"), or they are common and
    /// varied (ticket codes). So do numbers before differing words ("1 year", "6 months").
    CellKind kind() const {
        const Tally& values = dates_.count > numbers_.count ? dates_ : numbers_;
        const Index words = words_.count, all = words + values.count;
        if (all == 0) return CellKind::unknown;
        const bool repeated = words >= 2 && 20 * words >= all && 2 * values.kinds() <= values.count;
        const bool classes = values.kinds() < Tally::many && (words > values.count || repeated);
        const bool codes = words_.kinds() >= Tally::many / 2 && 10 * words >= all;
        const bool phrases = units_.kinds() > 1 && 2 * units_.count > all &&
                             (units_.kinds() >= Tally::many / 2 || values.kinds() < Tally::many);
        if (classes || codes || phrases) return CellKind::label;
        return &values == &dates_ ? CellKind::date : CellKind::number;
    }

    /// The first unit, if most numbers have one. A lone "5 million" is not 5.
    std::string_view unit() const { return 2 * units_.count > numbers_.count ? unit_ : ""; }
    /// For the decimal point, then for the comma.
    const Votes& marks() const { return marks_; }
    /// For the day first, then for the month.
    const Votes& orders() const { return orders_; }

private:
    struct Tally {
        static constexpr Index many = 20;
        Index count = 0;
        TextNumbers distinct;

        Index kinds() const { return std::ssize(distinct); }
        void add(std::string_view cell) {
            ++count;
            if (kinds() < many) ++distinct[cell];
        }
    };

    Tally numbers_, dates_, words_, units_;
    std::string_view unit_;
    Votes marks_, orders_;
};

/// A column's own cells settle its decimal mark, or else the other columns' if they agree.
inline void settle_decimal(CellFormat& format, const Votes& own, const Votes& file, char delimiter,
                           const std::string& column, const CsvSource& source) {
    const Votes& votes = own.decided() ? own : file;
    // Whatever other columns do, 835 beside 3.449 and 1.624, with never a 3.45, suggests thousands.
    const bool like_thousands = delimiter != ',' && own.doubts >= 5 && own.unmarked > 0 &&
                                own.doubtful.find(file.first > 0 ? '.' : ',') != own.doubtful.npos;
    const bool decided =
        own.decided() || ((file.first > 0) != (file.second > 0) && !like_thousands);
    format.mark_open = false;
    format.grouping = true;
    if (source.options.decimal || decided) {
        format.decimal = source.options.decimal.value_or(votes.first > votes.second ? '.' : ',');
        return;
    }
    // With commas between cells, and a point elsewhere than with semicolons, custom decides.
    format.grouping = delimiter == ',' && file.second == 0;
    format.mark_open = delimiter == ';' || file.second > 0;
    const bool has_comma = own.doubtful.find(',') != std::string_view::npos;
    if (!own.doubtful.empty() && !format.grouping && (has_comma || format.mark_open)) {
        refuse_text(source, own.doubtful_line, column, own.doubtful,
                    "could have a decimal mark or a thousands mark: set the option decimal to '.' "
                    "or ','");
    }
}

inline void settle_date_order(CellFormat& format, const Votes& own, const std::string& column,
                              const CsvSource& source) {
    format.day_first = source.options.day_first.value_or(own.first > own.second);
    format.order_open = !source.options.day_first && !own.decided();
    if (format.order_open && !own.doubtful.empty()) {
        refuse_text(source, own.doubtful_line, column, own.doubtful,
                    "could have the day or the month first: set the option day_first to true or "
                    "false");
    }
}

}  // namespace ockham::detail
