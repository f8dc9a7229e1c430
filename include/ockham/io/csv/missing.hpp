#pragma once

// The cells that the user says mean "no value".

#include <ockham/io/csv/names.hpp>
#include <ockham/io/csv/number.hpp>

namespace ockham::detail {

inline bool needs_decimal_comma(std::string_view cell) {
    const std::optional<WrittenNumber> number = recognize_number(trimmed(cell));
    return number && !number->fits('.') && number->comma.has_fraction;
}

/// Matches the listed cells by their text, and listed numbers by their value too.
class MissingCells {
public:
    /// `sample` shows whether the "-999,0" of a list is one number or two.
    MissingCells(const List<CsvRecord>& sample, const CsvSource& source) {
        const CsvOptions& options = source.options;
        for (const std::string& cell : options.missing) add(source.canonical(cell));
        for (const std::string& list : options.missing_lists) {
            const auto holds_it = [&](const CsvRecord& record) {
                return std::ranges::count(record.cells, list) > 0;
            };
            const List<std::string> items =
                std::ranges::any_of(sample, holds_it) ? std::vector{list} : split_list(list);
            const bool commas = items.size() > 1 && has_decimal_commas(sample, options);
            for (Index k = 0; k < items.size(); ++k) {
                const std::string pair = k + 1 < items.size() ? items[k] + ',' + items[k + 1] : "";
                const std::optional<WrittenNumber> number = recognize_number(pair);
                const bool joined = commas && number && number->fits(',');
                add(source.canonical(joined ? pair : items[k]));
                if (joined) ++k;
            }
        }
        for (const std::string& cell : options.trained_on.missing) add(source.canonical(cell));
    }

    bool empty() const { return entries_.empty(); }

    /// Which entry a cell matches. Without a decimal mark, either may apply.
    std::optional<Index> find(std::string_view cell, std::optional<char> decimal) const {
        if (entries_.empty()) return std::nullopt;
        const std::optional<WrittenNumber> number = recognize_number(cell);
        const auto value = [&](char mark) {
            const bool fits = number && decimal.value_or(mark) == mark && number->fits(mark);
            return fits ? number->value(mark).value_or(not_a_number) : not_a_number;
        };
        const double by_point = value('.'), by_comma = value(',');
        for (Index k = 0; k < entries_.size(); ++k) {
            const Entry& entry = entries_[k];
            if (cell == entry.text || by_point == entry.by_point || by_comma == entry.by_comma)
                return k;
        }
        return std::nullopt;
    }

    /// The values of the listed numbers where a point is the decimal mark.
    List<double> values() const {
        List<double> all;
        for (const Entry& entry : entries_) all.push_back(entry.by_point);
        return all;
    }

    std::vector<std::string> texts() const {
        std::vector<std::string> all;
        for (const Entry& entry : entries_) all.push_back(entry.text);
        return all;
    }

    bool was_met(Index entry) const { return entries_[entry].met; }
    void meet(Index entry) { entries_[entry].met = true; }

    /// An entry that no cell matched is probably mistyped.
    void note_unmet(const CsvSource& source) const {
        for (const Entry& entry : entries_) {
            const auto is_twin = [&](const Entry& other) {
                return other.met && (other.text == entry.text || other.by_point == entry.by_point);
            };
            if (entry.text.empty() || std::ranges::any_of(entries_, is_twin)) continue;
            source.note("No cell is " + shown(entry.text) + ", which the option missing lists.");
        }
    }

private:
    struct Entry {
        std::string text;
        /// Its value in a column of either decimal mark; NaN if it is no number.
        double by_point = not_a_number;
        double by_comma = not_a_number;
        bool met = false;
    };

    static bool has_decimal_commas(const List<CsvRecord>& sample, const CsvOptions& options) {
        if (options.decimal) return options.decimal == ',';
        if (std::ranges::count(options.trained_on.columns, ',', &ColumnFormat::decimal) > 0)
            return true;
        return std::ranges::any_of(sample, [](const CsvRecord& record) {
            return std::ranges::any_of(record.cells, needs_decimal_comma);
        });
    }

    void add(std::string text) {
        Entry& entry = entries_.emplace_back(Entry{std::move(text)});
        const std::optional<WrittenNumber> number = recognize_number(entry.text);
        if (!number) return;
        entry.by_point = number->value(number->fits('.') ? '.' : ',').value_or(not_a_number);
        entry.by_comma = number->value(number->fits(',') ? ',' : '.').value_or(not_a_number);
    }

    List<Entry> entries_;
};

}  // namespace ockham::detail
