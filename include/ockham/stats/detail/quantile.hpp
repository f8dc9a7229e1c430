#pragma once

#include <ockham/core/parallel.hpp>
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
    WeightedValue *first = values.data(), *last = first + values.size();
    double below = 0, within = weigh(first, last);
    const double wanted = share * within;
    while (last - first > 1) {
        // The rank that would be right if the weights were equal, but not too near either end.
        const std::ptrdiff_t count = last - first, margin = 1 + count / 16;
        const auto guess = static_cast<std::ptrdiff_t>(
            (wanted - below < within ? std::max(wanted - below, 0.0) / within : 1) *
            static_cast<double>(count));
        WeightedValue* const middle = first + std::clamp(guess, margin, count - margin);
        std::nth_element(first, middle, last, by_value);
        const double reached = below + weigh(first, middle);
        if (clearly_lower(wanted, reached)) {
            last = middle;
            within = reached - below;
        } else if (clearly_lower(reached, wanted)) {
            first = middle;
            within = weigh(first, last);
            below = reached;
        } else {
            return std::max_element(first, middle, by_value)->value / 2 + middle->value / 2;
        }
    }
    return first->value;
}

/// The median of `value(0)` to `value(count - 1)`, of which there is at least one, on threads.
template <std::invocable<Index> Value>
double median_of(Index count, const Value& value) {
    // A sample brackets the median, so that threads can sift out the few values near it (Floyd and
    // Rivest, 1975).
    double low = -infinity, high = infinity;
    if (constexpr Index drawn = 4096, margin = 192; count > 8 * drawn) {
        List<double> sample(drawn);
        for (Index k = 0; k < drawn; ++k) sample[k] = value(k * count / drawn);
        std::sort(sample.begin(), sample.end());
        low = sample[drawn / 2 - margin];
        high = sample[drawn / 2 + margin];
    }
    for (;; low = -infinity, high = infinity) {
        constexpr Index chunk = 1 << 14;
        List<List<double>> parts(divide_up(count, chunk));
        std::atomic<Index> lower = 0;
        parallel_chunks(count, chunk, [&](Index begin, Index end) {
            List<double> near(end - begin);
            Index below = 0, kept = 0;
            for (Index i = begin; i < end; ++i) {
                const double x = near[kept] = value(i);
                below += Index{x < low};
                kept += Index{!(x < low)} & Index{!(x > high)};
            }
            lower += below;
            parts[begin / chunk].assign(near.begin(), near.begin() + kept);
        });
        List<double> near;
        for (const List<double>& part : parts) near.insert(near.end(), part.begin(), part.end());
        if (lower > (count - 1) / 2 || count / 2 - lower >= near.size()) continue;
        double *const first = near.data(), *const upper = first + (count / 2 - lower);
        std::nth_element(first, upper, first + near.size());
        return count % 2 == 1 ? *upper : *std::max_element(first, upper) / 2 + *upper / 2;
    }
}

}  // namespace ockham::detail
