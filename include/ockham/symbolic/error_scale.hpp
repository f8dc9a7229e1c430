#pragma once

// Whether noise has one size on every row, or is a share of the value that is measured.

#include <cstddef>
#include <string_view>

namespace ockham {

/// What a fit takes the noise to be, and so how it weighs the rows.
enum class ErrorScale {
    automatic,  ///< `relative` if the target spans decades and that is clearly the likelier.
    absolute,   ///< y = f(x) + σ ε, with one σ for all rows.
    relative    ///< y = f(x) (1 + σ ε), so that small values count as much as large ones.
};

/// The enumerators' names, in order.
inline constexpr std::string_view error_scale_names[] = {"automatic", "absolute", "relative"};

/// The enumerator's name.
constexpr std::string_view name_of(ErrorScale scale) {
    return error_scale_names[static_cast<std::size_t>(scale)];
}

}  // namespace ockham
