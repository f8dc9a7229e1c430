#pragma once

#include <ockham/detail/simd/lanes.hpp>
#include <ockham/neighbors/neighbor.hpp>

#include <algorithm>
#include <bit>

namespace ockham::detail {

/// A rank sort, which has no branch to mispredict: a neighbour's place is the number of smaller
/// keys. A key is the distance as a float, whose bits order as an integer's do, with the lowest 8
/// replaced by the position so that all keys differ. Close distances may thus be left out of order.
struct RankKernel {
    static constexpr Index most = 256;

    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(Neighbor* list, Index count) {
        constexpr Index lanes = lanes_in<float, Bytes>;
        std::int32_t keys[most], ranks[most];
        Neighbor unsorted[most];
        for (std::int32_t i = 0; i < count; ++i) {
            unsorted[i] = list[i];
            keys[i] =
                (std::bit_cast<std::int32_t>(static_cast<float>(list[i].distance)) & ~255) | i;
        }
        for (Index i = count; i < round_up(count, 2 * lanes); ++i) keys[i] = 0;
        for (Index first = 0; first < count; first += 2 * lanes) {
            Ints<lanes> low, high, low_ranks = {}, high_ranks = {};
            load(low, keys + first);
            load(high, keys + first + lanes);
            for (Index i = 0; i < count; ++i) {
                low_ranks -= low > keys[i];
                high_ranks -= high > keys[i];
            }
            store(ranks + first, low_ranks);
            store(ranks + first + lanes, high_ranks);
        }
        for (Index i = 0; i < count; ++i) list[ranks[i]] = unsorted[i];
    }
};

OCKHAM_INLINE void order_neighbors(std::span<Neighbor> list, double tolerance) {
    const Index count = std::ssize(list);
    if (count < 2) return;
    Neighbor* const first = list.data();
    Neighbor* const last = first + count;
    const auto tied = [tolerance](const Neighbor& near, const Neighbor& far) {
        return far.distance <= near.distance * (1 + tolerance);
    };
    if (count > RankKernel::most) {
        std::sort(first, last, [](Neighbor a, Neighbor b) { return a.distance < b.distance; });
    } else {
        dispatch<RankKernel, 32>(first, count);
    }
    bool any_tied = false;
    for (Neighbor* next = first + 1; next < last; ++next) {
        if (!tied(next[-1], *next)) continue;
        // A pair that the rank sort left out of order passes that test too, and is mended here.
        any_tied = true;
        for (Neighbor* at = next; at > first && at->distance < at[-1].distance; --at) {
            std::swap(at[-1], *at);
        }
    }
    for (Neighbor* begin = first; any_tied && begin < last;) {
        Neighbor* end = begin + 1;
        while (end < last && tied(*begin, *end)) ++end;
        if (end - begin > 1)
            std::sort(begin, end, [](Neighbor a, Neighbor b) { return a.row < b.row; });
        begin = end;
    }
}

}  // namespace ockham::detail
