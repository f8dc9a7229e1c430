#pragma once

#include <ockham/symbolic/detail/island.hpp>
#include <ockham/symbolic/detail/island_partition.hpp>

namespace ockham::detail::symbolic {

/// The guided search, as an island model: several populations evolve apart, each by its own plan,
/// and one that stalls is replaced. They exchange formulas only through the Pareto front.
class Archipelago {
public:
    Archipelago(const Problem& problem, const Breeding& breeding, std::uint64_t seed,
                const IslandPartition& partition)
        : problem_(problem),
          scaling_(problem.primitives),
          planner_(problem, scaling_, Random(seed)),
          breeding_(breeding),
          first_(partition.first()) {
        for (Index k = first_; k < partition.last(); ++k) {
            sites_.push_back({Random(seed, static_cast<std::uint64_t>(k + 2))});
        }
    }

    /// One round, in which every island spends `quanta` fixed amounts of counted work. Each starts
    /// from a copy of the front, and the copies are merged in order, so threads do not affect the
    /// result.
    void advance(ParetoFront& front, Index quanta) {
        List<ParetoFront> found(sites_.size(), front);
        parallel_for(sites_.size(), [&](Index k) {
            auto& [generator, island, credit] = sites_[k];
            for (credit += work_quantum * static_cast<double>(quanta); credit > 0;) {
                if (island && !island->finished()) {
                    credit += island->work();
                } else {
                    const IslandPlan plan = planner_(first_ + k, !island, found[k], generator);
                    island = std::make_unique<Island>(problem_, scaling_, plan, breeding_,
                                                      Random(generator.bits()));
                }
                island->advance(found[k]);
                credit -= island->work();
            }
        });
        for (const ParetoFront& candidates : found) front.offer_all(candidates);
    }

private:
    static constexpr double work_quantum = 2.5e6;

    /// The place of one island, and of each successor to it.
    struct Site {
        Random generator;
        std::unique_ptr<Island> island = {};
        /// The work that its island may still do in this round. An overrun is repaid in the next.
        double credit = 0;
    };

    const Problem& problem_;
    VariableScaling scaling_;
    IslandPlanner planner_;
    Breeding breeding_;
    Index first_;  // the number of the first island
    List<Site> sites_;
};

}  // namespace ockham::detail::symbolic
