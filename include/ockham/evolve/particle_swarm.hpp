#pragma once

#include <ockham/evolve/evolve.hpp>
#include <ockham/evolve/vectors.hpp>

namespace ockham {

/// Particles that are drawn to the best points that they and their neighbours have seen. A swarm
/// that has settled is scattered afresh.
struct ParticleSwarm {
    Index particles = 20;
    /// How many on each side, in a ring, a particle hears from. More converge sooner.
    Index neighbors = 2;
    /// Points to put in the first generation.
    std::vector<RealVector::Genome> starts = {};
    /// An iteration is a generation.
    Limits limits = {};
    /// The most calls of the fitness function. Without a limit on iterations or seconds: 10,000 for
    /// each coordinate.
    std::optional<Index> evaluations = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;

    /// For `Optimizer`.
    detail::StartedSearch<RealVector::Genome> start(const RealVector& box) const;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/evolve/detail/swarm_flight.hpp>
#endif
