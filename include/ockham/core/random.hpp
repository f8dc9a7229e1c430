#pragma once

#include <ockham/core/types.hpp>

#include <cmath>
#include <cstdint>
#include <numbers>
#include <ranges>

namespace ockham {

/// SplitMix64 (Steele, Lea and Flood, 2014) with its own distributions, because those of the
/// standard library differ between platforms.
class Random {
public:
    /// Generators with one seed and different streams are unrelated: give each task its own.
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0) : state_(seed ^ mix(stream)) {}

    /// 64 random bits.
    std::uint64_t bits() { return mix(state_ += 0x9e3779b97f4a7c15); }

    /// An integer in [0, count), for count > 0. The bias is below count / 2^64.
    Index below(Index count) {
        return static_cast<Index>(detail::high_product(bits(), static_cast<std::uint64_t>(count)));
    }

    /// A number in [0, 1).
    double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

    /// A number between `low` and `high`.
    double uniform(double low, double high) { return low + (high - low) * uniform(); }

    /// True with the given probability.
    bool chance(double probability) { return uniform() < probability; }

    /// A standard normal number, by the Box-Muller transform.
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - uniform()));
        return radius * std::cos(2 * std::numbers::pi * uniform());
    }

    /// Puts `items` in a uniformly random order (Fisher-Yates).
    template <std::ranges::random_access_range Items>
    void shuffle(Items&& items) {
        const auto first = std::ranges::begin(items);
        for (Index count = std::ranges::ssize(items); count > 1; --count) {
            std::ranges::iter_swap(first + (count - 1), first + below(count));
        }
    }

private:
    static constexpr std::uint64_t mix(std::uint64_t z) {
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    std::uint64_t state_;
};

}  // namespace ockham
