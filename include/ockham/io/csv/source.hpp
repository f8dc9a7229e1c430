#pragma once

// What every part of one reading shares: its options, and the way that it speaks of cells.

#include <ockham/core/error.hpp>
#include <ockham/io/csv/number.hpp>
#include <ockham/io/csv_options.hpp>

#include <bit>

namespace ockham::detail {

/// Whether a text is well formed, by RFC 3629.
inline bool is_utf8(std::string_view text) {
    for (std::size_t i = 0; i < text.size();) {
        const auto lead = static_cast<unsigned char>(text[i++]);
        const int size = std::countl_one(lead);
        if (size == 0) continue;
        unsigned code = lead & (0x7fU >> size);
        int found = 1;
        for (; found < size && i < text.size() && (text[i] & 0xc0) == 0x80; ++found) {
            code = code << 6 | (static_cast<unsigned char>(text[i++]) & 0x3fU);
        }
        const int shortest = code < 0x80 ? 0 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
        if (found != size || size != shortest || code > 0x10ffff || code >> 11 == 0x1b)
            return false;
    }
    return true;
}

inline constexpr const char* not_utf8 =
    " is not UTF-8 text: save it as \"CSV UTF-8\", or convert it with iconv";

/// One reading's options, with the name that its messages give the input.
struct CsvSource {
    std::string name;
    const CsvOptions& options;
    Precision precision = Precision::of_double;

    void note(const std::string& sentence) const {
        if (options.on_note) options.on_note(sentence);
    }

    [[noreturn]] void refuse(Index line, std::string_view column, std::string_view cell,
                             std::string_view problem) const {
        fail(name, ", line ", line, ", column ", shown(column), ": ", shown(cell), " ", problem);
    }

    /// Names and labels end up in reports and model files, which must be well formed.
    void require_utf8(std::string_view text, Index line) const {
        require(is_utf8(text), name, ", line ", line, not_utf8);
    }

    /// The one spelling of a name or label that all which look the same share.
    std::string canonical(std::string_view given) const {
        std::string text(bare(given));
        if (is_ascii(text)) return text;
        for (std::size_t at = 0; (at = text.find("\u00a0", at)) != text.npos;)
            text.replace(at, 2, 1, ' ');
        return options.normalize ? options.normalize(text) : text;
    }
};

}  // namespace ockham::detail
