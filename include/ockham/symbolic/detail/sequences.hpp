#pragma once

// Plain loops in place of `std::ranges`, and unconstrained on purpose. Every file that includes
// this folder header-only checks the range concepts anew for each container and lambda, which took
// longer than all else in it.

#include <ockham/core/types.hpp>

#include <algorithm>
#include <functional>

namespace ockham::detail::symbolic {

template <class Items, class Test>
Index count_if(const Items& items, const Test& test) {
    Index count = 0;
    for (const auto& item : items) count += test(item) ? 1 : 0;
    return count;
}

/// The position of the first item that passes `test`, or the number of items if none does.
template <class Items, class Test>
Index find_if(const Items& items, const Test& test) {
    Index position = 0;
    for (const auto& item : items) {
        if (test(item)) break;
        ++position;
    }
    return position;
}

/// The position of `value`, or the number of items if it is not among them.
template <class Items, class Value>
Index position_of(const Items& items, const Value& value) {
    return find_if(items, [&](const auto& item) { return item == value; });
}

template <class Items, class Value>
bool contains(const Items& items, const Value& value) {
    return position_of(items, value) < std::ssize(items);
}

template <class Items, class Test>
bool any_of(const Items& items, const Test& test) {
    return find_if(items, test) < std::ssize(items);
}

template <class Items, class Test>
bool all_of(const Items& items, const Test& test) {
    for (const auto& item : items) {
        if (!test(item)) return false;
    }
    return true;
}

/// The first item with the lowest key. There must be an item.
template <class Item, class Key>
const Item& min_by(const std::vector<Item>& items, const Key& key) {
    const Item* best = items.data();
    auto lowest = key(*best);
    for (const Item& item : items) {
        const auto value = key(item);
        if (!(value < lowest)) continue;
        best = &item;
        lowest = value;
    }
    return *best;
}

/// Sorts a list or an Eigen vector of numbers. As pointers, they all share one `std::sort`.
template <class Numbers>
void sort_ascending(Numbers& numbers) {
    std::sort(numbers.data(), numbers.data() + numbers.size());
}

/// The value that sorting would put at position `rank`. It reorders `values`.
inline double order_statistic(List<double>& values, Index rank) {
    std::nth_element(values.data(), values.data() + rank, values.data() + values.size());
    return values[rank];
}

/// The different values among `items`, in ascending order.
template <class Number>
List<Number> distinct_values(List<Number> items) {
    sort_ascending(items);
    items.resize(std::unique(items.data(), items.data() + items.size()) - items.data());
    return items;
}

}  // namespace ockham::detail::symbolic
