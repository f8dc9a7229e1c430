#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/io/csv/plan.hpp>
#include <ockham/io/csv/row_texts.hpp>

namespace ockham::detail {

/// Collects records into datasets, in little more memory than their matrices.
template <Real T>
class CsvTable {
public:
    CsvTable(CsvPlan<T> plan, const CsvSource& source) : plan_(std::move(plan)), source_(source) {}

    const CsvPlan<T>& plan() const { return plan_; }
    /// The rows since the last `take`.
    Index rows() const { return rows_; }

    void add(const CsvRecord& record) {
        const CsvLayout& layout = plan_.layout;
        if (record.line < layout.first_line) return;
        if (layout.comments.is_comment(record)) {
            if (comments_++ == 0) first_comment_line_ = record.line;
            return;
        }
        const bool keep_rows = source_.options.keep_rows;
        const auto first = std::ranges::find_if_not(record.cells, &std::string_view::empty);
        if (first == record.cells.end()) {
            // An empty line is a row only where a row has a single cell.
            if (keep_rows && (record.cells.size() > 1 || layout.widest == 1)) append(record);
            return;
        }
        if (is_footnote(record)) {
            if (footnote_line_ == 0) footnote_line_ = record.line;
            return;
        }
        release_held_row();
        const bool word = !is_digit(first->front()), total = word && is_total(*first);
        if (total && keep_rows) {
            append(record, first - record.cells.begin());
        } else if (total) {
            // It is a sum of the others only if it turns out to be the last.
            held_cells_.assign(record.cells.begin(), record.cells.end());
            held_line_ = record.line;
        } else if (word && is_header(record)) {
            source_.note("Line " + std::to_string(record.line) + " repeats the header, and " +
                         (keep_rows ? "has no values." : "is left out."));
            if (keep_rows) append(record, every_cell);
        } else {
            append(record);
        }
    }

    /// Makes room for `count` rows that are read already, and returns the position of the first.
    Index claim(Index count) {
        release_held_row();
        return extend(count);
    }

    /// Fills claimed rows from features that are each followed by their target.
    void fill(Index first, Index count, const T* from) {
        const Index cols = values_.cols();
        for (Index i = first; i < first + count; ++i, from += cols + 1) {
            std::copy_n(from, cols, values_.data() + i * cols);
            target_[i] = from[cols];
        }
    }

    /// Says that there are no more records.
    void finish() {
        if (const Index line = std::exchange(footnote_line_, 0); line > 0)
            source_.note("The text below the table, from line " + std::to_string(line) +
                         " on, is left out.");
        if (has_totals_ || taken_ + rows_ == 0) release_held_row();
        if (!held_cells_.empty()) {
            source_.note("Line " + std::to_string(held_line_) + " holds totals, and is left out.");
        }
        require(taken_ + rows_ > 0, source_.name, " has a header, but no rows");
        if (comments_ > 0) {
            source_.note("Lines that start with # are comments, and are left out: " +
                         std::to_string(comments_) + " from line " +
                         std::to_string(first_comment_line_) + " on.");
        }
        // Rows to predict may well have no missing cell.
        if (!source_.options.columns) plan_.missing->note_unmet(source_);
    }

    /// Hands over the rows. The first call chooses the columns; `whole` says that it is the only.
    Dataset<T> take(bool whole) {
        if (taken_ == 0) choose_columns(whole);
        List<Column> columns;
        List<List<T>> recodes;
        for (Index j = 0; j < plan_.features.size(); ++j) {
            ColumnReader<T>& column = plan_.features[j];
            if (!std::ranges::binary_search(kept_, j)) {
                require(column.kind() == CellKind::unknown, source_.name, ": column ",
                        column.position() + 1, " has no name and starts empty, but has values ",
                        "later: give it a name, or list ", shown(column.name()),
                        " in the option drop");
                continue;
            }
            columns.push_back({column.name(), column.labels().sorted(recodes.emplace_back())});
            if (taken_ == 0 && source_.options.on_note)
                note_similar_labels(columns.back(), source_);
            // An identifier's labels would otherwise fill the memory.
            if (column.labels().size() > remembered_labels) column.forget_labels();
        }
        compact(recodes);
        target_.conservativeResize(rows_);
        taken_ += rows_;
        last_rows_ = std::exchange(rows_, 0);
        return {std::exchange(values_, {}), std::exchange(target_, {}), std::move(columns),
                plan_.target ? plan_.target->name() : "y"};
    }

    /// With `keep_text`, those of the rows since they were last taken.
    RowTexts& texts() { return texts_; }

private:
    static constexpr Index remembered_labels = 4096;
    static constexpr Index no_cell = -1, every_cell = -2;

    bool is_header(const CsvRecord& record) const {
        const std::vector<std::string>& header = plan_.layout.header;
        return header.size() > 1 && std::ranges::equal(record.cells, header);
    }

    bool is_unnamed(Index j) const {
        const std::vector<std::string>& header = plan_.layout.header;
        return source_.options.names.empty() &&
               (header.empty() || header[static_cast<std::size_t>(j)].empty());
    }

    /// Whether a line is prose that is too short for a row, as agencies put below their tables.
    bool is_footnote(const CsvRecord& record) const {
        if (record.cells.size() >= plan_.layout.narrowest || taken_ + rows_ == 0) return false;
        return record.cells[0].find(' ') != std::string_view::npos &&
               std::ranges::none_of(record.cells, is_value);
    }

    /// More rows follow, so what looked like the end of the table was not.
    void release_held_row() {
        require(footnote_line_ == 0, source_.name, ", line ", footnote_line_,
                " has too few cells, and rows follow it: correct the line, or put # before it");
        if (held_cells_.empty()) return;
        append({{held_cells_.begin(), held_cells_.end()}, held_line_});
        held_cells_.clear();
        has_totals_ = true;
    }

    /// Eigen grows a row-major matrix by realloc, which remaps large blocks without a copy, and the
    /// spare rows take no memory until they are written.
    Index extend(Index count) {
        if (rows_ + count > target_.size()) {
            const Index room =
                std::max(rows_ + rows_ / 4 + count, last_rows_ + last_rows_ / 64) + 4;
            values_.conservativeResize(room, plan_.features.size());
            target_.conservativeResize(room);
        }
        return std::exchange(rows_, rows_ + count);
    }

    void require_width(const CsvRecord& record) const {
        const CsvLayout& layout = plan_.layout;
        const bool wide = filled_width(record) > layout.widest;
        if (!wide && (record.cells.size() >= layout.narrowest || filled_cells(record) == 0)) return;
        const Index width = wide ? filled_width(record) : record.cells.size();
        fail(source_.name, ", line ", record.line, " has ", width, width == 1 ? " cell" : " cells",
             ", but the ", layout.header.empty() ? "first row" : "header", " has ",
             wide ? layout.widest : layout.narrowest,
             wide ? ": a cell that holds the delimiter needs quotes" : ": correct the line",
             "; if the header is at fault, use the option names or skip");
    }

    /// The cell at `caption`, if any, is a word such as "Total", and no fault among numbers.
    void append(const CsvRecord& record, Index caption = no_cell) {
        require_width(record);
        const auto read = [&](ColumnReader<T>& column) {
            const Index j = column.position();
            const bool absent = j >= record.cells.size() || caption == every_cell ||
                                (j == caption && column.kind() != CellKind::label);
            return column.read(absent ? std::string_view() : record.cells[j], record.line);
        };
        const Index row = extend(1);
        T* out = values_.data() + row * values_.cols();
        for (ColumnReader<T>& column : plan_.features) *out++ = read(column);
        target_[row] = plan_.target ? read(*plan_.target) : std::numeric_limits<T>::quiet_NaN();
        if (source_.options.keep_text) texts_.add(record, plan_.layout.widest);
    }

    /// An empty column teaches nothing, but a model may expect it, and a later chunk may fill it.
    void choose_columns(bool whole) {
        const bool expected = source_.options.columns.has_value();
        for (Index j = 0; j < plan_.features.size(); ++j) {
            const ColumnReader<T>& column = plan_.features[j];
            if (column.kind() == CellKind::date) {
                source_.note("The dates in " + shown(column.name()) +
                             " are read as days since 1970.");
                if (source_.options.on_dates) source_.options.on_dates(column.name());
            }
            if (column.kind() == CellKind::time_of_day)
                source_.note("The times in " + shown(column.name()) +
                             " are read as days since midnight.");
            if (column.kind() == CellKind::unknown && !expected &&
                !plan_.columns.kept[column.position()]) {
                if (is_unnamed(column.position())) continue;
                if (whole && plan_.target) {
                    source_.note(left_out_note(column.name(), "is empty"));
                    continue;
                }
            }
            kept_.push_back(j);
        }
    }

    /// Packs the kept columns in place, with the codes of their sorted labels.
    void compact(const List<List<T>>& recodes) {
        const Index cols = values_.cols(), width = kept_.size();
        T* const cells = values_.data();
        for (Index i = 0; i < rows_ && width < cols; ++i) {
            for (Index k = 0; k < width; ++k) cells[i * width + k] = cells[i * cols + kept_[k]];
        }
        List<Index> unsorted;
        for (Index k = 0; k < width; ++k) {
            if (!std::ranges::is_sorted(recodes[k])) unsorted.push_back(k);
        }
        parallel_chunks(unsorted.empty() ? 0 : rows_, 8192, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                for (const Index k : unsorted) {
                    T& code = cells[i * width + k];
                    if (!std::isnan(code)) code = recodes[k][static_cast<Index>(code)];
                }
            }
        });
        // A resize to as many cells keeps them, so only the middle step reallocates.
        values_.resize(values_.size(), 1);
        values_.conservativeResize(rows_ * width, 1);
        values_.resize(rows_, width);
    }

    CsvPlan<T> plan_;
    const CsvSource& source_;
    List<Index> kept_;
    RowMatrix<T> values_;
    Eigen::VectorX<T> target_;
    RowTexts texts_;
    Index rows_ = 0;
    Index last_rows_ = 0;
    Index taken_ = 0;
    std::vector<std::string> held_cells_;
    Index held_line_ = 0;
    Index footnote_line_ = 0;
    Index comments_ = 0;
    Index first_comment_line_ = 0;
    bool has_totals_ = false;  // "Total" is then an ordinary label
};

}  // namespace ockham::detail
