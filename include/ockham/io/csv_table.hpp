#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/io/csv_plan.hpp>

namespace ockham::detail {

/// The cells of some rows as text, all of one width.
struct RowTexts {
    std::deque<std::string> kept = {};  // which never moves what the cells point into
    List<std::string_view> cells = {};
    List<Index> lines = {};

    void add(const CsvRecord& record, Index width) {
        const Index count = std::min(width, record.cells.size());
        std::string& copy = kept.emplace_back();
        for (Index j = 0; j < count; ++j) copy += record.cells[j];
        std::string_view rest = copy;
        for (Index j = 0; j < width; ++j) {
            cells.push_back(rest.substr(0, j < count ? record.cells[j].size() : 0));
            rest.remove_prefix(cells.back().size());
        }
        lines.push_back(record.line);
    }

    /// Adds rows of one line each, whose cells point into `kept`.
    void add(const std::string_view* first, Index count, Index width, Index first_line) {
        cells.insert(cells.end(), first, first + count * width);
        for (Index i = 0; i < count; ++i) lines.push_back(first_line + i);
    }

    CsvRecord record(Index row) const {
        const Index width = cells.size() / lines.size();
        return {{cells.begin() + row * width, cells.begin() + (row + 1) * width}, lines[row]};
    }
};

/// Collects records into datasets, in little more memory than their matrices.
template <Real T>
class CsvTable {
public:
    CsvTable(CsvPlan<T> plan, const CsvSource& source) : plan_(std::move(plan)), source_(source) {}

    const CsvPlan<T>& plan() const { return plan_; }
    /// The rows since the last `take`.
    Index rows() const { return rows_; }

    void add(const CsvRecord& record) {
        const auto first = std::ranges::find_if_not(record.cells, &std::string_view::empty);
        if (record.line < plan_.first_line || first == record.cells.end()) return;
        release_held_row();
        const bool word = !is_digit(first->front());
        if (word && is_total(*first)) {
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

    /// Makes room for `count` rows that are read already, and returns the position of the first.
    Index claim(Index count) {
        release_held_row();
        return extend(count);
    }

    /// Fills claimed rows from features that are each followed by their target.
    void fill(Index first, Index count, const T* from) {
        const Index cols = values_.cols();
        // Huge pages would be quicker still, but the matrix could then not grow without a copy.
        if (taken_ == 0) map_pages(values_.data() + first * cols, count * cols);
        for (Index i = first; i < first + count; ++i, from += cols + 1) {
            std::copy_n(from, cols, values_.data() + i * cols);
            target_[i] = from[cols];
        }
    }

    /// Says that there are no more records.
    void finish() {
        if (has_totals_ || taken_ + rows_ == 0) release_held_row();
        if (!held_cells_.empty()) {
            source_.note("Line " + std::to_string(held_line_) + " holds totals, and is left out.");
        }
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
            columns.push_back(column.sorted_column(recodes.emplace_back()));
            if (taken_ == 0 && source_.options.on_note)
                note_similar_labels(columns.back(), source_);
            // An identifier's labels would otherwise fill the memory.
            if (column.label_count() > remembered_labels) column.forget_labels();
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

    bool is_header(const CsvRecord& record) const {
        return plan_.header.size() > 1 && std::ranges::equal(record.cells, plan_.header);
    }

    void release_held_row() {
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
        const Index row = extend(1);
        T* out = values_.data() + row * values_.cols();
        for (ColumnReader<T>& column : plan_.features) *out++ = read(column);
        target_[row] = plan_.target ? read(*plan_.target) : std::numeric_limits<T>::quiet_NaN();
        if (source_.options.keep_text) texts_.add(record, plan_.widest);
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
            if (column.kind() == CellKind::unknown && !expected) {
                if (plan_.unnamed(column.position())) continue;
                if (whole && plan_.target) {
                    source_.note(shown(column.name()) + " is empty, and is left out.");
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
    bool has_totals_ = false;  // "Total" is then an ordinary label
};

}  // namespace ockham::detail
