#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

/// Columns are scanned this many at a time, one to a vector lane.
inline constexpr Index scan_width = 4;

/// The best place to cut a sequence of rows or bins.
struct Cut {
    double gain = -1;
    /// How many lie before the cut; 0 if none is allowed.
    Index position = 0;

    /// Whether this gains more than `earlier` by more than a tie. Gains below `noise` all tie.
    bool beats(const Cut& earlier, double noise) const {
        return position > 0 &&
               (earlier.position == 0 || gain > earlier.gain * (1 + tie_tolerance) + noise);
    }
};

/// Sets lane k of a vector of two or four to `lane(k)`. Given four values at once, GCC inserts
/// them into the old vector, which chains each step of a loop to the one before.
template <class V, class Lane>
[[OCKHAM_ALWAYS_INLINE]] inline void gather(V& to, const Lane& lane) {
    const Pack<LaneType<V>, 2> low = {lane(0), lane(1)};
    if constexpr (lane_count<V> == 2) {
        to = low;
    } else {
        const Pack<LaneType<V>, 2> high = {lane(2), lane(3)};
        to = OCKHAM_SHUFFLE(low, high, 0, 1, 2, 3);
    }
}

/// The first best cut in each lane, kept without a branch.
///
/// A scan has a running sum, not two means, so it uses `split_gain` in a form with one division.
/// Let S be the weighted sum of the left rows' deviations from the node's mean, and L and R the
/// sides' weights. Then
///
///     Δ = S / L + S / R,  and the gain is (L + R) S² / (L R)
template <int Lanes>
class BestCuts {
public:
    using Reals = Pack<double, Lanes>;
    using Masks = Pack<std::int64_t, Lanes>;

    [[OCKHAM_ALWAYS_INLINE]] BestCuts(double weight, double noise)
        : weight_(weight), noise_(noise / weight) {}

    /// Offers the cut at `position` to the lanes in which `allowed` is negative.
    template <bool Weighted>
    [[OCKHAM_ALWAYS_INLINE]] void offer(const Reals& sum, const Reals& left, const Masks& allowed,
                                        const Reals& position) {
        Reals right = weight_ - left;
        if constexpr (Weighted) {  // the difference may be all rounding
            const Reals least = Reals{} + 1e-14 * weight_;
            keep_max(right, least);
        }
        const Reals score = OCKHAM_SELECT(allowed < 0, sum * sum / (left * right), Reals{} - 1);
        const Masks better = score > bar_;
        bar_ = OCKHAM_SELECT(better, score * (1 + tie_tolerance) + noise_, bar_);
        position_ = OCKHAM_SELECT(better, position, position_);
    }

    [[OCKHAM_ALWAYS_INLINE]] void write(Cut* cuts) const {
        const Reals gains = (bar_ - noise_) * (weight_ / (1 + tie_tolerance));
        unrolled<Lanes>([&](int k) OCKHAM_INLINE_LAMBDA {
            cuts[k] = {std::max(gains[k], 0.0), static_cast<Index>(position_[k])};
        });
    }

private:
    Reals bar_ = Reals{} - 1;  // what a later cut has to exceed
    Reals position_ = {};
    double weight_, noise_;
};

}  // namespace ockham::detail
