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

/// Eight characters as one word, the first in the lowest byte and each digit as its value. A loop
/// over digits would mispredict whenever their count changes.
struct DigitWord {
    static constexpr std::uint64_t bytes = 0x0101010101010101;
    static constexpr bool usable = std::endian::native == std::endian::little;

    explicit DigitWord(const char* at) {
        std::memcpy(&word, at, 8);
        word ^= '0' * bytes;
    }

    /// How many of the first characters are digits.
    [[gnu::always_inline]] unsigned count() const {
        const std::uint64_t above_nine = ((word + 0x76 * bytes) | word) & 0x80 * bytes;
        return static_cast<unsigned>(std::countr_zero(above_nine)) / 8;
    }

    /// The number that the first `digits` characters spell.
    [[gnu::always_inline]] std::uint64_t value(unsigned digits) const {
        std::uint64_t x = word << (32 - 4 * digits) << (32 - 4 * digits);  // now with leading zeros
        // Neighbours join into pairs, fours and then all eight.
        x = (x * (1 + (10 << 8)) >> 8) & 0x00ff00ff00ff00ff;
        x = (x * (1 + (100 << 16)) >> 16) & 0x0000ffff0000ffff;
        return x * (1 + (std::uint64_t{10000} << 32)) >> 32;
    }

    std::uint64_t word = 0;
};

/// As `append_few_digits`, eight at a time.
[[gnu::always_inline]] inline const char* append_digits(const char* at, const char* last,
                                                        std::uint64_t& number) {
    while (DigitWord::usable && last - at >= 8) {
        const DigitWord next(at);
        const unsigned count = next.count();
        number = number * powers_of_ten<std::uint64_t, 9>[count] + next.value(count);
        at += count;
        if (count < 8) return at;
    }
    return append_few_digits(at, last, number);
}

/// Digits with at most one decimal mark among them.
struct Significand {
    std::uint64_t digits = 0;
    Index count = 0;
    Index decimals = 0;

    /// Returns their end.
    [[gnu::always_inline]] const char* read(const char* first, const char* last, char mark) {
        const char* at = nullptr;
        Index whole = DigitWord::usable && last - first >= 9 ? DigitWord(first).count() : 8;
        if (whole < 8) {
            DigitWord start(first);
            if (first[whole] != mark) {
                count = whole;
                digits = start.value(static_cast<unsigned>(whole));
                return first + whole;
            }
            // The word one character on supplies what follows the mark.
            const std::uint64_t after = ~std::uint64_t{0} << 8 * whole;
            start.word = (start.word & ~after) | (DigitWord(first + 1).word & after);
            const unsigned taken = start.count();
            digits = start.value(taken);
            at = taken < 8 ? first + taken + 1 : append_digits(first + 9, last, digits);
        } else {
            at = append_digits(first, last, digits);
            count = whole = at - first;
            if (at == last || *at != mark) return at;
            at = append_digits(at + 1, last, digits);
        }
        count = at - first - 1;
        decimals = count - whole;
        return at;
    }
};

/// digits / 10^decimals by x87's 64-bit arithmetic, in which both are exact up to 27 decimals. A
/// second rounding, to double, is then only wrong if the first lands halfway between two doubles.
[[gnu::always_inline]] inline bool divide_widely(std::uint64_t digits, Index decimals,
                                                 double& value) {
    if (std::numeric_limits<long double>::digits != 64 || decimals < 0 || decimals > 27)
        return false;
    const long double wide = static_cast<long double>(digits) /
                             powers_of_ten<long double, 28>[static_cast<std::size_t>(decimals)];
    value = static_cast<double>(wide);
    const long double mirrored = 2 * wide - value;
    return wide == value || static_cast<double>(mirrored) != mirrored;
}

/// The zeros that a number starts with, as the four of 0.0001. They cannot overflow its digits.
inline Index leading_zeros(const char* at, const char* last, char mark) {
    Index zeros = 0;
    for (; at != last && (*at == '0' || *at == mark); ++at) zeros += *at == '0' ? 1 : 0;
    return zeros;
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
    Significand significand;
    const char* at = significand.read(first + negative, last, mark);
    const auto [digits, count, decimals] = significand;
    Index power = -decimals;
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
    static constexpr std::array<T, 2> signs = {1, -1};
    if (count > 19 || digits >> std::numeric_limits<T>::digits != 0 ||
        std::abs(power) > exact_powers) {
        if constexpr (std::same_as<T, double>) {
            if ((count <= 19 || count - leading_zeros(first + negative, at, mark) <= 19) &&
                divide_widely(digits, -power, value)) {
                value *= signs[negative];
                return at;
            }
        }
        return parse_long({first, at}, mark, value) ? at : nullptr;
    }

    const T whole = static_cast<T>(static_cast<std::int64_t>(digits)) * signs[negative];
    const T scale = powers_of_ten<T, exact_powers + 1>[static_cast<std::size_t>(std::abs(power))];
    value = power > 0 ? whole * scale : whole / scale;
    return at;
}

}  // namespace ockham::detail
