#pragma once

#include <ockham/core/types.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace ockham::detail {

/// Sorts `items` by ascending key, which is computed once for each. Equal keys keep their order,
/// and NaN ranks as infinity.
template <class Item, std::invocable<const Item&> Key>
void sort_by(std::vector<Item>& items, const Key& key) {
    std::vector<std::pair<double, std::size_t>> keyed;
    keyed.reserve(items.size());
    for (const Item& item : items) {
        const auto value = static_cast<double>(std::invoke(key, item));
        keyed.emplace_back(std::isnan(value) ? infinity : value, keyed.size());
    }
    if (std::is_sorted(keyed.begin(), keyed.end())) return;
    std::sort(keyed.begin(), keyed.end());
    std::vector<Item> sorted;
    sorted.reserve(items.size());
    for (const auto& [value, i] : keyed) sorted.push_back(std::move(items[i]));
    items = std::move(sorted);
}

}  // namespace ockham::detail
