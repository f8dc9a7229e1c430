#pragma once

#include <ockham/core/column.hpp>
#include <ockham/io/csv_format.hpp>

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
          source_(&source) {
        update_plain();
    }
    ColumnReader(ColumnReader&&) noexcept = default;  // a copy's codes would point into this one

    const std::string& name() const { return name_; }
    /// Its place in a record.
    Index position() const { return position_; }
    CellKind kind() const { return format_.kind; }

    T read(std::string_view cell, Index line) {
        T value = 0;
        if (plain_ && parse_plain(cell, value)) return value;
        if (const auto known = codes_.find(cell); known != codes_.end()) return known->second;
        return read_carefully(trimmed(cell), line);
    }

    /// The column with its labels sorted. `recode` receives the new code for each that was read.
    Column sorted_column(List<T>& recode) const {
        Column column{name_, {labels_.begin(), labels_.end()}};
        std::sort(column.levels.begin(), column.levels.end());
        recode.resize(column.level_count());
        for (Index code = 0; const std::string& label : column.levels) {
            recode[static_cast<Index>(codes_.at(label))] = static_cast<T>(code++);
        }
        return column;
    }

private:
    static constexpr T gap = std::numeric_limits<T>::quiet_NaN();

    void update_plain() {
        plain_ = format_.kind == CellKind::number && format_.decimal == '.' &&
                 source_->options.missing.empty();
    }

    T read_carefully(std::string_view cell, Index line) {
        if (is_listed(source_->options.missing, cell)) return gap;
        if (format_.kind == CellKind::label) return is_missing_label(cell) ? gap : code(cell, line);
        if (is_missing_number(cell)) return gap;
        if (format_.kind == CellKind::number) return number(cell, line);
        if (format_.kind == CellKind::date) {
            const std::optional<double> day = parse_date(cell, format_.day_first);
            if (!day) refuse(line, cell, "is not a date, as the others are");
            return static_cast<T>(*day);
        }
        // The sample had no value in this column, so the first one decides.
        ColumnEvidence evidence;
        evidence.add(cell, line);
        format_.kind = evidence.kind();
        format_.unit = evidence.unit();
        settle_date_order(format_, evidence.orders(), name_, *source_);
        update_plain();
        return read_carefully(cell, line);
    }

    T number(std::string_view cell, Index line) {
        const std::optional<WrittenNumber> written = parse_written(cell, format_.decimal);
        if (!written || (written->grouped && !format_.grouping && cell.find(',') != cell.npos)) {
            const bool other_mark =
                written || parse_written(cell, format_.decimal == '.' ? ',' : '.');
            refuse(line, cell,
                   other_mark ? "does not have the decimal mark of the others (the option decimal)"
                              : "is not a finite number");
        }
        if (!written->unit.empty() && written->unit != format_.unit) {
            refuse(line, cell, "is not in the unit of the other cells");
        }
        const std::optional<T> value = written->value<T>();
        if (!value)
            refuse(line, cell, sizeof(T) == 4 ? "is too large for a float" : "is too large");
        return *value;
    }

    T code(std::string_view label, Index line) {
        if (const auto known = codes_.find(label); known != codes_.end()) return known->second;
        const auto next = static_cast<T>(labels_.size());
        if (next >= 2 / std::numeric_limits<T>::epsilon())
            refuse(line, label, "is one label more than a float can number");
        return codes_[labels_.emplace_back(label)] = next;
    }

    [[noreturn]] void refuse(Index line, std::string_view cell, const std::string& problem) const {
        refuse_text(*source_, line, name_, cell,
                    problem + (name_ == source_->options.target
                                   ? ": the target must be numeric; correct the cell, or list it "
                                     "in the option missing"
                                   : ": correct it, list it in the option missing, or name the "
                                     "column in the option categorical or drop"));
    }

    std::string name_;
    Index position_;
    CellFormat format_;
    const CsvSource* source_;
    bool plain_ = false;
    std::deque<std::string> labels_;  // never moves them, so the keys below stay valid
    std::unordered_map<std::string_view, T> codes_;
};

}  // namespace ockham::detail
