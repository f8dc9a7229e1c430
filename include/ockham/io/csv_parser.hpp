#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace ockham {

/// The cells of one row. They point into the parser, and last until it is next fed.
struct CsvRecord {
    detail::List<std::string_view> cells = {};
    /// The line that the row starts on, from 1.
    Index line = 0;
};

/// Cuts text into RFC 4180 records, however it is divided into chunks. Lines end in LF, CRLF or
/// CR. Blanks around a cell are dropped, and a quote inside an unquoted cell is plain text.
class CsvParser {
public:
    /// Text beyond these limits is refused as soon as it is met.
    static constexpr Index max_cells = 1 << 17;
    static constexpr Index max_cell_bytes = 1 << 20;
    static constexpr Index max_row_bytes = 1 << 24;

    /// `source` is what errors call the input.
    explicit CsvParser(char delimiter = ',', std::string source = "the input")
        : delimiter_(delimiter), source_(std::move(source)) {
        detail::require(delimiter != '"' && delimiter != '\n' && delimiter != '\r',
                        "the delimiter must not be a quote or a line end");
        for (const char stop : {delimiter, '\n', '\r'}) stops_[byte(stop)] = true;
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

    static unsigned char byte(char c) { return static_cast<unsigned char>(c); }
    static bool blank(char c) { return c == ' ' || c == '\t'; }
    const char* end() const { return buffer_.data() + buffer_.size(); }

    const char* skip_blanks(const char* at) const {
        while (*at == ' ' || (*at == '\t' && delimiter_ != '\t')) ++at;
        return at;
    }

    bool scan(CsvRecord& record) {
        record.cells.clear();
        escaped_.clear();
        record.line = line_;
        Index line = line_;
        const char* const last = end();
        const char* const row = buffer_.data() + start_;
        const char* at = row;
        for (;; ++at) {
            const char* const first = at = skip_blanks(at);
            if (*at == '"') {
                at = scan_quoted(first + 1, record, line);
            } else {
                while (at != last && !stops_[byte(*at)]) ++at;
                const char* stop = at;
                while (stop != first && blank(stop[-1])) --stop;
                record.cells.emplace_back(first, static_cast<std::size_t>(stop - first));
            }
            // No limit is lower than that on cells, each of which takes a byte.
            if (at - row >= max_cells) require_within_limits(record, first, at);
            if (at == last) return false;
            if (*at != delimiter_) break;
        }
        if (*at == '\r' && at + 1 == last) return false;  // an LF may follow
        at += *at == '\r' && at[1] == '\n' ? 2 : 1;
        start_ = static_cast<std::size_t>(at - buffer_.data());
        line_ = line + 1;
        for (const Index cell : escaped_) unescape(record.cells[cell]);
        return true;
    }

    /// Adds the cell whose text starts at `first`, and returns what follows it.
    const char* scan_quoted(const char* first, CsvRecord& record, Index& line) {
        const char* at = std::find(first, end(), '"');
        if (at != end() && at[1] == '"') escaped_.push_back(record.cells.size());
        while (at != end() && at[1] == '"') at = std::find(at + 2, end(), '"');
        if (at == end()) {
            detail::require(!finished_, source_, ", line ", line, ": a quote is never closed");
            return at;
        }
        record.cells.emplace_back(first, at);
        const char* const after = delimiter_ == ' ' ? at + 1 : skip_blanks(at + 1);
        detail::require(after == end() || stops_[byte(*after)], source_, ", line ", line,
                        ": text follows the closing quote of cell ", record.cells.size(),
                        "; a quote inside quotes must be doubled");
        line += std::count(first, at, '\n');
        return after;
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

    char delimiter_;
    std::string source_;
    std::array<bool, 256> stops_ = {};
    std::string buffer_;  // its terminating NUL makes it safe to look one character ahead
    std::size_t start_ = 0;
    std::size_t retry_size_ = 0;
    detail::List<Index> escaped_;
    Index line_ = 1;
    bool finished_ = false;
};

}  // namespace ockham
