#pragma once

// Numbers and users' text as C tokens.

#include <ockham/core/detail/text.hpp>
#include <ockham/core/error.hpp>

#include <cmath>
#include <string_view>

namespace ockham::c99 {

using detail::List;

/// The value as the C code holds it. `single` means float throughout this namespace.
inline double rounded(double value, bool single) {
    return single ? static_cast<double>(static_cast<float>(value)) : value;
}

/// The fewest digits that read back exactly.
inline std::string digits(double value, bool single) {
    return single ? detail::shortest(static_cast<float>(value)) : detail::shortest(value);
}

inline std::string literal(double value, bool single) {
    const std::string cast = single ? "" : "(double)";
    if (std::isnan(value)) return cast + "NAN";
    if (std::isinf(value)) return (value < 0 ? "-" : "") + cast + "INFINITY";
    detail::require(std::isfinite(rounded(value, single)), "the model holds ", value,
                    ", which is too large for a float: export it in double");
    std::string text = digits(value, single);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return single ? text + 'f' : text;
}

/// A string literal in ASCII that is as harmless inside a comment: it has no line end, no trigraph
/// and neither of a comment's marks.
inline std::string string_literal(std::string_view text) {
    std::string result = "\"";
    for (std::size_t i = 0; i < text.size(); ++i) {
        const auto code = static_cast<unsigned char>(text[i]);
        const std::string_view pair = text.substr(i, 2);
        if (code < ' ' || code > '~' || pair == "*/" || pair == "/*" || pair == "??") {
            result += '\\';
            for (const int shift : {6, 3, 0})
                result += static_cast<char>('0' + (code >> shift & 7));
        } else {
            result.append(code == '"' || code == '\\' ? "\\" : "").append(1, text[i]);
        }
    }
    return result + '"';
}

/// `item(0)`, `item(1)`, ... between commas, filling lines that each begin with `indent`.
template <std::invocable<Index> Item>
std::string wrapped(Index count, std::string_view indent, const Item& item) {
    std::string text(indent);
    for (std::size_t line_start = 0, i = 0; i < static_cast<std::size_t>(count); ++i) {
        const std::string next = item(static_cast<Index>(i));
        if (i > 0 && text.size() - line_start + next.size() > 97) {
            line_start = text.append(",\n").size();
            text += indent;
        } else if (i > 0) {
            text += ", ";
        }
        text += next;
    }
    return text;
}

}  // namespace ockham::c99
