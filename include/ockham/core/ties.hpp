#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

namespace ockham {

/// Distances, gains and scores that differ by less than this share of their size are
/// ties, and go to the lowest index. Otherwise a change of units would reorder them by rounding.
inline constexpr double tie_tolerance = 1e-10;

namespace detail {

/// Whether `a` is lower than `b` by more than a tie. NaN ranks after every number.
inline bool clearly_lower(double a, double b) {
    if (std::isnan(b)) return !std::isnan(a);
    return b - a > tie_tolerance * std::min(std::abs(a), std::abs(b)) ||
           (a < b && std::isinf(b - a));
}

/// Sorts by `key`, and keeps equal items in their order. Clang 19 warns about the insides of
/// libstdc++ 12's `std::stable_sort` in the user's build, where no pragma of ours can silence it.
template <std::ranges::random_access_range Items, class Key, class Before = std::ranges::less>
void sort_stably(Items& items, Before before, Key key) {
    const auto first = items.begin();
    const auto count = items.end() - first;
    std::vector<std::ranges::range_value_t<Items>> merged(first, items.end());
    for (std::ptrdiff_t run = 1; run < count; run *= 2) {
        for (std::ptrdiff_t low = 0; low < count; low += 2 * run) {
            const auto middle = first + std::min(low + run, count);
            std::ranges::merge(first + low, middle, middle, first + std::min(low + 2 * run, count),
                               merged.begin() + low, before, key, key);
        }
        std::ranges::copy(merged, first);
    }
}

}  // namespace detail
}  // namespace ockham
