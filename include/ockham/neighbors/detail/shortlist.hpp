#pragma once

#include <ockham/core/error.hpp>
#include <ockham/neighbors/detail/point_store.hpp>
#include <ockham/neighbors/detail/scratch.hpp>

#include <bit>

namespace ockham::detail {

/// The error of a search's approximate keys. For a true distance d in the metric's unit, let a be
/// the key, or its root for Euclidean distance. Then |a - scale × d| ≤ relative × a + absolute.
struct KeyError {
    float relative;
    float absolute;
    double scale = 1;
};

/// The points that may yet be among one query's nearest.
///
/// A heap of the best k mispredicts a branch or more for each point that enters it. Here vectors of
/// approximate keys are compared with a bound, and those within it are appended without a branch.
/// Now and then the bound is lowered to one that k keys meet, widened by the keys' error so that no
/// true neighbour is lost. The few survivors are measured exactly at the end.
template <Real T>
class Shortlist {
public:
    /// The most points that may be offered between two calls of `shorten_if_due`.
    static constexpr Index burst = 32;

    Shortlist(const PointStore<T>& store, const Request& request)
        : store_(&store), request_(request), squared_(store.metric().kind == Distance::euclidean) {
        reserve(std::min<Index>(2 * request.k + 32, 512));
    }

    /// Begins a query. The bound is lowered whenever `slack` more than k points are listed.
    void start(const T* query, const KeyError& error, Index slack) {
        query_ = query;
        error_ = error;
        slack_ = slack;
        count_ = 0;
        due_ = std::min(std::max<Index>(request_.k, 4), capacity_);
        bound_ = least_ = std::numeric_limits<float>::infinity();
        if (request_.radius == infinity) return;
        const ScaledDistance<T>& metric = store_->metric();
        lower_bound_to(
            static_cast<float>(metric.key_of(request_.radius / metric.unit * error.scale)));
    }

    Index k() const { return request_.k; }
    /// No point whose key is above this is wanted.
    float bound() const { return bound_; }

    /// Records that k points have keys of at most `key`. The k-th true distance is then within one
    /// error of it, and the key of any nearer point within another.
    [[OCKHAM_ALWAYS_INLINE]] void lower_bound_to(float key) {
        const float stretch = 1 + 3 * error_.relative, margin = 2 * stretch * error_.absolute;
        float widened = key * stretch * stretch + std::numeric_limits<float>::min();
        if (margin > 0) {
            widened = (squared_ ? std::sqrt(key) : key) * stretch + margin;
            if (squared_) widened *= widened;
        }
        bound_ = std::min(bound_, widened);
    }

    /// For k = 1: records a key, and empties the list if that leaves all of it beyond the bound.
    [[OCKHAM_ALWAYS_INLINE]] void found_nearest(float key) {
        lower_bound_to(key);
        count_ = least_ > bound_ ? 0 : count_;
        least_ = std::min(least_, key);
    }

    /// Lists the lanes that `mask` marks; they hold the slots from `first_slot` on.
    template <class V>
    [[OCKHAM_ALWAYS_INLINE]] void offer(const V& keys, Index first_slot, unsigned mask) {
        Ints<lane_count<V>> slots;
        count_lanes(slots);
        slots += static_cast<std::int32_t>(first_slot);
        const Index count = count_;
        compress(keys_.get() + count, keys, mask);
        compress(slots_.get() + count, slots, mask);
        count_ = count + std::popcount(mask);
    }

    /// Offers a point whose key the search cannot approximate.
    void offer_exactly(std::int32_t slot) {
        if (store_->erased(slot)) return;
        Neighbor point[4];
        store_->measure(query_, &slot, 1, point);
        const auto key =
            static_cast<float>(store_->metric().key_of(point[0].distance * error_.scale));
        offer(Pack<float, 1>{key}, slot, key <= bound_ ? 1 : 0);
        shorten_if_due();
    }

    /// Call after each burst of offers.
    [[OCKHAM_ALWAYS_INLINE]] void shorten_if_due() {
        if (count_ >= due_) shorten();
    }

    /// The answer, nearest first, in the user's units. Valid until the next `start`.
    [[OCKHAM_NEVER_INLINE]] std::span<Neighbor> finish() {
        if (count_ > round_up(request_.k, 4))
            dispatch<TightenKernel, 32>(*this, count_ > request_.k + request_.k / 8 + 3);
        std::span<Neighbor> nearest = measure_and_order();
        for (Neighbor& point : nearest) point.distance *= store_->metric().unit;
        require(request_.radius < infinity ||
                    (std::ssize(nearest) == request_.k && nearest.back().distance < infinity),
                "a query is so far from the points that its distances overflow");
        const double reach = request_.radius * (1 + store_->metric().tolerance);
        while (!nearest.empty() && nearest.back().distance > reach) {
            nearest = nearest.first(nearest.size() - 1);
        }
        return nearest;
    }

private:
    /// Lowers the bound if asked to, and drops the points beyond it.
    struct TightenKernel {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static void run(Shortlist& list, bool lower) {
            constexpr int lanes = lanes_in<float, Bytes>;
            float* keys = list.keys_.get();
            std::int32_t* slots = list.slots_.get();
            const Index count = list.count_;
            Pack<float, lanes> some = {};
            store(keys + count, some + std::numeric_limits<float>::quiet_NaN());
            if (lower) list.lower_bound_to(near_kth<lanes>(keys, count, list.request_.k));

            const float bound = list.bound_;
            Index kept = 0;
            for (Index i = 0; i < count; i += lanes) {
                Ints<lanes> their_slots;
                load(some, keys + i);
                load(their_slots, slots + i);
                const unsigned mask = lane_mask(some <= bound);
                compress(keys + kept, some, mask);
                compress(slots + kept, their_slots, mask);
                kept += std::popcount(mask);
            }
            list.count_ = kept;
        }

        /// A value that k keys, and not many more, are at most: the keys are counted against two
        /// vectors of evenly spaced thresholds, and again within the step that k falls in.
        template <int Lanes>
        [[OCKHAM_ALWAYS_INLINE]] static float near_kth(const float* keys, Index count, Index k) {
            Pack<float, Lanes> some, highs = {}, lows = highs + keys[0], steps;
            for (Index i = 0; i < count; i += Lanes) {
                load(some, keys + i);
                lows = OCKHAM_SELECT(some < lows, some, lows);
                highs = OCKHAM_SELECT(some > highs, some, highs);
            }
            float low = fold_lanes<Fold::min>(lows), high = fold_lanes<Fold::max>(highs);
            if (k == 1) return low;
            count_lanes(steps);
            for (int round = 0; round < 6 && low < high; ++round) {
                const float step = (high - low) * (1.0F / (2 * Lanes + 1));
                const Pack<float, Lanes> lower = low + (steps + 1) * step,
                                         upper = lower + Lanes * step;
                Ints<Lanes> below_lower = {}, below_upper = {};
                for (Index i = 0; i < count; ++i) {
                    below_lower -= keys[i] <= lower;
                    below_upper -= keys[i] <= upper;
                }
                float limits[2 * Lanes + 2];
                std::int32_t counts[2 * Lanes + 1];
                limits[0] = low;
                store(limits + 1, lower);
                store(limits + 1 + Lanes, upper);
                limits[2 * Lanes + 1] = high;
                store(counts, below_lower);
                store(counts + Lanes, below_upper);
                counts[2 * Lanes] = static_cast<std::int32_t>(count);
                const auto enough = static_cast<std::int32_t>(k);
                const int first = std::popcount(lane_mask(below_lower < enough) |
                                                lane_mask(below_upper < enough) << Lanes);
                low = limits[first];
                high = limits[first + 1];
                if (counts[first] <= k + k / 4 + 4) break;
            }
            return high;
        }
    };

    [[OCKHAM_NEVER_INLINE]] void shorten() {
        const Index k = request_.k;
        if (count_ >= k) dispatch<TightenKernel, 32>(*this, true);
        if (count_ >= 2 * k + 32) {
            keep_true_nearest();
        } else if (count_ >= capacity_) {
            reserve(std::min(2 * count_, 2 * k + 32));
        }
        due_ = std::min(capacity_, std::max(count_, k) + slack_);
    }

    /// Where many keys are too close to tell apart, only exact distances can shorten the list.
    void keep_true_nearest() {
        const std::span<Neighbor> nearest = measure_and_order();
        std::ranges::sort(nearest, {}, &Neighbor::row);
        Index kept = 0;
        for (Index i = 0; i < count_; ++i) {
            const std::int32_t slot = slots_.get()[i];
            slots_.get()[kept] = slot;
            keys_.get()[kept] = keys_.get()[i];
            if (std::ranges::binary_search(nearest, store_->row(slot), {}, &Neighbor::row)) ++kept;
        }
        count_ = kept;
    }

    std::span<Neighbor> measure_and_order() {
        store_->measure(query_, slots_.get(), count_, found_.get());
        if (count_ > 1)
            order_neighbors({found_.get(), found_.get() + count_}, store_->metric().tolerance);
        return {found_.get(), found_.get() + std::min(count_, request_.k)};
    }

    void reserve(Index capacity) {
        keys_.grow(count_, capacity + 2 * burst);
        slots_.grow(count_, capacity + 2 * burst);
        found_.grow(0, capacity + 2 * burst);
        capacity_ = capacity;
    }

    const PointStore<T>* store_;
    Request request_;
    bool squared_;
    const T* query_ = nullptr;
    KeyError error_ = {};
    float bound_ = 0;
    float least_ = 0;  // of the keys given to found_nearest
    Index count_ = 0;
    Index due_ = 0;
    Index slack_ = 0;
    Index capacity_ = 0;
    Scratch<float> keys_;
    Scratch<std::int32_t> slots_;
    Scratch<Neighbor> found_;
};

}  // namespace ockham::detail
