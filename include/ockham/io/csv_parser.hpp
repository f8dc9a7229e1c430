#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>
#include <ockham/io/csv/tokens.hpp>

#include <algorithm>
#include <string>
#include <string_view>

namespace ockham {

/// The cells of one row. They point into the parser, and last until it is next fed.
struct CsvRecord {
    detail::List<std::string_view> cells = {};
    /// The line that the row starts on, from 1.
    Index line = 0;
    /// Whether it starts with an unquoted '#', as a comment does.
    bool starts_with_hash = false;
};

/// Cuts text into RFC 4180 records, however it is divided into chunks. Lines end in LF, CRLF or
/// CR. Blanks around a cell are dropped, and a quote inside an unquoted cell is plain text.
class CsvParser {
public:
    /// Text beyond these limits is refused as soon as it is met.
    static constexpr Index max_cells = 1 << 17;
    static constexpr Index max_cell_bytes = 1 << 20;
    static constexpr Index max_row_bytes = 1 << 24;

    /// `source` is what errors call the input. With `comments`, a line that starts with "# " or
    /// "##" is one record, and may have quotes that do not pair up.
    explicit CsvParser(char delimiter = ',', std::string source = "the input",
                       bool comments = false)
        : tokens_(delimiter), source_(std::move(source)), comments_(comments) {
        detail::require(delimiter != '"' && delimiter != '\n' && delimiter != '\r',
                        "the delimiter must not be a quote or a line end");
    }

    /// Appends more of the text.
    void feed(std::string_view chunk) {
        buffer_.erase(0, std::exchange(start_, 0));
        buffer_.append(chunk);
    }

    /// Says that there is no more text, which completes a last line without a line end.
    void finish() {
        if (!std::exchange(finished_, true) && start_ < buffer_.size() && buffer_.back() != '\n') {
            buffer_ += '\n';
        }
    }

    /// Takes the next record, or returns false if no whole one has been fed.
    bool next(CsvRecord& record) {
        if (idle() || (unread() < retry_size_ && !finished_)) return false;
        const bool whole = scan(record);
        // A huge record is scanned again only once its text has doubled, to keep the time linear.
        retry_size_ = whole || unread() < 4096 ? 0 : 2 * unread();
        return whole;
    }

    /// Whether all that was fed has been taken as records.
    bool idle() const { return start_ == buffer_.size(); }

    /// The bytes that were fed, but are not yet taken as records.
    std::size_t unread() const { return buffer_.size() - start_; }

    /// The line that the next record starts on.
    Index line() const { return line_; }

    /// Counts lines that were not fed, so that later ones get their right numbers.
    void skip_lines(Index count) { line_ += count; }

private:
    void require_within_limits(const CsvRecord& record, const char* cell, const char* at) const {
        detail::require(at - cell <= max_cell_bytes, source_, ", line ", record.line,
                        ": a cell is longer than the limit of ", max_cell_bytes, " bytes",
                        *cell == '"' ? ", or a quote is never closed" : "");
        detail::require(record.cells.size() <= max_cells, source_, ", line ", record.line,
                        " has more cells than the limit of ", max_cells);
        detail::require(at - (buffer_.data() + start_) <= max_row_bytes, source_, ", line ",
                        record.line, " is longer than the limit of ", max_row_bytes, " bytes");
    }

    /// Whether the text starts with a comment whose quotes are only text.
    bool is_prose(std::string_view text) const {
        if (!comments_ || !(text.starts_with("# ") || text.starts_with("##"))) return false;
        text = text.substr(0, text.find_first_of("\r\n"));
        return !tokens_.quotes_pair_up(text.data(), text.data() + text.size());
    }

    bool scan(CsvRecord& record) {
        const char* const last = buffer_.data() + buffer_.size();
        const char* const row = buffer_.data() + start_;
        const bool prose = is_prose({row, last});
        record.cells.clear();
        record.line = line_;
        record.starts_with_hash = *row == '#';
        escaped_.clear();
        Index line = line_;
        const char* at = row;
        for (;; ++at) {
            const char* const first = tokens_.skip_blanks(at);
            const detail::Token token =
                prose ? tokens_.unquoted(first, last) : tokens_.cell(first, last);
            detail::require(token.end != nullptr || !finished_, source_, ", line ", line,
                            ": a quote is never closed");
            at = token.end != nullptr ? token.end : last;
            if (token.escaped) escaped_.push_back(record.cells.size());
            record.cells.push_back(token.text);
            detail::require(at == last || tokens_.is_stop(*at), source_, ", line ", line,
                            ": text follows the closing quote of cell ", record.cells.size(),
                            "; a quote inside quotes must be doubled");
            if (*first == '"') line += std::ranges::count(token.text, '\n');
            // No limit is lower than that on cells, each of which takes a byte.
            if (at - row >= max_cells) require_within_limits(record, first, at);
            if (at == last) return false;
            if (*at != tokens_.delimiter()) break;
        }
        if (*at == '\r' && at + 1 == last) return false;  // an LF may follow
        at += *at == '\r' && at[1] == '\n' ? 2 : 1;
        start_ = static_cast<std::size_t>(at - buffer_.data());
        line_ = line + 1;
        for (const Index cell : escaped_) unescape(record.cells[cell]);
        return true;
    }

    /// Halves the doubled quotes, in place.
    void unescape(std::string_view& cell) {
        char* const first = buffer_.data() + (cell.data() - buffer_.data());
        char* out = first;
        for (std::size_t i = 0; i < cell.size(); ++i) {
            *out++ = cell[i];
            if (cell[i] == '"') ++i;
        }
        cell = {first, out};
    }

    detail::Tokenizer tokens_;
    std::string source_;
    bool comments_;
    std::string buffer_;  // its terminating NUL makes it safe to look one character ahead
    std::size_t start_ = 0;
    std::size_t retry_size_ = 0;
    detail::List<Index> escaped_;
    Index line_ = 1;
    bool finished_ = false;
};

}  // namespace ockham
