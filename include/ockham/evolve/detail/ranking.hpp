#pragma once

#include <ockham/evolve/fitness.hpp>

namespace ockham::detail {

OCKHAM_INLINE List<Index> ranking(const List<Fitness>& all) {
    // Being tied is not transitive, so sort exactly, then restore the order within each run of
    // ties.
    List<Index> order = first_indices(all.size());
    std::sort(order.begin(), order.end(),
              [&](Index i, Index j) { return outranks(all[i], all[j]); });
    for (auto first = order.begin(); first != order.end();) {
        const auto last =
            std::find_if(first, order.end(), [&](Index i) { return all[*first].beats(all[i]); });
        std::sort(first, last);
        first = last;
    }
    return order;
}

}  // namespace ockham::detail
