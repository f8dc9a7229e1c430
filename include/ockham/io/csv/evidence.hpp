#pragma once

// What a sample of a column's cells shows of how it is written.

#include <ockham/io/csv/time.hpp>
#include <ockham/io/csv_format.hpp>

namespace ockham::detail {

/// The evidence for each of two readings, such as a decimal point and a decimal comma.
struct Votes {
    Index first = 0;
    Index second = 0;
    /// The first cell that both readings fit, with different results, and how many do.
    std::string_view doubtful = {};
    Index doubtful_line = 0;
    Index doubts = 0;

    /// Counts one cell.
    void add(bool first_fits, bool second_fits, bool differ, std::string_view cell, Index line) {
        if (first_fits != second_fits) ++(first_fits ? first : second);
        if (first_fits && second_fits && differ && ++doubts == 1) {
            doubtful = cell;
            doubtful_line = line;
        }
    }
    /// Counts the cells that decide another column.
    void add(const Votes& other) {
        first += other.first;
        second += other.second;
    }
    bool decided() const { return first != second; }
    bool unanimous() const { return (first > 0) != (second > 0); }
};

/// Counts cells, and their kinds up to `many`.
struct CellCount {
    static constexpr Index many = 20;
    Index count = 0;
    TextNumbers distinct = {};

    Index kinds() const { return std::ssize(distinct); }
    void add(std::string_view cell) {
        ++count;
        if (kinds() < many) ++distinct[cell];
    }
};

/// The signs of Excel's accounting formats, which write 0 as a dash. They pad a number with one
/// space, and the dash with as many as keep it left of the decimals.
struct AccountingSigns {
    bool currency_dash = false;
    /// The most spaces after a bare dash.
    Index dash_padding = 0;
    bool currency = false;
    bool padded_numbers = true;
    bool grouped = false;
    bool bracketed = false;
    bool two_decimals = true;
    bool written_zero = false;

    void add(const WrittenNumber& number, Index padding) {
        const std::string_view digits = number.digits;
        currency_dash = currency_dash || digits.empty();
        if (digits.empty()) return;
        padded_numbers = padded_numbers && (padding == 1 || number.bracketed);
        currency = currency || is_currency(number.unit);
        grouped = grouped || number.grouped();
        bracketed = bracketed || number.bracketed;
        two_decimals = two_decimals && digits.size() > 3 && !is_digit(digits[digits.size() - 3]);
        written_zero = written_zero ||
                       std::ranges::none_of(digits, [](char c) { return c >= '1' && c <= '9'; });
    }

    /// Whether the dashes themselves are written as in accounts.
    bool certain() const { return currency_dash || (dash_padding > 1 && padded_numbers); }
    /// Whether the numbers are, so that a bare dash among them would be 0.
    bool likely() const {
        return !written_zero && (bracketed || currency || (grouped && two_decimals) ||
                                 (padded_numbers && (grouped || dash_padding > 0)));
    }
};

/// What a sample of one column holds.
class ColumnEvidence {
public:
    /// `padding` counts the spaces that followed the cell.
    void add(std::string_view cell, Index line, Index padding = 0) {
        if (words_.count > 0 && words_.distinct.contains(cell)) return words_.add(cell);
        const std::optional<WrittenNumber> number = recognize_number(cell);
        if (number && number->unit.empty()) return add_number(*number, cell, line, padding);
        if (is_dash(cell)) accounting_.dash_padding = std::max(accounting_.dash_padding, padding);
        if (is_missing_number(cell)) return;
        // Times come before units, for "3 PM".
        if (parse_time_of_day(cell)) return times_.add(cell);
        const auto by_day = parse_date(cell, true), by_month = parse_date(cell, false);
        if (by_day || by_month) {
            orders_.add(by_day.has_value(), by_month.has_value(), by_day != by_month, cell, line);
            date_cells_.push_back(cell);
            return dates_.add(cell);
        }
        number ? add_number(*number, cell, line, padding) : words_.add(cell);
    }

    /// A few words among numbers are mistakes, to be reported. They make the column one of labels
    /// only if they are common and the numbers are few ("3", "4", "5+"), or they are common and
    /// varied (ticket codes). So do numbers before differing words ("1 year", "6 months").
    CellKind kind() const {
        const CellCount* values = &numbers_;
        for (const CellCount* other : {&dates_, &times_}) {
            if (other->count > values->count) values = other;
        }
        const Index words = words_.count, all = words + values->count, kinds = values->kinds();
        if (all == 0) return CellKind::unknown;
        const bool repeated = words >= 2 && 20 * words >= all && 2 * kinds <= values->count;
        const bool classes = kinds < CellCount::many && (words > values->count || repeated);
        const bool codes = words_.kinds() >= CellCount::many / 2 && 10 * words >= all;
        const bool phrases = units_.kinds() > 1 && 2 * units_.count > all &&
                             (units_.kinds() >= CellCount::many / 2 || kinds < CellCount::many);
        if (classes || codes || phrases) return CellKind::label;
        if (values == &numbers_) return CellKind::number;
        return values == &dates_ ? CellKind::date : CellKind::time_of_day;
    }

    /// Why its integers are codes and not amounts, or nothing if they are amounts.
    std::string_view sign_of_codes() const {
        if (integers_.size() < numbers_.count) return "";
        if (std::ranges::any_of(integers_, is_beyond_double)) return "are too long for a double";
        const auto has_leading_zero = [](std::string_view digits) {
            return digits.size() > 1 && digits.front() == '0';
        };
        if (signed_ || std::ranges::none_of(integers_, has_leading_zero)) return "";
        TextNumbers distinct;
        for (const std::string_view digits : integers_) ++distinct[digits];
        const Index kinds = std::ssize(distinct), count = integers_.size();
        const bool repeat = 2 * kinds <= count || (kinds < count && kinds <= CellCount::many / 2);
        return repeat ? "repeat and have leading zeros" : "";
    }

    /// The first unit, if most numbers have one. A lone "5 million" is not 5.
    std::string_view unit() const { return 2 * units_.count > numbers_.count ? unit_ : ""; }
    /// For the decimal point, then for the comma.
    const Votes& marks() const { return marks_; }
    /// For the day first, then for the month.
    const Votes& orders() const { return orders_; }
    const AccountingSigns& accounting() const { return accounting_; }

    /// Whether it has 835 beside 3.449 and 1.624, and never a 3.45, which suggests thousands.
    bool looks_grouped() const {
        return marks_.doubts >= 5 &&
               std::ranges::any_of(integers_, [](std::string_view n) { return n.size() > 1; });
    }

    /// The first date, if they are all like 24-03-31 and may have the year first: each would be a
    /// date so, and it is the last field that changes as a day does.
    std::optional<std::string_view> date_with_year_first() const {
        Index first_changes = 0, last_changes = 0;
        std::string_view previous;
        TextNumbers firsts, lasts;
        for (const std::string_view cell : date_cells_) {
            const std::string_view date = cell.substr(0, cell.find_first_of(" T"));
            if (date.size() != 8 || !parse_date(std::string("20").append(date), true))
                return std::nullopt;
            first_changes += previous.starts_with(date.substr(0, 2)) ? 0 : 1;
            last_changes += previous.ends_with(date.substr(6)) ? 0 : 1;
            ++firsts[date.substr(0, 2)];
            ++lasts[date.substr(6)];
            previous = date;
        }
        if (last_changes < first_changes + 4 || lasts.size() <= firsts.size()) return std::nullopt;
        return date_cells_.front();
    }

private:
    /// Whether an integer's significant digits pass 2^53, so that its neighbours share its value.
    static bool is_beyond_double(std::string_view digits) {
        constexpr std::string_view largest = "9007199254740992";
        if (digits.size() < largest.size()) return false;
        while (take_prefix(digits, {"0"}) || take_suffix(digits, {"0"})) continue;
        return std::pair(digits.size(), digits) > std::pair(largest.size(), largest);
    }

    void add_number(const WrittenNumber& number, std::string_view cell, Index line, Index padding) {
        numbers_.add(cell);
        marks_.add(number.fits('.'), number.fits(','), number.has_mark(), cell, line);
        accounting_.add(number, padding);
        if (number.is_integer()) integers_.push_back(number.digits);
        signed_ = signed_ || number.negative;
        if (number.unit.empty()) return;
        if (units_.count == 0) unit_ = number.unit;
        units_.add(number.unit);
    }

    CellCount numbers_, dates_, times_, words_, units_;
    List<std::string_view> integers_, date_cells_;
    bool signed_ = false;
    std::string_view unit_;
    Votes marks_, orders_;
    AccountingSigns accounting_;
};

}  // namespace ockham::detail
