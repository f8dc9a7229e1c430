#pragma once

#include <ockham/evolve/population.hpp>
#include <ockham/subset/search.hpp>

namespace ockham {
/// The genetic algorithm of evolve/ on subsets. An iteration is a generation; unless the limits
/// say otherwise there are at most 500, with a patience of 30.
struct Genetic {
    Breeding breeding = {};
    /// The mean number of columns that a mutation toggles.
    double mutations = 1;
    /// One member of the first generation. The rest are random.
    Start start = Start::empty();
    /// Whether to climb from the best subset by all moves at the end.
    bool polish = true;
    std::uint64_t seed = 0;

    /// Moves through `search`, which keeps the best subset that it scores.
    void run(SubsetSearch& search) const;

private:
    static void climb(SubsetSearch& search);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/subset/detail/genetic_search.hpp>
#endif
