#pragma once

// The shortcut that lets threads share a file. Most lines are one record of ordinary cells, and can
// be read without knowing what came before. The rest are set aside for `CsvParser`.

#include <ockham/io/csv/plan.hpp>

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
        : tokens_(plan.delimiter),
          keep_text_(keep_text),
          width_(plan.features.size() + 1),
          narrowest_(plan.layout.narrowest),
          fields_(plan.layout.widest) {
        // `from_chars` would run past a delimiter that can be part of a number.
        const bool usual = is_one_of({&plan.delimiter, 1}, {",", ";", "\t", "|", " "});
        const auto add = [&](const ColumnReader<T>& column, Index slot) {
            const char mark =
                usual && column.plain_mark() != plan.delimiter ? column.plain_mark() : '\0';
            fields_[column.position()] = {&column, slot, mark, column.takes_all_plain()};
        };
        for (Index j = 0; j < plan.features.size(); ++j) add(plan.features[j], j);
        if (plan.target) add(*plan.target, width_ - 1);
        const auto named = std::ranges::find_if_not(plan.layout.header, &std::string::empty);
        if (named != plan.layout.header.end()) first_name_ = *named;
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
        char mark =
            '\0';  // the decimal mark, if a number is tried for before the cell's end is found
        bool takes_all_plain = false;
    };

    /// Returns the start of the next line, or null if this one is odd. A line end precedes `last`.
    const char* read_line(const char* at, const char* last, T* row, std::string_view* texts) const {
        if (*at == '#') return nullptr;
        std::string_view lead;  // the first cell that is not empty
        bool more = true;
        for (const Field& field : fields_) {
            // A short row's other cells are read as the empty text before its line end.
            if (!more && &field - fields_.data() < narrowest_) return nullptr;
            const Token token = read_cell(tokens_.skip_blanks(at), last, field, row);
            if (token.end == nullptr) return nullptr;
            if (lead.empty()) lead = token.text;
            if (texts != nullptr) *texts++ = token.text;
            more = *token.end == tokens_.delimiter();
            at = more ? token.end + 1 : token.end;
        }
        if (*at == '\r') ++at;
        return *at == '\n' && is_ordinary(lead) ? at + 1 : nullptr;
    }

    /// Reads the cell that starts at `first`. Its `end` is null if it makes the line odd.
    Token read_cell(const char* first, const char* last, const Field& field, T* row) const {
        const bool quoted = *first == '"';
        const char* const digits = quoted ? first + 1 : first;
        const char* const stop =
            field.mark != '\0' ? scan_plain(digits, last, field.mark, row[field.slot]) : nullptr;
        if (stop != nullptr && (!quoted || *stop == '"')) {
            const Token number{{digits, stop}, quoted ? stop + 1 : stop};
            if (tokens_.is_stop(*number.end) &&
                (field.takes_all_plain || field.column->takes_plain(number.text, row[field.slot])))
                return number;
        }
        return read_other_cell(first, last, field, row);
    }

    /// A cell is odd if it holds a quote or a line end, or is new to its column.
    [[OCKHAM_NEVER_INLINE]] Token read_other_cell(const char* first, const char* last,
                                                  const Field& field, T* row) const {
        const Token token = tokens_.cell(first, last);
        if (token.end == nullptr || token.escaped || !tokens_.is_stop(*token.end)) return {};
        if (*first == '"' && token.text.find('\n') != token.text.npos) return {};
        if (field.column == nullptr) return token;
        const std::optional<T> value = field.column->read_known(token.text);
        if (!value) return {};
        row[field.slot] = *value;
        return token;
    }

    /// Whether a row that starts so is not empty, a total or a repeat of the header.
    bool is_ordinary(std::string_view lead) const {
        if (lead.empty()) return false;
        if (is_digit(lead.front())) return true;
        return lead != first_name_ && (lead.front() == '-' || !is_total(lead));
    }

    Tokenizer tokens_;
    bool keep_text_;
    Index width_;
    Index narrowest_;
    List<Field> fields_;
    std::string_view first_name_;
};

}  // namespace ockham::detail
