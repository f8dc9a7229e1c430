#pragma once

#include <ockham/evolve/evolve.hpp>
#include <ockham/evolve/vectors.hpp>

namespace ockham {

/// An evolution strategy with self-adapted steps. Its work for each point is linear in the number
/// of coordinates, so it suits thousands of them, but it learns no correlations.
struct EvolutionStrategy {
    /// λ, the points in a generation. Unless set: 8 + 3 ln n, or four for each of `parents`.
    std::optional<Index> children = {};
    /// μ, the points that survive. Unless set: a quarter of the children.
    std::optional<Index> parents = {};
    /// False gives (μ/μ, λ): children scatter about the parents' mean, and replace them. True gives
    /// (μ + λ): each has one parent, and the best of both generations survive.
    bool keep_parents = false;
    /// Whether (μ/μ, λ) also learns a scale for each coordinate.
    bool learn_scales = true;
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
#include <ockham/evolve/detail/self_adaptation.hpp>
#endif
