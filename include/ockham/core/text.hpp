#pragma once

// Characters and numbers as text, in any locale.

#include <ockham/core/types.hpp>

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

/// The shortest text that reads back as `value`.
template <Real T>
std::string shortest(T value) {
    char text[32];
    return {text, std::to_chars(text, text + sizeof text, value).ptr};
}

}  // namespace ockham::detail
