#pragma once

#include <ockham/io/csv/plan.hpp>
#include <ockham/io/csv/row_store.hpp>
#include <ockham/io/csv/row_texts.hpp>

namespace ockham::detail {

/// Decides which records are rows, and puts their values into a store.
class CsvTable {
public:
    CsvTable(List<CsvRecord> sample, char delimiter, const CsvSource& source, RowStore& store)
        : plan_(std::move(sample), delimiter, source), source_(source), store_(store) {}

    const CsvPlan& plan() const { return plan_; }
    /// The rows since the last `take`.
    Index rows() const { return rows_; }
    Index rows_so_far() const { return taken_ + rows_; }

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

    /// The code of a label in a row that was read already.
    double read_label(Index feature, std::string_view cell, Index line) {
        return plan_.features[feature].read_label(cell, line);
    }

    /// Says that there are no more records.
    void finish() {
        if (const Index line = std::exchange(footnote_line_, 0); line > 0)
            source_.note("The text below the table, from line " + std::to_string(line) +
                         " on, is left out.");
        if (has_totals_ || rows_so_far() == 0) release_held_row();
        if (!held_cells_.empty()) {
            source_.note("Line " + std::to_string(held_line_) + " holds totals, and is left out.");
        }
        require(rows_so_far() > 0, source_.name, " has a header, but no rows");
        if (comments_ > 0) {
            source_.note("Lines that start with # are comments, and are left out: " +
                         std::to_string(comments_) + " from line " +
                         std::to_string(first_comment_line_) + " on.");
        }
        // Rows to predict may well have no missing cell.
        if (!source_.options.columns) plan_.missing->note_unmet(source_);
    }

    /// Describes the rows in the store, which must then be taken. The first call chooses the
    /// columns; `whole` says that it is the only.
    StoredRows take(bool whole) {
        if (taken_ == 0) choose_columns(whole);
        StoredRows taken{rows_, kept_, plan_.target ? plan_.target->name() : "y"};
        for (Index j = 0; j < plan_.features.size(); ++j) {
            ColumnReader& column = plan_.features[j];
            if (!std::ranges::binary_search(kept_, j)) {
                require(column.kind() == CellKind::unknown, source_.name, ": column ",
                        column.position() + 1, " has no name and starts empty, but has values ",
                        "later: give it a name, or list ", shown(column.name()),
                        " in the option drop");
                continue;
            }
            taken.columns.push_back(
                {column.name(), column.labels().sorted(taken.recodes.emplace_back())});
            if (taken_ == 0 && source_.options.on_note)
                note_similar_labels(taken.columns.back(), source_);
            // An identifier's labels would otherwise fill the memory.
            if (column.labels().size() > remembered_labels) column.forget_labels();
        }
        taken_ += std::exchange(rows_, 0);
        return taken;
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
        if (record.cells.size() >= plan_.layout.narrowest || rows_so_far() == 0) return false;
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

    Index extend(Index count) {
        store_.make_room(rows_ + count, plan_.features.size());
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
        const auto read = [&](ColumnReader& column) {
            const Index j = column.position();
            const bool absent = j >= record.cells.size() || caption == every_cell ||
                                (j == caption && column.kind() != CellKind::label);
            return column.read(absent ? std::string_view() : record.cells[j], record.line);
        };
        row_.clear();
        for (ColumnReader& column : plan_.features) row_.push_back(read(column));
        row_.push_back(plan_.target ? read(*plan_.target) : not_a_number);
        store_.fill(extend(1), 1, row_.data());
        if (source_.options.keep_text) texts_.add(record, plan_.layout.widest);
    }

    /// An empty column teaches nothing, but a model may expect it, and a later chunk may fill it.
    void choose_columns(bool whole) {
        const bool expected = source_.options.columns.has_value();
        for (Index j = 0; j < plan_.features.size(); ++j) {
            const ColumnReader& column = plan_.features[j];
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

    CsvPlan plan_;
    const CsvSource& source_;
    RowStore& store_;
    List<Index> kept_;
    List<double> row_;
    RowTexts texts_;
    Index rows_ = 0;
    Index taken_ = 0;
    std::vector<std::string> held_cells_;
    Index held_line_ = 0;
    Index footnote_line_ = 0;
    Index comments_ = 0;
    Index first_comment_line_ = 0;
    bool has_totals_ = false;  // "Total" is then an ordinary label
};

}  // namespace ockham::detail
