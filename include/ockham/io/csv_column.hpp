#pragma once

#include <ockham/core/column.hpp>
#include <ockham/io/csv_format.hpp>
#include <ockham/io/csv_number.hpp>

#include <deque>

namespace ockham::detail {

/// Turns the cells of one column into numbers or level codes.
template <Real T>
class ColumnReader {
public:
    ColumnReader(std::string name, Index position, CellFormat format, const CsvSource& source)
        : name_(std::move(name)),
          position_(position),
          format_(std::move(format)),
          source_(&source) {}
    ColumnReader(ColumnReader&&) noexcept = default;  // a copy's codes would point into this one

    const std::string& name() const { return name_; }
    /// Its place in a record.
    Index position() const { return position_; }
    CellKind kind() const { return format_.kind; }
    Index label_count() const { return std::ssize(labels_); }

    /// The decimal mark, if whatever `scan_number` makes of a cell is its value.
    std::optional<char> plain_mark() const {
        const bool plain = format_.kind == CellKind::number && !format_.mark_open &&
                           source_->options.missing.empty();
        return plain ? std::optional(format_.decimal) : std::nullopt;
    }

    /// The value of a cell, unless it is faulty or teaches something new of the column. Threads may
    /// call this together.
    std::optional<T> read_known(std::string_view cell) const {
        if (cell.empty()) return gap;
        if (const auto known = codes_.find(cell); known != codes_.end())
            return static_cast<T>(known->second);
        cell = trimmed(cell);
        if (is_listed(source_->options.missing, cell)) return gap;
        if (!cell.empty() && !is_digit(cell.back()) && is_missing_label(cell)) return gap;
        if (format_.kind == CellKind::label)
            return cell.empty() ? std::optional(gap) : std::nullopt;
        if (format_.kind == CellKind::number) {
            if (const std::optional<T> value = number(cell)) return value;
        } else if (format_.kind == CellKind::date) {
            const std::optional<double> day = parse_date(cell, format_.day_first);
            if (day && (!format_.order_open || starts_with_year(cell) ||
                        day == parse_date(cell, !format_.day_first))) {
                return static_cast<T>(*day);
            }
        }
        return is_missing_number(cell) ? std::optional(gap) : std::nullopt;
    }

    T read(std::string_view cell, Index line) {
        if (const std::optional<T> value = read_known(cell)) return *value;
        cell = trimmed(cell);
        if (format_.kind != CellKind::label) settle_late(cell, line);
        if (format_.kind == CellKind::label) return code(cell, line);
        if (const std::optional<T> value = read_known(cell)) return *value;
        refuse(line, cell, fault_of(cell));
    }

    /// The column with its labels sorted. `recode` receives the new code for each that was read.
    Column sorted_column(List<T>& recode) const {
        const List<std::string_view> labels(labels_.begin(), labels_.end());
        List<Index> order = first_indices(labels.size());
        std::sort(order.begin(), order.end(),
                  [&](Index a, Index b) { return labels[a] < labels[b]; });
        Column column{name_};
        column.levels.reserve(labels_.size());
        recode.resize(order.size());
        for (const Index read : order) {
            recode[read] = static_cast<T>(column.level_count());
            column.levels.emplace_back(labels[read]);
        }
        return column;
    }

    /// Numbers the labels afresh from here on.
    void forget_labels() {
        codes_.clear();
        labels_.clear();
        first_word_line_ = 0;
    }

private:
    static constexpr T gap = std::numeric_limits<T>::quiet_NaN();

    std::optional<T> number(std::string_view cell) const {
        if (format_.mark_open && cell.find_first_of(".,") != cell.npos) return std::nullopt;
        const char *const first = cell.data(), *const last = first + cell.size();
        T value = 0;
        if (!cell.empty() && scan_number(first, last, format_.decimal, value) == last) return value;
        const std::optional<WrittenNumber> written = parse_written(cell, format_.decimal);
        if (!written || is_doubtful(*written, cell) || has_other_unit(*written))
            return std::nullopt;
        return written->value<T>();
    }

    bool is_doubtful(const WrittenNumber& written, std::string_view cell) const {
        return written.grouped && !format_.grouping && cell.find(',') != cell.npos;
    }
    bool has_other_unit(const WrittenNumber& written) const {
        return !written.unit.empty() && written.unit != format_.unit;
    }

    /// What the sample left open is settled by the first cell that bears on it, or refused.
    void settle_late(std::string_view cell, Index line) {
        ColumnEvidence evidence;
        evidence.add(cell, line);
        if (format_.kind == CellKind::unknown) {
            const bool word = evidence.kind() == CellKind::label;
            format_.kind = word && format_.never_labels ? CellKind::number : evidence.kind();
            format_.unit = evidence.unit();
            if (word) first_word_line_ = line;
        }
        if (format_.kind == CellKind::date && format_.order_open) {
            settle_date_order(format_, evidence.orders(), name_, *source_);
        } else if (format_.kind == CellKind::number && format_.mark_open) {
            settle_decimal(format_, evidence.marks(), {}, ';', name_, *source_);
        }
    }

    std::string fault_of(std::string_view cell) const {
        if (format_.kind == CellKind::date) return "is not a date, as the others are";
        const std::optional<WrittenNumber> written = parse_written(cell, format_.decimal);
        if (written ? is_doubtful(*written, cell)
                    : parse_written(cell, format_.decimal == '.' ? ',' : '.').has_value()) {
            return "does not have the decimal mark of the others (the option decimal)";
        }
        if (!written) return "is not a finite number";
        if (has_other_unit(*written)) return "is not in the unit of the other cells";
        return sizeof(T) == 4 ? "is too large for a float" : "is too large";
    }

    T code(std::string_view label, Index line) {
        if (const auto known = codes_.find(label); known != codes_.end())
            return static_cast<T>(known->second);
        if (label.find("\u00a0") != label.npos) {  // no one can see that it differs from a space
            std::string spaced;
            for (std::string_view rest = label; !rest.empty();) {
                if (take_prefix(rest, {"\u00a0"})) {
                    spaced += ' ';
                } else {
                    spaced += rest.front();
                    rest.remove_prefix(1);
                }
            }
            return code(spaced, line);
        }
        require_utf8(label, line, *source_);
        if (label_count() == CsvOptions::max_levels) {
            refuse_text(*source_, line, name_, label,
                        "is one more than the " + std::to_string(CsvOptions::max_levels) +
                            " labels that a column may have: name the column in the option drop");
        }
        // One word made this a column of labels. Among many numbers, it was a mistake.
        if (first_word_line_ > 0 && label_count() < 30 && looks_numeric(label) &&
            ++numeric_labels_ == 20) {
            refuse(first_word_line_, labels_.front(), "is not a finite number");
        }
        const Index next = label_count();
        codes_[labels_.emplace_back(label)] = next;
        return static_cast<T>(next);
    }

    [[noreturn]] void refuse(Index line, std::string_view cell, const std::string& problem) const {
        require_utf8(cell, line, *source_);
        std::string remedy =
            ": correct it, list it in the option missing, or name the column in "
            "the option categorical or drop";
        if (format_.never_labels) {
            remedy = name_ == source_->options.target ? ": the target" : ": the column";
            remedy += " must be numeric; correct the cell, or list it in the option missing";
        }
        refuse_text(*source_, line, name_, cell, problem + remedy);
    }

    std::string name_;
    Index position_;
    CellFormat format_;
    const CsvSource* source_;
    Index first_word_line_ = 0;  // where a word ended a run of gaps longer than the sample
    Index numeric_labels_ = 0;
    std::deque<std::string> labels_;  // never moves them, so the keys below stay valid
    TextNumbers codes_;
};

}  // namespace ockham::detail
