#pragma once

#include <ockham/detail/simd/lanes.hpp>

#include <algorithm>
#include <bit>

namespace ockham::detail {

/// Moves the rows with the `rank` smallest finite keys to the front, keeping their order, and
/// returns the largest of those keys. The keys are overwritten. Both arrays have room for `count`
/// rounded up to 8, and 0 < `rank` < `count`.
///
/// Quickselect moves data and mispredicts in every round. Here rounds only count, in vectors, to
/// close in on the cut, and the rows move once.
struct SelectKernel {
    static constexpr float beyond = std::numeric_limits<float>::infinity();

    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static float run(float* keys, std::int32_t* rows, Index count,
                                              Index rank) {
        constexpr int lanes = lanes_in<float, Bytes>;
        std::fill(keys + count, keys + round_up(count, lanes),
                  std::numeric_limits<float>::quiet_NaN());
        const auto [cut, surplus] = find_cut<lanes>(keys, count, rank);

        // The rows that go right are stored over the keys that have been read, and copied back at
        // the end. `room` is how many keys that equal the cut may still go left.
        Index left = 0, right = 0,
              room = surplus > 0
                         ? rank - survey<lanes>(keys, count, std::nextafter(cut, -beyond)).at_most
                         : rank;
        for (Index i = 0; i < count; i += lanes) {
            Pack<float, lanes> some;
            Ints<lanes> their_rows;
            load(some, keys + i);
            load(their_rows, rows + i);
            unsigned goes_left = lane_mask(some <= cut);
            if (surplus > 0) {
                for (unsigned tied = lane_mask(some == cut); tied != 0; tied &= tied - 1) {
                    if (--room < 0) goes_left &= ~(tied & -tied);
                }
            }
            compress(rows + left, their_rows, goes_left);
            compress(keys + right, OCKHAM_BITS_AS(their_rows, Pack<float, lanes>),
                     goes_left ^ ((1U << lanes) - 1));
            left += std::popcount(goes_left);
            right = i + lanes - left;
        }
        std::memcpy(rows + rank, keys, static_cast<std::size_t>(count - rank) * sizeof(float));
        return cut;
    }

    /// How many keys are at most a value, and the nearest key on each side of it.
    struct Survey {
        Index at_most;
        float below;
        float above;
    };

    template <int Lanes>
    [[OCKHAM_ALWAYS_INLINE]] static Survey survey(const float* keys, Index count, float value) {
        Pack<float, Lanes> some, below = Pack<float, Lanes>{} - beyond, above = -below;
        Ints<Lanes> at_most = {};
        for (Index i = 0; i < count; i += Lanes) {
            load(some, keys + i);
            const Ints<Lanes> within = some <= value;
            const Pack<float, Lanes> lower = OCKHAM_SELECT(within, some, -beyond),
                                     upper = OCKHAM_SELECT(within, beyond, some);
            at_most -= within;
            below = OCKHAM_SELECT(lower > below, lower, below);
            above = OCKHAM_SELECT(upper < above, upper, above);
        }
        return {fold_lanes<Fold::sum>(at_most), fold_lanes<Fold::max>(below),
                fold_lanes<Fold::min>(above)};
    }

    /// The `rank`-th smallest key, and how many more than `rank` keys are at most it.
    template <int Lanes>
    [[OCKHAM_ALWAYS_INLINE]] static std::pair<float, Index> find_cut(const float* keys, Index count,
                                                                     Index rank) {
        Pack<float, Lanes> some, lows = Pack<float, Lanes>{} + beyond, highs = -lows;
        for (Index i = 0; i < count; i += Lanes) {
            load(some, keys + i);
            lows = OCKHAM_SELECT(some < lows, some, lows);
            highs = OCKHAM_SELECT(some > highs, some, highs);
        }
        // The cut is in [low, high]; `before` keys are below that, and `through` not above it.
        float low = fold_lanes<Fold::min>(lows), high = fold_lanes<Fold::max>(highs);
        Index before = 0, through = count;
        for (int round = 1; low < high && through > rank; ++round) {
            const float share = (static_cast<float>(rank - before) - 0.5F) /
                                static_cast<float>(through - before - 1);
            float guess = low * (1 - share) + high * share;
            // Interpolation crawls on skewed keys, so later rounds also halve the floats between.
            if (round > 4 && round % 2 == 1) guess = halfway(low, high);
            if (!(guess >= low && guess < high)) guess = low;
            const Survey found = survey<Lanes>(keys, count, guess);
            const bool enough = found.at_most >= rank;
            high = enough ? found.below : high;
            through = enough ? found.at_most : through;
            low = enough ? low : found.above;
            before = enough ? before : found.at_most;
        }
        return {high, through - rank};
    }

    /// A float with as many floats between it and `low` as `high`, or 0 if their signs differ.
    static float halfway(float low, float high) {
        if (low < 0 && high > 0) return 0;
        const auto bits = (std::bit_cast<std::uint32_t>(std::abs(low)) +
                           std::bit_cast<std::uint32_t>(std::abs(high))) /
                          2;
        return low < 0 ? -std::bit_cast<float>(bits) : std::bit_cast<float>(bits);
    }
};

}  // namespace ockham::detail
