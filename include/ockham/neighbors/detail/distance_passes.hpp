#pragma once

#include <ockham/neighbors/detail/distance.hpp>

#include <bit>

namespace ockham::detail {

/// Vector passes over one query's keys. A key ranks a training row: it is the squared Euclidean
/// distance to it, or the Manhattan distance, in float.
struct DistancePasses {
    /// Rows are dealt into this many groups, and padded to a multiple of it.
    static constexpr Index groups = 32;

    /// Sets keys = base + one column's term of the distance. Returns an upper bound on the k-th
    /// lowest key, which is seldom much above it: the k-th lowest of the groups' minima.
    template <Distance Kind>
    struct Add {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static float run(const float* base, const float* column,
                                                  float query, Index rows, Index k, float* keys) {
            constexpr int lanes = lanes_in<float, Bytes>, vectors = groups / lanes;
            using Floats = Pack<float, lanes>;
            const Floats none = Floats{} + std::numeric_limits<float>::infinity();
            Floats lowest[vectors], key, value;
            unrolled<vectors>([&](auto v) { lowest[v] = none; });
            for (Index i = 0; i < rows; i += groups) {
                unrolled<vectors>([&](auto v) {
                    load(key, base + i + v * lanes);
                    load(value, column + i + v * lanes);
                    add_difference<Kind>(key, query - value);
                    store(keys + i + v * lanes, key);
                    keep_min(lowest[v], key);
                });
            }
            float minima[groups];
            Ints<lanes> at_most[vectors] = {};
            unrolled<vectors>([&](auto v) { store(minima + v * lanes, lowest[v]); });
            for (const float minimum : minima) {
                unrolled<vectors>([&](auto v) { at_most[v] -= lowest[v] >= minimum; });
            }
            Floats enough = none;
            unrolled<vectors>([&](auto v) {
                key = OCKHAM_SELECT(at_most[v] >= static_cast<std::int32_t>(k), lowest[v], none);
                keep_min(enough, key);
            });
            return fold_lanes<Fold::min>(enough);
        }
    };

    /// Lists the rows whose key is at most `limit`, and returns their number, or -1 past `most`.
    struct Collect {
        template <int Bytes>
        [[OCKHAM_ALWAYS_INLINE]] static Index run(const float* keys, Index rows, float limit,
                                                  Index most, Neighbor* found) {
            constexpr int lanes = lanes_in<float, Bytes>;
            Pack<float, lanes> key;
            Index count = 0;
            for (Index i = 0; i < rows; i += groups) {
                unsigned mask = 0;
                unrolled<groups / lanes>([&](auto v) {
                    load(key, keys + i + v * lanes);
                    const Ints<lanes> within = key <= limit;
                    mask |= lane_mask(within) << (v * lanes);
                });
                for (; mask != 0; mask &= mask - 1) {
                    if (count == most) return -1;
                    found[count++].row = i + std::countr_zero(mask);
                }
            }
            return count;
        }
    };
};

}  // namespace ockham::detail
