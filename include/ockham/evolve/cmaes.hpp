#pragma once

#include <ockham/evolve/evolve.hpp>
#include <ockham/evolve/vectors.hpp>

namespace ockham {

/// The covariance matrix adaptation evolution strategy: the first choice for real vectors. It draws
/// points from a normal distribution that learns the scales and correlations of the coordinates.
struct Cmaes {
    /// The points in a generation, which restarts double. Unless set: 4 + 3 ln n.
    std::optional<Index> population = {};
    /// The first standard deviation of each coordinate, as a share of its range.
    double step = 0.2;
    /// How often to begin again after converging. Unless set: until a limit is reached.
    std::optional<Index> restarts = {};
    /// Where the first runs begin, one each. Later ones begin at random.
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
#include <ockham/evolve/detail/covariance_adaptation.hpp>
#endif
