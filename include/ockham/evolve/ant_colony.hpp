#pragma once

#include <ockham/evolve/evolve.hpp>
#include <ockham/evolve/tours.hpp>

namespace ockham {

/// What makes an order good, and so what ants mark.
enum class Trail {
    /// Which items are side by side, in a ring that may run either way: round trips.
    edges,
    /// Which item comes first, and which follows which: sequences with changeover costs.
    successors,
    /// Which item is in which place: assignments and schedules.
    positions
};

/// The MAX-MIN ant system. Ants build orders item by item, along trails that the best orders lay.
struct AntColony {
    /// The orders in a generation.
    Index ants = 25;
    /// The share of a trail that fades in each generation. More converges sooner.
    double evaporation = 0.2;
    Trail trail = Trail::edges;
    /// For round trips: ants then prefer near cities, and the local search is 2-opt unless set.
    std::optional<Tours> tours = {};
    /// Orders to put in the first generation.
    std::vector<Permutation::Genome> starts = {};
    /// Improves each order in place before it is scored. Called from several threads. Without
    /// one, most ants try a small change to the best order instead of building their own.
    std::function<void(Permutation::Genome&, Random&)> local_search = {};
    /// An iteration is a generation.
    Limits limits = {};
    /// The most calls of the fitness function. Without a limit on iterations or seconds: 1,000 for
    /// each item.
    std::optional<Index> evaluations = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;

    /// For `Optimizer`.
    detail::StartedSearch<Permutation::Genome> start(const Permutation& orders) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/evolve/detail/pheromone_trails.hpp>
#endif
