#pragma once

// The URL-safe base64 of RFC 4648, section 5. It has no '/', which some JSON writers would escape.

#include <ockham/core/error.hpp>

#include <array>
#include <cstdint>
#include <string_view>

namespace ockham::detail::json {

inline constexpr std::string_view base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

inline std::string to_base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    auto out = text.begin();
    unsigned bits = 0, held = 0;  // the lowest `held` of `bits` are yet to be written
    for (const char byte : bytes) {
        bits = bits << 8 | static_cast<unsigned char>(byte);
        for (held += 8; held >= 6; held -= 6) *out++ = base64_digits[bits >> (held - 6) & 63];
    }
    if (held > 0) *out = base64_digits[bits << (6 - held) & 63];
    return text;
}

inline std::string from_base64(std::string_view text) {
    static constexpr auto values = [] {
        std::array<std::uint8_t, 256> table = {};
        table.fill(64);
        for (std::uint8_t value = 0; const char digit : base64_digits)
            table[static_cast<unsigned char>(digit)] = value++;
        return table;
    }();
    for (int k = 0; k < 2 && text.ends_with('='); ++k) text.remove_suffix(1);
    std::string bytes(text.size() / 4 * 3 + text.size() % 4 * 3 / 4, '\0');
    auto out = bytes.begin();
    unsigned bits = 0, held = 0;
    for (const char digit : text) {
        const unsigned value = values[static_cast<unsigned char>(digit)];
        require(value < 64, "it is damaged: a packed list is not base64");
        bits = bits << 6 | value;
        held += 6;
        if (held < 8) continue;
        held -= 8;
        *out++ = static_cast<char>(bits >> held);
    }
    return bytes;
}

}  // namespace ockham::detail::json
