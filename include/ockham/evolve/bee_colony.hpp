#pragma once

#include <ockham/evolve/evolve.hpp>
#include <ockham/evolve/vectors.hpp>

namespace ockham {

/// The artificial bee colony. It changes one coordinate at a time, so it suits rugged functions
/// whose coordinates act nearly independently.
struct BeeColony {
    /// The points that are kept, and those tried in each generation.
    Index sources = 20;
    /// A point is given up after this many failures in a row. Unless set: `sources` times n.
    std::optional<Index> trials = {};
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
#include <ockham/evolve/detail/foraging.hpp>
#endif
