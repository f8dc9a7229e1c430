#pragma once

#include <ockham/core/ties.hpp>

#include <algorithm>
#include <span>

namespace ockham::detail {

struct WeightedValue {
    double value;
    double weight;
};

/// The value with `share` of the weight below it, or the midpoint where that falls between two.
/// Takes linear time, and reorders `values`, which are not empty and have positive weights.
inline double weighted_quantile(std::span<WeightedValue> values, double share) {
    const auto by_value = [](const WeightedValue& a, const WeightedValue& b) {
        return a.value < b.value;
    };
    const auto weigh = [](auto first, auto last) {
        double sum = 0;
        for (; first != last; ++first) sum += first->weight;
        return sum;
    };
    auto first = values.begin(), last = values.end();
    const double wanted = share * weigh(first, last);
    double below = 0;
    while (last - first > 1) {
        const auto middle = first + (last - first) / 2;
        std::nth_element(first, middle, last, by_value);
        const double reached = below + weigh(first, middle);
        if (clearly_lower(wanted, reached)) {
            last = middle;
        } else if (clearly_lower(reached, wanted)) {
            first = middle;
            below = reached;
        } else {
            return std::max_element(first, middle, by_value)->value / 2 + middle->value / 2;
        }
    }
    return first->value;
}

}  // namespace ockham::detail
