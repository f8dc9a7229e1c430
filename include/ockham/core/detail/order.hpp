#pragma once

#include <ockham/core/types.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace ockham::detail {

/// Sorts `items` by ascending key. Equal keys keep their order, and NaN ranks as infinity.
///
/// `std::stable_sort` would not do: with libstdc++ 12 it makes Clang 19 warn in the user's build,
/// that `get_temporary_buffer` is deprecated, and a NaN key would break its ordering.
template <class Item, std::invocable<const Item&> Key>
void sort_by(std::vector<Item>& items, const Key& key) {
    List<std::pair<double, Index>> keyed(std::ssize(items));
    for (Index i = 0; const Item& item : items) {
        const auto value = static_cast<double>(std::invoke(key, item));
        keyed[i] = {std::isnan(value) ? infinity : value, i};
        ++i;
    }
    if (std::is_sorted(keyed.begin(), keyed.end())) return;
    std::sort(keyed.begin(), keyed.end());
    std::vector<Item> sorted;
    sorted.reserve(items.size());
    for (const auto& [value, i] : keyed) sorted.push_back(std::move(items.data()[i]));
    items = std::move(sorted);
}

}  // namespace ockham::detail
