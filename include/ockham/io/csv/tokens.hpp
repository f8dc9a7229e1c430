#pragma once

// Where a cell starts and ends (RFC 4180). All code that cuts CSV text uses this.

#include <algorithm>
#include <array>
#include <string_view>

namespace ockham::detail {

/// One cell, as it stands in the text.
struct Token {
    /// Without its quotes, or else without the blanks around it.
    std::string_view text = {};
    /// What follows it, which should be a delimiter or a line end; null if a quote is still open.
    const char* end = nullptr;
    /// Whether `text` holds quotes, which are still doubled.
    bool escaped = false;
};

/// Cuts cells from a text that ends in a line end, or else is followed by a NUL.
class Tokenizer {
public:
    explicit Tokenizer(char delimiter) : delimiter_(delimiter) {
        for (const char stop : {delimiter, '\n', '\r'})
            stops_[static_cast<unsigned char>(stop)] = true;
    }

    char delimiter() const { return delimiter_; }
    /// Whether a character ends an unquoted cell.
    bool is_stop(char c) const { return stops_[static_cast<unsigned char>(c)]; }

    /// The start of the cell that follows `at`.
    const char* skip_blanks(const char* at) const {
        while (*at == ' ' || (*at == '\t' && delimiter_ != '\t')) ++at;
        return at;
    }

    /// The cell that starts at `first`.
    Token cell(const char* first, const char* last) const {
        return *first == '"' ? quoted(first + 1, last) : unquoted(first, last);
    }

    /// The same, where a quote is a character like any other.
    Token unquoted(const char* first, const char* last) const {
        const char* end = first;
        while (end != last && !is_stop(*end)) ++end;
        const char* stop = end;
        while (stop != first && (stop[-1] == ' ' || stop[-1] == '\t')) --stop;
        return {{first, stop}, end};
    }

    /// Whether each quote that opens a cell of a line also closes it.
    bool quotes_pair_up(const char* at, const char* last) const {
        for (;; ++at) {
            at = skip_blanks(at);
            at = cell(at, last).end;
            if (at == nullptr || at == last || *at != delimiter_) return at == last;
        }
    }

private:
    Token quoted(const char* first, const char* last) const {
        const char* at = std::find(first, last, '"');
        const bool escaped = at != last && at[1] == '"';
        while (at != last && at[1] == '"') at = std::find(at + 2, last, '"');
        if (at == last) return {};
        return {{first, at}, delimiter_ == ' ' ? at + 1 : skip_blanks(at + 1), escaped};
    }

    char delimiter_;
    std::array<bool, 256> stops_ = {};
};

}  // namespace ockham::detail
