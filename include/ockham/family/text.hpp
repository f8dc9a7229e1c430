#pragma once

// Words and numbers as the library prints them, for a model's `show` and for programs.

#include <ockham/family/detail/print.hpp>

namespace ockham::text {

/// `printable(text)` spells out control characters, as in `\x1b`.
using detail::printable;

/// `shown(text)` is printable, in quotes and cut to 60 bytes.
using detail::shown;

/// `counted(2, "row")` is "2 rows".
using detail::counted;

/// `four_digits(value, like)` has the decimals that give `like` four digits, so that a column
/// aligns.
using detail::four_digits;

}  // namespace ockham::text
