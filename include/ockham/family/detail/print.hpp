#pragma once

// Numbers and lines for people to read, in any locale.

#include <ockham/core/detail/text.hpp>
#include <ockham/core/error.hpp>

#include <cmath>

namespace ockham::detail {

/// The parts one after another, with reals to ten digits.
template <Printable... Parts>
std::string concatenated(const Parts&... parts) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(10);
    ((text << parts), ...);
    return text.str();
}

/// With at most `digits` significant digits, as by printf's %g.
inline std::string with_digits(double value, int digits) {
    char text[32];
    return {text,
            std::to_chars(text, std::end(text), value, std::chars_format::general, digits).ptr};
}

/// As by printf's %f.
inline std::string with_decimals(double value, int decimals) {
    char text[330];
    return {text,
            std::to_chars(text, std::end(text), value, std::chars_format::fixed, decimals).ptr};
}

/// A value to four digits, or with the decimals that `like` would get, so that a column aligns.
inline std::string four_digits(double value, double like) {
    if (std::isnan(value)) return "undefined";
    const double size = std::abs(like);
    if (!(size >= 1e-4 && size < 1e9)) return with_digits(value, 4);
    return with_decimals(value, std::max(0, 3 - static_cast<int>(std::floor(std::log10(size)))));
}

inline std::string right_aligned(std::string text, Index width) {
    return text.insert(0, static_cast<std::size_t>(std::max<Index>(width - std::ssize(text), 0)),
                       ' ');
}

inline std::string comma_separated(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items)
        text.append(&item == items.data() ? "" : ", ").append(item);
    return text;
}

}  // namespace ockham::detail
