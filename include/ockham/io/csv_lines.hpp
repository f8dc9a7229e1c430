#pragma once

// The shortcut that lets threads share a file. Most lines are one record of ordinary cells, and can
// be read without knowing what came before. The rest are set aside for `CsvParser`.

#include <ockham/io/csv_plan.hpp>

namespace ockham::detail {

/// A stretch of text, and what its ordinary lines hold if it starts between two records.
template <Real T>
struct CsvPiece {
    struct OddLine {
        Index rows_before;
        std::string_view text;
    };

    std::string_view text = {};
    Index rows = 0;
    /// Each row's features and then its target.
    List<T> values = {};
    /// If the reader keeps them, each row's cells as text.
    List<std::string_view> cells = {};
    List<OddLine> odd_lines = {};
};

/// Reads ordinary lines as a plan says. It changes nothing, so threads can share it.
template <Real T>
class LineReader {
public:
    LineReader(const CsvPlan<T>& plan, bool keep_text)
        : delimiter_(plan.delimiter),
          keep_text_(keep_text),
          width_(plan.features.size() + 1),
          fields_(plan.widest) {
        const bool usual = is_one_of({&delimiter_, 1}, {",", ";", "\t", "|", " "});
        const auto add = [&](const ColumnReader<T>& column, Index slot) {
            const char mark = column.plain_mark().value_or(delimiter_);
            fields_[column.position()] = {&column, slot, usual && mark != delimiter_ ? mark : '\0'};
        };
        for (Index j = 0; j < plan.features.size(); ++j) add(plan.features[j], j);
        if (plan.target) add(*plan.target, width_ - 1);
        const auto named = std::ranges::find_if_not(plan.header, &std::string::empty);
        if (named != plan.header.end()) first_name_ = *named;
    }

    void read(CsvPiece<T>& piece) const {
        const std::size_t whole = piece.text.rfind('\n') + 1;
        const char* const last = piece.text.data() + whole;
        Index rows = 0;
        piece.odd_lines.clear();
        for (const char* at = piece.text.data(); at != last;) {
            const Index needed = (rows + 1) * width_;
            if (piece.values.size() < needed) piece.values.resize(needed + needed / 2);
            T* const row = piece.values.data() + rows * width_;
            row[width_ - 1] = std::numeric_limits<T>::quiet_NaN();
            if (keep_text_)
                piece.cells.resize(std::max(piece.cells.size(), (rows + 1) * fields_.size()));
            const char* next = read_line(
                at, last, row, keep_text_ ? &piece.cells[rows * fields_.size()] : nullptr);
            if (next != nullptr && next - at <= CsvParser::max_cell_bytes) {
                ++rows;
            } else {
                next = std::find(at, last, '\n') + 1;
                piece.odd_lines.push_back({rows, {at, next}});
            }
            at = next;
        }
        if (whole < piece.text.size()) piece.odd_lines.push_back({rows, piece.text.substr(whole)});
        piece.rows = rows;
    }

private:
    struct Field {
        const ColumnReader<T>* column = nullptr;  // null if it is left out
        Index slot = 0;
        char mark = '\0';  // the decimal mark, if numbers can be read in place
    };

    bool is_stop(char c) const { return c == delimiter_ || c == '\n' || c == '\r'; }
    bool is_blank(char c) const { return c == ' ' || (c == '\t' && delimiter_ != '\t'); }

    /// Returns the start of the next line, or null if this one is odd. A line end precedes `last`.
    const char* read_line(const char* at, const char* last, T* row, std::string_view* texts) const {
        const char delimiter = delimiter_;
        std::string_view lead;  // the first cell that is not empty
        bool more = true;
        for (const Field& field : fields_) {
            if (!more) return nullptr;
            while (is_blank(*at)) ++at;
            const char* first = at;
            if (*at == '"') [[unlikely]]
                ++first;
            const char* stop = field.mark != '\0'
                                   ? scan_number(first, last, field.mark, row[field.slot])
                                   : nullptr;
            std::string_view cell;
            if (stop != nullptr &&
                (first == at ? is_stop(*stop) : *stop == '"' && is_stop(stop[1]))) {
                cell = {first, stop};
                if (first != at) ++stop;
            } else {
                std::string_view found;  // its own, so that `cell` can stay in registers
                stop = read_cell(at, field, row, found);
                if (stop == nullptr) return nullptr;
                cell = found;
            }
            if (lead.empty()) lead = cell;
            if (texts != nullptr) *texts++ = cell;
            more = *stop == delimiter;
            at = more ? stop + 1 : stop;
        }
        if (*at == '\r') ++at;
        return *at == '\n' && is_ordinary(lead) ? at + 1 : nullptr;
    }

    /// Reads any cell that has no quote or line end in it, and returns its end.
    [[gnu::noinline]] const char* read_cell(const char* at, const Field& field, T* row,
                                            std::string_view& cell) const {
        const char* stop = at;
        if (*at == '"') {
            for (++stop; *stop != '"'; ++stop) {
                if (*stop == '\n') return nullptr;
            }
            cell = {at + 1, stop++};
            if (!is_stop(*stop)) return nullptr;
        } else {
            while (!is_stop(*stop)) ++stop;
            cell = {at, stop};
            while (!cell.empty() && is_blank(cell.back())) cell.remove_suffix(1);
        }
        if (field.column == nullptr) return stop;
        const std::optional<T> value = field.column->read_known(cell);
        if (!value) return nullptr;
        row[field.slot] = *value;
        return stop;
    }

    /// Whether a row that starts so is not empty, a total or a repeat of the header.
    bool is_ordinary(std::string_view lead) const {
        if (lead.empty()) return false;
        if (is_digit(lead.front())) return true;
        return lead != first_name_ && (lead.front() == '-' || !is_total(lead));
    }

    char delimiter_;
    bool keep_text_;
    Index width_;
    List<Field> fields_;
    std::string_view first_name_;
};

}  // namespace ockham::detail
