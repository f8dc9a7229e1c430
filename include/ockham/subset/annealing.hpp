#pragma once

#include <ockham/subset/search.hpp>

namespace ockham {

/// Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983): tries one random move an iteration,
/// and takes one that raises the loss by d with chance exp(-d / temperature).
struct Annealing {
    Start start = Start::random();
    Moves moves = all_moves;
    /// The first and last temperatures, between which it cools geometrically over the iterations.
    /// Their unit is the median change of loss over moves from the start, so any criterion suits.
    double first_temperature = 1;
    double last_temperature = 1e-3;
    std::uint64_t seed = 0;

    /// Moves through `search`, which keeps the best subset that it scores.
    void run(SubsetSearch& search) const;

private:
    std::optional<Subset> random_move(const SubsetSpace& space, const Subset& from,
                                      Random& generator) const;

    double typical_change(SubsetSearch& search, const Subset& from, Random& generator) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/subset/detail/annealing_walk.hpp>
#endif
