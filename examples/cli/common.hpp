#pragma once

// Small helpers that every command uses.

#include <ockham/core/error.hpp>
#include <ockham/family/text.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace ockham::cli {

using text::counted, text::printable;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// Throws an `Error` of the parts, one after another.
template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
    throw Error((fmt::format("{}", parts) + ...));
}

template <class... Parts>
void require(bool rule, const Parts&... parts) {
    if (!rule) cli::fail(parts...);
}

/// `std::ranges::contains`, which MinGW's GCC 12 lacks.
template <class Items, class Value>
bool contains(const Items& items, const Value& value) {
    return std::find(items.begin(), items.end(), value) != items.end();
}

/// 0, 1, ..., count - 1.
inline std::vector<Index> positions(Index count) {
    std::vector<Index> all(static_cast<std::size_t>(count));
    std::iota(all.begin(), all.end(), Index{0});
    return all;
}

}  // namespace ockham::cli
