#pragma once

#include <ockham/evolve/vectors.hpp>
#include <ockham/subset/genetic.hpp>

namespace ockham {

namespace detail {

/// Subsets as bit strings over the optional columns, repaired so that every child is allowed.
struct SubsetEncoding {
    using Genome = Subset;

    const SubsetSpace* space;
    BitString bits;

    Subset draw(Random& generator) const { return space->draw(generator); }

    Subset cross(const Subset& mother, const Subset& father, Random& generator) const {
        return decode(bits.cross(encode(mother), encode(father), generator), generator);
    }

    void mutate(Subset& subset, Random& generator) const {
        BitString::Genome genes = encode(subset);
        bits.mutate(genes, generator);
        subset = decode(genes, generator);
    }

private:
    BitString::Genome encode(const Subset& subset) const {
        BitString::Genome genes;
        genes.reserve(space->optional().size());
        for (const Index column : space->optional()) genes.push_back(holds(subset, column));
        return genes;
    }

    Subset decode(const BitString::Genome& genes, Random& generator) const {
        std::vector<Index> chosen;
        for (std::size_t i = 0; i < genes.size(); ++i) {
            if (genes[i]) chosen.push_back(space->optional()[i]);
        }
        return space->repair(united(std::move(chosen), space->forced()), generator);
    }
};

}  // namespace detail

OCKHAM_INLINE void Genetic::run(SubsetSearch& search) const {
    detail::require_mutations("Genetic", mutations);
    search.default_limits({.iterations = 500, .patience = 30});
    const SubsetSpace& space = search.space();
    Random generator(seed, 1);
    Subset leader = space.repair(space.first(start), generator);
    Population population(detail::SubsetEncoding{&space, {std::ssize(space.optional()), mutations}},
                          breeding, seed, {leader});
    do {
        population.advance([&](std::span<Individual<Subset>> children) {
            std::vector<Subset> subsets;
            for (const Individual<Subset>& child : children) subsets.push_back(child.genome);
            const std::vector<double> losses = search.losses(subsets, leader);
            for (std::size_t i = 0; i < losses.size(); ++i) children[i].fitness = losses[i];
        });
        leader = population.members().front().genome;
    } while (search.step(leader));

    const StopReason reason = search.stop_reason();
    if (polish && (reason == StopReason::patience || reason == StopReason::iterations)) {
        climb(search);
    }
}

OCKHAM_INLINE void Genetic::climb(SubsetSearch& search) {
    Subset here;
    do {
        here = search.best().columns;
        search.visit(here);
        if (search.out_of_time()) return;
        search.losses(search.space().neighbors(here, all_moves), here);
    } while (search.best().columns != here);
}

}  // namespace ockham
