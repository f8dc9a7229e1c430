#pragma once

#include <ockham/evolve/permutation.hpp>

namespace ockham {

/// Round trips through cities: their length, and 2-opt as a local search for `Permutation`.
class Tours {
public:
    /// Takes the finite, symmetric distances between all cities.
    explicit Tours(Eigen::MatrixXd distances);

    Index cities() const { return distances_.rows(); }
    double distance(Index from, Index to) const { return distances_(to, from); }
    /// The other cities, nearest first.
    const std::vector<Index>& nearest(Index city) const { return nearest_[city]; }

    /// The length of the trip through `tour` and back to its start.
    double length(const std::vector<Index>& tour) const;

    /// Reverses stretches of `tour` until no reversal shortens it (Croes, 1958). The result starts
    /// at city 0 and goes to the lower of its neighbours, so that equal trips are equal genomes.
    void two_opt(std::vector<Index>& tour) const;

private:
    struct Ring;

    bool shorten_at(Ring& ring, Index a, Index direction) const;

    Eigen::MatrixXd distances_;
    detail::List<detail::List<Index>> nearest_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/evolve/detail/tour_moves.hpp>
#endif
