#pragma once

// Numbers as people write them. `recognize_number` finds the digits among signs, marks and units,
// and `std::from_chars` alone turns digits into a value.

#include <ockham/io/csv/text.hpp>

#include <charconv>
#include <cmath>
#include <optional>

namespace ockham::detail {

/// The type that numbers are rounded to. They are carried as doubles either way, so that the reader
/// is compiled once; rounding to double first would misround some floats.
enum class Precision { of_float, of_double };

inline double rounded(double value, Precision precision) {
    return precision == Precision::of_float ? static_cast<double>(static_cast<float>(value))
                                            : value;
}

/// Reads a finite number in C's spelling from the start of a text, and returns its end, or null.
[[OCKHAM_ALWAYS_INLINE]] inline const char* scan_with_point(const char* first, const char* last,
                                                            Precision precision, double& value) {
    std::from_chars_result read;
    if (precision == Precision::of_float) {
        float narrow = 0;
        read = std::from_chars(first, last, narrow);
        value = static_cast<double>(narrow);
    } else {
        read = std::from_chars(first, last, value);
    }
    return read.ec == std::errc() && std::isfinite(value) ? read.ptr : nullptr;
}

/// The same with a decimal comma. `from_chars` knows only the point, so this takes a copy.
inline const char* scan_with_comma(const char* first, const char* last, Precision precision,
                                   double& value) {
    char copy[32];
    std::size_t size = 0;
    for (const char* at = first; at != last && size < sizeof copy; ++at) {
        if (!is_digit(*at) && *at != ',' && *at != '-') break;
        copy[size++] = *at == ',' ? '.' : *at;
    }
    const char* const stop = scan_with_point(copy, copy + size, precision, value);
    return stop != nullptr ? first + (stop - copy) : nullptr;
}

[[OCKHAM_ALWAYS_INLINE]] inline const char* scan_plain(const char* first, const char* last,
                                                       char decimal, Precision precision,
                                                       double& value) {
    return decimal == '.' ? scan_with_point(first, last, precision, value)
                          : scan_with_comma(first, last, precision, value);
}

/// Whether all of a text is such a number.
inline bool parse_plain(std::string_view text, double& value, char decimal = '.',
                        Precision precision = Precision::of_double) {
    const char *const first = text.data(), *const last = first + text.size();
    return !text.empty() && scan_plain(first, last, decimal, precision, value) == last;
}

/// How the marks among a number's digits read, if `Decimal` is the decimal one.
template <char Decimal>
struct MarkReading {
    bool broken = false;
    bool has_fraction = false;
    /// The digits after the last thousands mark; 0 if there is none.
    std::size_t last_group = 0;

    /// Takes a mark, and the count of digits after it. Groups have three digits, or two before the
    /// last, as in India.
    void add(char mark, std::size_t digits, bool may_group) {
        if (has_fraction) broken = true;
        if (mark == Decimal) {
            has_fraction = true;
            return;
        }
        last_group = digits;
        if (!may_group || (digits != 3 && (digits != 2 || Decimal != '.'))) broken = true;
    }

    bool fits() const { return !broken && last_group != 2; }
};

/// A number as it was written.
struct WrittenNumber {
    static constexpr std::size_t max_bytes = 500;

    /// The digits with the marks among them, as in "1,234.5". Empty for the dash of "$ -".
    std::string_view digits = {};
    std::string_view exponent = {};
    std::string_view unit = {};
    bool negative = false;
    bool bracketed = false;
    bool negative_exponent = false;
    MarkReading<'.'> point = {};
    MarkReading<','> comma = {};

    bool fits(char decimal) const { return decimal == '.' ? point.fits() : comma.fits(); }
    /// Whether it holds a point or a comma, and so needs the decimal mark to be known.
    bool has_mark() const { return point.has_fraction || comma.has_fraction; }
    bool grouped() const { return (point.fits() ? point.last_group : comma.last_group) > 0; }
    /// Whether it has nothing but digits, and perhaps a sign.
    bool is_integer() const {
        return !has_mark() && !grouped() && exponent.empty() && unit.empty();
    }

    /// Its value under a mark that fits; nothing if it is too large, and 0 if too small.
    std::optional<double> value(char decimal, Precision precision = Precision::of_double) const {
        if (digits.empty()) return 0;
        char plain[max_bytes + 4];
        char* end = plain;
        if (negative) *end++ = '-';
        for (const char c : digits) {
            *end = c == decimal ? '.' : c;
            end += is_digit(c) || c == decimal ? 1 : 0;
        }
        if (!exponent.empty()) {
            *end++ = 'e';
            *end++ = negative_exponent ? '-' : '+';
            end += exponent.copy(end, exponent.size());
        }
        if (double result = 0; parse_plain({plain, end}, result, '.', precision)) return result;
        const bool tiny = exponent.empty()
                              ? digits.find_first_of("123456789") > digits.find(decimal)
                              : negative_exponent;
        return tiny ? std::optional(0.0) : std::nullopt;
    }
};

inline bool take_minus(std::string_view& text) { return take_prefix(text, {"-", "\u2212"}); }

/// Takes digits with their marks, and says whether they fit either decimal mark.
inline bool take_numeral(std::string_view& text, WrittenNumber& number) {
    const std::string_view start = text, lead = take_digits(text);
    const bool may_group = !lead.empty() && lead.size() <= 3 && lead.front() != '0';
    std::size_t count = lead.size();
    for (std::string_view rest = text; !rest.empty(); text = rest) {
        const char mark = rest.front();
        if (!take_prefix(rest, {".", ",", " ", "'", "\u00a0", "\u202f", "\u2019"})) break;
        const std::size_t digits = take_digits(rest).size();
        if (digits == 0 && mark != '.' && mark != ',') break;  // a space before a unit
        number.point.add(mark, digits, may_group);
        number.comma.add(mark, digits, may_group);
        count += digits;
    }
    number.digits = start.substr(0, start.size() - text.size());
    return count > 0 && (number.point.fits() || number.comma.fits());
}

/// Takes "e-5" or Fortran's "D-05", but not the start of a unit such as "eV".
inline void take_exponent(std::string_view& text, WrittenNumber& number) {
    std::string_view rest = text;
    const bool fortran =
        number.point.has_fraction && (rest.starts_with("D+") || rest.starts_with("D-"));
    if (!take_prefix(rest, {"e", "E"}) && !(fortran && take_prefix(rest, {"D"}))) return;
    number.negative_exponent = take_minus(rest);
    if (!number.negative_exponent) take_prefix(rest, {"+"});
    number.exponent = take_digits(rest);
    if (!number.exponent.empty()) text = rest;
}

/// Takes a minus, a plus or an opening bracket, unless the number is negative already.
inline void take_sign(std::string_view& text, WrittenNumber& number) {
    if (number.negative || take_prefix(text, {"+"})) return;
    number.bracketed = take_prefix(text, {"("});
    number.negative = number.bracketed || take_minus(text);
}

/// Takes a symbol that may stand on either side of a number, and returns it.
inline std::string_view take_symbol(std::string_view& text) {
    const std::string_view start = text;
    take_prefix(text, {"$", "€", "£", "¥", "₹", "₩", "R$", "US$", "USD", "EUR", "GBP", "CHF", "%",
                       "°C", "°F", "°"});
    return start.substr(0, start.size() - text.size());
}

inline bool is_currency(std::string_view unit) {
    return !unit.empty() && unit != "%" && !unit.starts_with("°") && !take_symbol(unit).empty();
}

/// Whether the text after a number's digits is its unit. A word must stand apart from them or be a
/// well-known unit, or else "4B" and "1st" would be numbers.
inline bool is_unit(std::string_view text) {
    std::string_view word = trimmed(text);
    if (word.size() < text.size()) return word.find_first_of(" 0123456789") == word.npos;
    return is_one_of(word, {"kg",  "mg",  "lb",  "lbs", "oz",  "km",  "cm", "mm", "ft",
                            "ml",  "mL",  "ms",  "Hz",  "kHz", "MHz", "mV", "mA", "kW",
                            "kWh", "kPa", "mph", "g",   "V",   "W",   "nm", "ns", "Pa",
                            "hPa", "dB",  "ppm", "rpm", "µm",  "µs",  "µA", "GB", "MB"}) ||
           (!take_symbol(word).empty() && word.empty());
}

/// The zero of accounts: a dash before or after a currency sign.
inline std::optional<WrittenNumber> recognize_dash(std::string_view text) {
    const bool dash_first = take_dash(text);
    text = trimmed(text);
    const std::string_view unit = take_symbol(text);
    text = trimmed(text);
    if (!is_currency(unit)) return std::nullopt;
    if (!(dash_first || take_dash(text)) || !text.empty()) return std::nullopt;
    return WrittenNumber{.unit = unit};
}

/// Recognises "+1.5", "1,234.5", "1.234,5", "(12)", "12-", "$(5)", "$ -", "40%" and "3 kg".
inline std::optional<WrittenNumber> recognize_number(std::string_view cell) {
    if (cell.empty() || cell.size() > WrittenNumber::max_bytes) return std::nullopt;
    WrittenNumber number;
    std::string_view text = cell;
    if (!is_digit(text.front())) take_sign(text, number);
    if (!text.empty() && !is_digit(text.front())) number.unit = take_symbol(text);
    if (!number.unit.empty()) take_sign(text = trimmed(text), number);
    if (!take_numeral(text, number))
        return number.digits.empty() ? recognize_dash(cell) : std::nullopt;
    if (text.empty() && !number.bracketed) return number;
    take_exponent(text, number);
    if (number.bracketed && !take_prefix(text, {")"}) && !take_suffix(text, {")"}))
        return std::nullopt;
    if (!number.negative) number.negative = take_suffix(text, {"-", "\u2212"});
    if (text.empty()) return number;
    if (!number.unit.empty() || !is_unit(text)) return std::nullopt;
    number.unit = trimmed(text);
    return number;
}

}  // namespace ockham::detail
