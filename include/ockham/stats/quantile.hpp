#pragma once

#include <ockham/core/parallel.hpp>
#include <ockham/core/ties.hpp>

#include <algorithm>
#include <functional>
#include <span>

namespace ockham::detail {

struct WeightedValue {
    double value;
    double weight;
};

/// `std::nth_element` by `key`. Its partitions do not branch on the values, which for shuffled ones
/// is several times as fast (Alexandrescu, 2020).
template <class Item, std::invocable<const Item&> Key>
void select_nth(Item* first, Item* nth, Item* last, const Key& key) {
    const auto gather_front = [&](const auto& goes_first) {
        Item* edge = first;
        for (Item* at = first; at != last; ++at) {
            const Item item = *at;
            *at = *edge;
            *edge = item;
            edge += goes_first(std::invoke(key, item)) ? 1 : 0;
        }
        return edge;
    };
    const auto by_key = [&](const Item& a, const Item& b) {
        return std::invoke(key, a) < std::invoke(key, b);
    };
    // Unlucky pivots run out of rounds, and leave the rest to the library's bounded search.
    for (int round = 0; round < 48 && last - first > 32; ++round) {
        constexpr std::ptrdiff_t most = 31;
        const std::ptrdiff_t size = last - first, count = size > 1024 ? most : 5;
        Item sample[most];
        for (std::ptrdiff_t k = 0; k < count; ++k)
            sample[k] = first[(2 * k + 1) * size / (2 * count)];
        // Past the wanted rank, towards the middle, so that it most likely lies in the smaller
        // part.
        Item* const chosen =
            sample + (nth - first) * count / size + (2 * (nth - first) < size ? 1 : -1);
        std::nth_element(sample, chosen, sample + count, by_key);
        const auto pivot = std::invoke(key, *chosen);
        Item* const edge = gather_front([pivot](auto value) { return value < pivot; });
        if (nth < edge) {
            last = edge;
        } else if (edge - first > size / 16) {
            first = edge;
        } else {  // the pivot may have many copies
            first = edge;
            first = gather_front([pivot](auto value) { return value <= pivot; });
            if (nth < first) return;
        }
    }
    std::nth_element(first, nth, last, by_key);
}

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
        select_nth(first, middle, last, [](const WeightedValue& item) { return item.value; });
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
        select_nth(first, upper, first + near.size(), std::identity{});
        return count % 2 == 1 ? *upper : *std::max_element(first, upper) / 2 + *upper / 2;
    }
}

}  // namespace ockham::detail
