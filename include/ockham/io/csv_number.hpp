#pragma once

// Reads numbers as programs write them, which is most of the work in a large file.

#include <ockham/io/csv_cells.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace ockham::detail {

template <class Number, std::size_t Count>
inline constexpr std::array<Number, Count> powers_of_ten = [] {
    std::array<Number, Count> powers = {1};
    for (std::size_t k = 1; k < Count; ++k) powers[k] = 10 * powers[k - 1];
    return powers;
}();

/// Appends the digits at `at` to `number`, modulo 2^64, and returns their end.
[[gnu::always_inline]] inline const char* append_few_digits(const char* at, const char* last,
                                                            std::uint64_t& number) {
    for (; at != last && is_digit(*at); ++at)
        number = 10 * number + static_cast<unsigned>(*at - '0');
    return at;
}

/// The same for a fraction. Eight bytes are taken as one word, since a loop over many digits
/// mispredicts whenever their count changes.
[[gnu::always_inline]] inline const char* append_digits(const char* at, const char* last,
                                                        std::uint64_t& number) {
    constexpr std::uint64_t bytes = 0x0101010101010101;
    while (std::endian::native == std::endian::little && last - at >= 8) {
        std::uint64_t word = 0;
        std::memcpy(&word, at, 8);
        word ^= '0' * bytes;
        const std::uint64_t above_nine = ((word + 0x76 * bytes) | word) & 0x80 * bytes;
        const auto count = static_cast<unsigned>(std::countr_zero(above_nine)) / 8;
        word = word << (32 - 4 * count) << (32 - 4 * count);  // leading zeros replace the rest
        // Neighbours join into pairs, fours and then all eight.
        word = (word * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
        word = (word * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
        word = word * (1 + (std::uint64_t{10000} << 32)) >> 32;
        number = number * powers_of_ten<std::uint64_t, 9>[count] + word;
        at += count;
        if (count < 8) return at;
    }
    return append_few_digits(at, last, number);
}

/// A number of many digits or a large exponent, whose decimal mark is `mark`.
template <Real T>
bool parse_long(std::string_view text, char mark, T& value) {
    if (mark == '.') return parse_plain(text, value);
    std::array<char, 64> copy;
    if (text.size() > copy.size()) return false;
    std::ranges::replace_copy(text, copy.data(), mark, '.');
    return parse_plain({copy.data(), text.size()}, value);
}

/// Reads a number such as -12.5e3 from the start of a text, correctly rounded, and returns its end.
/// Returns null if there is none, or if it is out of range.
template <Real T>
[[gnu::always_inline]] inline const char* scan_number(const char* first, const char* last,
                                                      char mark, T& value) {
    if (first == last) return nullptr;
    const std::size_t negative = *first == '-' ? 1 : 0;
    std::uint64_t digits = 0;
    const char* at = append_few_digits(first + negative, last, digits);
    Index count = at - (first + negative), power = 0;
    if (at != last && *at == mark) {
        const char* const fraction = at + 1;
        at = append_digits(fraction, last, digits);
        power = fraction - at;
        count -= power;
    }
    if (count == 0) return nullptr;
    if (last - at > 1 && (*at == 'e' || *at == 'E')) {
        const Index sign = at[1] == '-' ? -1 : 1;
        const char* const start = at + (at[1] == '-' || at[1] == '+' ? 2 : 1);
        std::uint64_t exponent = 0;
        at = append_few_digits(start, last, exponent);
        if (at == start || at - start > 4) return nullptr;
        power += sign * static_cast<Index>(exponent);
    }
    // Where the digits and the power of ten are both exact, one operation rounds their product
    // correctly (Clinger, 1990).
    constexpr Index exact_powers = std::same_as<T, double> ? 22 : 10;
    if (count > 19 || digits >> std::numeric_limits<T>::digits != 0 ||
        std::abs(power) > exact_powers) {
        return parse_long({first, at}, mark, value) ? at : nullptr;
    }
    static constexpr std::array<T, 2> signs = {1, -1};
    const T whole = static_cast<T>(static_cast<std::int64_t>(digits)) * signs[negative];
    const T scale = powers_of_ten<T, exact_powers + 1>[static_cast<std::size_t>(std::abs(power))];
    value = power > 0 ? whole * scale : whole / scale;
    return at;
}

}  // namespace ockham::detail
