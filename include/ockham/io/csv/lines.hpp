#pragma once

// The shortcut that lets threads share a file. Most lines are one record of ordinary cells, and can
// be read without knowing what came before. The rest are set aside for `CsvParser`.

#include <ockham/io/csv/plan.hpp>

namespace ockham::detail {

/// A stretch of text, and what its ordinary lines hold if it starts between two records.
struct CsvPiece {
    struct OddLine {
        Index rows_before;
        std::string_view text;
    };
    /// A label that its column did not yet know. Threads cannot number it, so its value is left
    /// open.
    struct NewLabel {
        Index row;
        Index feature;
        std::string_view text;
    };

    std::string_view text = {};
    Index rows = 0;
    /// Each row's features and then its target.
    List<double> values = {};
    /// If the reader keeps them, each row's cells as text.
    List<std::string_view> cells = {};
    List<OddLine> odd_lines = {};
    List<NewLabel> new_labels = {};
};

/// Reads ordinary lines as a plan says. It changes nothing, so threads can share it.
class LineReader {
public:
    LineReader(const CsvPlan& plan, const CsvSource& source, Index rows_read)
        : tokens_(plan.delimiter),
          precision_(source.precision),
          keep_text_(source.options.keep_text),
          width_(plan.features.size() + 1),
          narrowest_(plan.layout.narrowest),
          fields_(plan.layout.widest) {
        // `from_chars` would run past a delimiter that can be part of a number.
        const bool usual = is_one_of({&plan.delimiter, 1}, {",", ";", "\t", "|", " "});
        const auto add = [&](const ColumnReader& column, Index slot) {
            const char mark =
                usual && column.plain_mark() != plan.delimiter ? column.plain_mark() : '\0';
            const bool identifier =
                column.has_many_labels() && 2 * column.labels().size() > rows_read;
            fields_[column.position()] = {&column, slot, mark, column.takes_all_plain(),
                                          identifier};
        };
        for (Index j = 0; j < plan.features.size(); ++j) add(plan.features[j], j);
        if (plan.target) add(*plan.target, width_ - 1);
        const auto named = std::ranges::find_if_not(plan.layout.header, &std::string::empty);
        if (named != plan.layout.header.end()) first_name_ = *named;
    }

    void read(CsvPiece& piece) const {
        const std::size_t whole = piece.text.rfind('\n') + 1;
        const char* const last = piece.text.data() + whole;
        piece.rows = 0;
        piece.odd_lines.clear();
        piece.new_labels.clear();
        for (const char* at = piece.text.data(); at != last;) {
            const Index needed = (piece.rows + 1) * width_, labels = piece.new_labels.size();
            if (piece.values.size() < needed) piece.values.resize(needed + needed / 2);
            if (keep_text_)
                piece.cells.resize(std::max(piece.cells.size(), (piece.rows + 1) * fields_.size()));
            const char* next = read_line(at, last, piece);
            if (next != nullptr && next - at <= CsvParser::max_cell_bytes) {
                ++piece.rows;
            } else {
                next = std::find(at, last, '\n') + 1;
                piece.odd_lines.push_back({piece.rows, {at, next}});
                piece.new_labels.resize(labels);
            }
            at = next;
        }
        if (whole < piece.text.size())
            piece.odd_lines.push_back({piece.rows, piece.text.substr(whole)});
    }

private:
    struct Field {
        const ColumnReader* column = nullptr;  // null if it is left out
        Index slot = 0;
        /// The decimal mark, if a number is tried for before the cell's end is found.
        char mark = '\0';
        bool takes_all_plain = false;
        /// Whether most of its labels are new, so that looking one up would be wasted.
        bool identifier = false;
    };

    /// Returns the start of the next line, or null if this one is odd. A line end precedes `last`.
    const char* read_line(const char* at, const char* last, CsvPiece& piece) const {
        if (*at == '#') return nullptr;
        double* const row = &piece.values[piece.rows * width_];
        std::string_view* texts = keep_text_ ? &piece.cells[piece.rows * fields_.size()] : nullptr;
        row[width_ - 1] = not_a_number;
        std::string_view lead;  // the first cell that is not empty
        bool more = true;
        for (const Field& field : fields_) {
            // A short row's other cells are read as the empty text before its line end.
            if (!more && &field - fields_.data() < narrowest_) return nullptr;
            const Token token = read_cell(tokens_.skip_blanks(at), last, field, row, piece);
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
    Token read_cell(const char* first, const char* last, const Field& field, double* row,
                    CsvPiece& piece) const {
        const bool quoted = *first == '"';
        const char* const digits = quoted ? first + 1 : first;
        const char* const stop =
            field.mark != '\0' ? scan_plain(digits, last, field.mark, precision_, row[field.slot])
                               : nullptr;
        if (stop != nullptr && (!quoted || *stop == '"')) {
            const Token number{{digits, stop}, quoted ? stop + 1 : stop};
            if (tokens_.is_stop(*number.end) &&
                (field.takes_all_plain || field.column->takes_plain(number.text, row[field.slot])))
                return number;
        }
        return read_other_cell(first, last, field, row, piece);
    }

    /// A cell is odd if it holds a quote or a line end, or has a form that is new to its column.
    [[OCKHAM_NEVER_INLINE]] Token read_other_cell(const char* first, const char* last,
                                                  const Field& field, double* row,
                                                  CsvPiece& piece) const {
        const Token token = tokens_.cell(first, last);
        if (token.end == nullptr || token.escaped || !tokens_.is_stop(*token.end)) return {};
        if (*first == '"' && token.text.find('\n') != token.text.npos) return {};
        if (field.column == nullptr) return token;
        const std::optional<double> value =
            field.identifier ? std::nullopt : field.column->read_known(token.text);
        if (value) {
            row[field.slot] = *value;
        } else if (field.column->kind() == CellKind::label) {
            piece.new_labels.push_back({piece.rows, field.slot, token.text});
        } else {
            return {};
        }
        return token;
    }

    /// Whether a row that starts so is not empty, a total or a repeat of the header.
    bool is_ordinary(std::string_view lead) const {
        if (lead.empty()) return false;
        if (is_digit(lead.front())) return true;
        return lead != first_name_ && (lead.front() == '-' || !is_total(lead));
    }

    Tokenizer tokens_;
    Precision precision_;
    bool keep_text_;
    Index width_;
    Index narrowest_;
    List<Field> fields_;
    std::string_view first_name_;
};

}  // namespace ockham::detail
