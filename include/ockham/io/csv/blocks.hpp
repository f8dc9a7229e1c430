#pragma once

#include <ockham/io/csv/source.hpp>
#include <ockham/io/csv_bytes.hpp>
#include <ockham/io/csv_parser.hpp>

namespace ockham::detail {

/// Hands out the text of a file: first its start, to judge it by, and then blocks.
class TextBlocks {
public:
    TextBlocks(decltype(ByteSource::read) read, const CsvSource& source)
        : read_(std::move(read)), source_(source) {}

    /// Whether all bytes are read.
    bool drained() const { return drained_; }
    /// Whether the text started with a byte order mark.
    bool had_bom() const { return had_bom_; }

    /// Replaces `text` by the next `size` bytes, or by those that are left.
    void read_into(std::string& text, std::size_t size) {
        // The buffer grows by steps, so that a short file does not pay for zeroing a whole chunk.
        text.reserve(size);
        std::size_t got = 0;
        do {
            text.resize(std::min(size, std::max(text.size(), 2 * got + (1 << 16))));
            got += read_(text.data() + got, text.size() - got);
        } while (got == text.size() && got < size);
        text.resize(got);
        drained_ = got < size;
    }

    /// The start of the text, after any byte order mark and the lines of the option skip.
    std::string read_head() {
        std::string head = read_lines();
        constexpr std::string_view bom = "\ufeff";
        had_bom_ = head.starts_with(bom);
        std::size_t start = had_bom_ ? bom.size() : 0;
        for (Index left = source_.options.skip; left > 0;) {
            const std::size_t end = std::min(head.find_first_of("\r\n", start), head.size());
            if (end + 1 < head.size()) {
                start = end + (head.compare(end, 2, "\r\n") == 0 ? 2 : 1);
                --left;
                continue;
            }
            require(!drained_, source_.name, " has nothing after the ", source_.options.skip,
                    " lines of the option skip");
            head = head.substr(end) + read_lines();
            start = 0;
        }
        head.erase(0, start);
        return source_.options.skip > 0 ? head + read_lines() : head;
    }

private:
    /// Enough to judge the file by, however wide its rows are.
    std::string read_lines() {
        std::string lines, more;
        for (Index line_ends = 0;
             !drained_ && line_ends < 100 && std::ssize(lines) <= 2 * CsvParser::max_row_bytes;) {
            read_into(more, static_cast<std::size_t>(source_.options.sample_bytes));
            require(more.find('\0') == std::string::npos, source_.name, not_utf8);
            for (std::size_t i = 0; i < more.size() && line_ends < 100; ++i)
                line_ends += more[i] == '\n' || more[i] == '\r' ? 1 : 0;
            lines += more;
        }
        return lines;
    }

    decltype(ByteSource::read) read_;
    const CsvSource& source_;
    bool drained_ = false;
    bool had_bom_ = false;
};

}  // namespace ockham::detail
