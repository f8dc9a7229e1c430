#pragma once

#include <ockham/core/simd.hpp>
#include <ockham/core/ties.hpp>

#include <array>
#include <bit>
#include <cstdint>

namespace ockham::detail {

/// Whether a value leaves its last binary digits unused, as integers and halves do.
template <Real T>
bool looks_exact(T value) {
    if constexpr (std::same_as<T, float>) {
        return (std::bit_cast<std::uint32_t>(value) & 0x3f) == 0;
    } else {
        return (std::bit_cast<std::uint64_t>(value) & 0x3ff) == 0;
    }
}

/// The threshold midway between two values: low <= threshold < high.
///
/// A query that lies midway is a tie, and goes left. If the values have been rounded, as by a
/// change of units, so has that query, and the threshold is raised by enough to keep it left.
template <Real T>
T midway(T low, T high) {
    const double half_gap = double{high} / 2 - double{low} / 2;
    const double size = std::max(std::abs(low), std::abs(high));
    const double rounding =
        tie_tolerance / 2 * half_gap + 2 * double{std::numeric_limits<T>::epsilon()} * size;
    const double slack =
        looks_exact(low) && looks_exact(high) ? 0 : std::min(rounding, half_gap / 4);
    const auto threshold = static_cast<T>(double{low} / 2 + double{high} / 2 + slack);
    return threshold >= low && threshold < high ? threshold : low;
}

/// Up to 255 ascending thresholds, which turn a number into a byte.
class Ladder {
public:
    static constexpr Index capacity = 255;

    Ladder() { rungs_.fill(infinity); }
    Index size() const { return size_; }
    double operator[](Index i) const { return rungs_.data()[i]; }
    void push_back(double threshold) { rungs_.data()[size_++] = threshold; }

    /// Writes how many thresholds lie below each of `count` cells, or `if_missing` for NaN.
    template <Real T>
    [[gnu::flatten]] void rank(const T* cells, Index stride, Index count, std::uint8_t if_missing,
                               std::uint8_t* ranks) const {
        // Binary searches without branches, eight at a time to overlap their loads.
        constexpr int lanes = 8;
        const double* rungs = rungs_.data();
        const auto first_step = static_cast<Index>(std::bit_floor(static_cast<unsigned>(size_)));
        for (Index first = 0; first < count; first += lanes) {
            double x[lanes];
            Index below[lanes] = {};
            unrolled<lanes>([&](int k) { x[k] = cells[std::min(first + k, count - 1) * stride]; });
            for (Index step = first_step; step > 0; step /= 2) {
                const double* probes = rungs + step - 1;
                unrolled<lanes>([&](int k) { below[k] += -Index{x[k] > probes[below[k]]} & step; });
            }
            unrolled<lanes>([&](int k) {
                if (first + k >= count) return;
                ranks[first + k] =
                    std::isnan(x[k]) ? if_missing : static_cast<std::uint8_t>(below[k]);
            });
        }
    }

private:
    std::array<double, capacity> rungs_;
    Index size_ = 0;
};

}  // namespace ockham::detail
