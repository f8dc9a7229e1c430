#pragma once

// Characters and numbers as text, in any locale.

#include <ockham/core/types.hpp>

#include <algorithm>
#include <charconv>
#include <string>
#include <string_view>
#include <unordered_map>

namespace ockham::detail {

/// A number for each of some texts, which must outlive it. Sets of texts use it too, since each
/// kind of hash table is compiled anew.
using TextNumbers = std::unordered_map<std::string_view, Index>;

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether an identifier of C or Python may hold `c`.
inline bool in_identifier(char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// A user's text with each control character spelled out, as in `\x1b`, so that it can neither
/// start a line nor command a terminal.
inline std::string printable(std::string_view given) {
    std::string text;
    for (std::size_t i = 0; i < given.size(); ++i) {
        // In UTF-8, the controls U+0080 to U+009F are the byte C2 and then their code.
        const bool high =
            given[i] == '\xc2' && i + 1 < given.size() && (given[i + 1] & 0xe0) == 0x80;
        const auto code = static_cast<unsigned char>(given[high ? ++i : i]);
        if (high || code < 0x20 || code == 0x7f) {
            constexpr std::string_view hex = "0123456789abcdef";
            text.append({'\\', 'x', hex[code / 16], hex[code % 16]});
        } else {
            text += given[i];
        }
    }
    return text;
}

/// A cell or name as a message shows it: in quotes, printable and not too long.
inline std::string shown(std::string_view text) {
    std::size_t size = std::min<std::size_t>(text.size(), 60);
    while (size < text.size() && size > 0 && (text[size] & 0xc0) == 0x80) --size;  // inside UTF-8
    return std::string("'")
        .append(printable(text.substr(0, size)))
        .append(size < text.size() ? "...'" : "'");
}

/// The note on a column that is left out, for a `reason` such as "is constant".
inline std::string left_out_note(std::string_view column, std::string_view reason) {
    std::string note = "Left out ";
    return note.append(shown(column))
        .append(", which ")
        .append(reason)
        .append("; use the option keep to keep it.");
}

/// "1 row" or "2 rows".
inline std::string counted(Index count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

/// The shortest text that reads back as `value`.
template <Real T>
std::string shortest(T value) {
    char text[32];
    return {text, std::to_chars(text, text + sizeof text, value).ptr};
}

}  // namespace ockham::detail
