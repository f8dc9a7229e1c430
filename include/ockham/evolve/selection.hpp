#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/random.hpp>
#include <ockham/evolve/fitness.hpp>

#include <variant>

namespace ockham {

/// The best of `size` members drawn with replacement. Larger tournaments converge sooner.
struct Tournament {
    Index size = 2;
};

/// A chance that falls linearly with rank (Baker, 1985).
struct RankSelection {
    /// The best member's chance over the average one's, from 1 to 2.
    double pressure = 1.8;
};

/// A chance in proportion to how far the loss is below the worst, so units do not matter.
struct Roulette {};

/// How parents are picked.
using ParentSelection = std::variant<Tournament, RankSelection, Roulette>;

namespace detail {

/// Draws positions in a population that is ordered best first. Each scheme is a distribution over
/// those positions, so one wheel serves all three.
class ParentWheel {
public:
    ParentWheel(const ParentSelection& selection, const List<Fitness>& ranked);

    Index draw(Random& generator) const {
        const double point = generator.uniform() * ends_.back();
        return std::upper_bound(ends_.begin(), ends_.end() - 1, point) - ends_.begin();
    }

private:
    List<double> ends_;
};

}  // namespace detail
}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/evolve/detail/parent_shares.hpp>
#endif
