#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/core/ties.hpp>
#include <ockham/evolve/tours.hpp>

namespace ockham {

/// A tour, with the position of each city in it.
struct Tours::Ring {
    detail::List<Index> positions;
    detail::List<Index> order;

    Index wrap(Index position) const {
        if (position < 0) return position + order.size();
        return position < order.size() ? position : position - order.size();
    }
    Index beside(Index city, Index direction) const {
        return order[wrap(positions[city] + direction)];
    }

    /// Reverses the cities from `first` on to `last`, or the others if they are fewer.
    void reverse(Index first, Index last) {
        Index i = positions[first], j = positions[last], count = wrap(j - i) + 1;
        if (2 * count > order.size()) {
            i = wrap(std::exchange(j, wrap(i - 1)) + 1);
            count = order.size() - count;
        }
        for (; count > 1; count -= 2, i = wrap(i + 1), j = wrap(j - 1)) {
            std::swap(order[i], order[j]);
            positions[order[i]] = i;
            positions[order[j]] = j;
        }
    }
};

OCKHAM_INLINE Tours::Tours(Eigen::MatrixXd distances)
    : distances_(std::move(distances)), nearest_(cities()) {
    detail::require(distances_.cols() == cities() && cities() > 0, "the distances are ", cities(),
                    " by ", distances_.cols(), ", but must be square and not empty");
    for (Index a = 0; a < cities(); ++a) {
        for (Index b = 0; b < cities(); ++b) {
            detail::require(std::isfinite(distance(a, b)) && distance(a, b) == distance(b, a),
                            "the distance from ", a, " to ", b, " is ", distance(a, b),
                            " and back is ", distance(b, a), ", but they must be finite and equal");
            if (b != a) nearest_[a].push_back(b);
        }
        detail::sort_by(nearest_[a], [&](Index b) { return distance(a, b); });
    }
}

OCKHAM_INLINE double Tours::length(const std::vector<Index>& tour) const {
    Permutation{cities()}.check(tour);
    double total = 0;
    for (Index from = tour.back(); const Index to : tour) {
        total += distance(std::exchange(from, to), to);
    }
    return total;
}

OCKHAM_INLINE void Tours::two_opt(std::vector<Index>& tour) const {
    Ring ring{detail::positions_in(tour, cities()), tour};
    for (bool shortened = true; shortened;) {
        shortened = false;
        for (Index city = 0; city < cities(); ++city) {
            while (shorten_at(ring, city, 1) || shorten_at(ring, city, -1)) shortened = true;
        }
    }
    const Index direction = ring.beside(0, 1) < ring.beside(0, -1) ? 1 : -1;
    for (Index next = 0; Index& city : tour) {
        city = std::exchange(next, ring.beside(next, direction));
    }
}

/// A 2-opt move: replaces the edges ab and cd by ac and bd, if that is shorter. Then some new
/// edge is shorter than the old one at the same city, so it is enough to try each c that is
/// nearer to a than b is (Bentley, 1992).
OCKHAM_INLINE bool Tours::shorten_at(Ring& ring, Index a, Index direction) const {
    const Index b = ring.beside(a, direction);
    for (const Index c : nearest_[a]) {
        if (distance(a, c) >= distance(a, b)) break;
        const Index d = ring.beside(c, direction);
        if (detail::clearly_lower(distance(a, c) + distance(b, d),
                                  distance(a, b) + distance(c, d))) {
            ring.reverse(direction > 0 ? b : c, direction > 0 ? c : b);
            return true;
        }
    }
    return false;
}

}  // namespace ockham
