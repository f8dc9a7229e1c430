#pragma once

#include <ockham/symbolic/detail/island.hpp>
#include <ockham/symbolic/detail/island_partition.hpp>

namespace ockham::detail::symbolic {

/// The guided search: islands with different plans, each replaced when it stalls. Formulas migrate
/// by way of the front.
class Archipelago {
public:
    Archipelago(const Problem& problem, const Breeding& breeding, std::uint64_t seed,
                const IslandPartition& partition)
        : problem_(problem),
          units_(problem.language),
          planner_(problem, units_, Random(seed)),
          breeding_(breeding),
          first_(partition.first()) {
        for (Index k = first_; k < partition.last(); ++k) {
            sites_.push_back({Random(seed, static_cast<std::uint64_t>(k + 2))});
        }
    }

    /// One round, in which every island does `shifts` times the same amount of work. Each sees the
    /// front as it stood before the round, so the result does not depend on the threads.
    void advance(Front& front, Index shifts) {
        List<Front> found(sites_.size(), front);
        parallel_for(sites_.size(), [&](Index k) {
            auto& [generator, island, credit] = sites_[k];
            for (credit += work_per_shift * static_cast<double>(shifts); credit > 0;) {
                if (island && !island->finished()) {
                    credit += island->work();
                } else {
                    const Plan plan = planner_(first_ + k, !island, found[k], generator);
                    island = std::make_unique<Island>(problem_, units_, plan, breeding_,
                                                      Random(generator.bits()));
                }
                island->advance(found[k]);
                credit -= island->work();
            }
        });
        for (const Front& news : found) front.offer_all(news);
    }

private:
    static constexpr double work_per_shift = 2.5e6;

    struct Site {
        Random generator;
        std::unique_ptr<Island> island = {};
        /// The work that it may still do. An overrun is taken from the next round.
        double credit = 0;
    };

    const Problem& problem_;
    WorkingUnits units_;
    Planner planner_;
    Breeding breeding_;
    Index first_;  // the number of the first island
    List<Site> sites_;
};

}  // namespace ockham::detail::symbolic
