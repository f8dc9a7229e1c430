#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/evolve/fitness.hpp>

#include <memory>

namespace ockham::detail {

template <class Genome>
struct ScoredBatch {
    List<Genome> genomes = {};
    List<Fitness> scores = {};
};

/// What differs between searches. `Optimizer` has the rest: limits, history and the best genome.
template <class Genome>
class SearchSteps {
public:
    virtual ~SearchSteps() = default;

    /// Overwrites `genomes`, whose storage is kept from earlier generations, with the next ones.
    virtual void propose(List<Genome>& genomes) = 0;

    /// Takes them back with their scores, and may leave the survivors in their place. Returns false
    /// if there is nothing more to try.
    virtual bool learn(ScoredBatch<Genome>& batch) = 0;
};

template <class Genome>
struct StartedSearch {
    std::unique_ptr<SearchSteps<Genome>> method = {};
    std::optional<Index> default_evaluations = {};
    Limits default_limits = {};
    /// Whether scores within `tie_tolerance` count as equal. Searches over reals need every digit:
    /// near a smooth minimum, ten digits of the loss fix only five of the coordinates.
    bool has_ties = false;
};

/// An option that counts something, if it is set.
inline void require_count(const char* name, std::optional<Index> count, Index least) {
    constexpr Index most = 1'000'000;
    require(!count || (*count >= least && *count <= most), name, " is ", count.value_or(0),
            ", but must be from ", least, " to ", most);
}

}  // namespace ockham::detail
