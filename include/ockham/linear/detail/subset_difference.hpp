#pragma once

#include <ockham/core/subset_scorer.hpp>

#include <algorithm>
#include <span>

namespace ockham::detail {

/// Two subsets without the columns that both begin and end with. Little is left of neighbours.
inline std::pair<std::span<const Index>, std::span<const Index>> differing_parts(const Subset& a,
                                                                                 const Subset& b) {
    const auto [first_a, first_b] = std::mismatch(a.begin(), a.end(), b.begin(), b.end());
    const auto [last_a, last_b] = std::mismatch(a.rbegin(), std::reverse_iterator(first_a),
                                                b.rbegin(), std::reverse_iterator(first_b));
    return {{first_a, last_a.base()}, {first_b, last_b.base()}};
}

}  // namespace ockham::detail
