#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/io/csv_plan.hpp>

namespace ockham::detail {

/// Collects records into a dataset, in little more memory than its matrix.
template <Real T>
class CsvTable {
public:
    CsvTable(CsvPlan<T> plan, const CsvSource& source) : plan_(std::move(plan)), source_(source) {}

    void add(const CsvRecord& record) {
        const auto first = std::ranges::find_if_not(record.cells, &std::string_view::empty);
        if (record.line < plan_.first_line || first == record.cells.end()) return;
        release_held_row();
        const bool word = !is_digit(first->front());
        if (word && is_total(trimmed(*first))) {
            // It is a sum of the others only if it turns out to be the last.
            held_cells_.assign(record.cells.begin(), record.cells.end());
            held_line_ = record.line;
        } else if (word && is_header(record)) {
            source_.note("Line " + std::to_string(record.line) +
                         " repeats the header, and is left out.");
        } else {
            append(record);
        }
    }

    Dataset<T> finish() && {
        if (has_totals_ || target_.empty()) release_held_row();
        if (!held_cells_.empty()) {
            source_.note("Line " + std::to_string(held_line_) + " holds totals, and is left out.");
        }
        List<Index> kept;
        List<Column> columns;
        List<List<T>> recodes;
        for (Index j = 0; j < plan_.features.size(); ++j) {
            if (!keeps(plan_.features[j])) continue;
            kept.push_back(j);
            columns.push_back(plan_.features[j].sorted_column(recodes.emplace_back()));
            if (source_.options.on_note) note_similar_labels(columns.back(), source_);
        }
        compact(kept, recodes);
        const Eigen::Map<const Eigen::VectorX<T>> target(target_.data(), target_.size());
        const Dataset<T> data(std::move(values_), target, std::move(columns));
        return plan_.target ? data.with_target(target, plan_.target->name()) : data;
    }

private:
    static bool is_total(std::string_view cell) {
        take_suffix(cell, {":"});
        return is_one_of_any_case(cell, {"total", "totals", "grand total", "sum"});
    }

    bool is_header(const CsvRecord& record) const {
        return plan_.header.size() > 1 && std::ranges::equal(record.cells, plan_.header);
    }

    void release_held_row() {
        if (held_cells_.empty()) return;
        append({{held_cells_.begin(), held_cells_.end()}, held_line_});
        held_cells_.clear();
        has_totals_ = true;
    }

    void append(const CsvRecord& record) {
        const List<std::string_view>& cells = record.cells;
        Index width = cells.size();
        while (width > plan_.widest && cell_at(record, width - 1).empty()) --width;
        if (width < plan_.narrowest || width > plan_.widest) {
            fail(source_.name, ", line ", record.line, " has ", width,
                 width == 1 ? " cell" : " cells", ", but the ",
                 plan_.header.empty() ? "first row" : "header", " has ",
                 width > plan_.widest ? plan_.widest : plan_.narrowest,
                 width > plan_.widest ? ": a cell that holds the delimiter needs quotes" : "");
        }
        const auto read = [&](ColumnReader<T>& column) {
            const Index j = column.position();
            return column.read(j < width ? cells[j] : std::string_view(), record.line);
        };
        // Eigen grows a row-major matrix by realloc, which remaps large blocks without a copy, and
        // the spare rows take no memory until they are written.
        const Index row = target_.size(), cols = plan_.features.size();
        if (row == values_.rows()) values_.conservativeResize(2 * row + 16, cols);
        T* out = values_.data() + row * cols;
        for (ColumnReader<T>& column : plan_.features) *out++ = read(column);
        target_.push_back(plan_.target ? read(*plan_.target) : std::numeric_limits<T>::quiet_NaN());
    }

    /// An empty column teaches nothing, but rows to predict may need it for a model's sake.
    bool keeps(const ColumnReader<T>& column) const {
        if (column.kind() == CellKind::date) {
            source_.note("The dates in " + shown(column.name()) + " are read as days since 1970.");
        }
        if (column.kind() != CellKind::unknown) return true;
        if (plan_.unnamed(column.position())) return false;
        if (plan_.target) source_.note(shown(column.name()) + " is empty, and is left out.");
        return !plan_.target;
    }

    /// Packs the kept columns in place, with the codes of their sorted labels.
    void compact(const List<Index>& kept, const List<List<T>>& recodes) {
        const Index rows = target_.size(), cols = plan_.features.size();
        T* out = values_.data();
        for (Index i = 0; i < rows; ++i) {
            for (Index k = 0; k < kept.size(); ++k) {
                const T value = values_.data()[i * cols + kept[k]];
                const bool plain = recodes[k].empty() || std::isnan(value);
                *out++ = plain ? value : recodes[k][static_cast<Index>(value)];
            }
        }
        // A resize to as many cells keeps them, so only the middle step reallocates.
        values_.resize(values_.size(), 1);
        values_.conservativeResize(rows * kept.size(), 1);
        values_.resize(rows, kept.size());
    }

    CsvPlan<T> plan_;
    const CsvSource& source_;
    RowMatrix<T> values_;
    List<T> target_;
    std::vector<std::string> held_cells_;
    Index held_line_ = 0;
    bool has_totals_ = false;  // "Total" is then an ordinary label
};

}  // namespace ockham::detail
