#pragma once

#include <ockham/evolve/population.hpp>
#include <ockham/symbolic/detail/polisher.hpp>
#include <ockham/symbolic/detail/tree_encoding.hpp>

namespace ockham::detail::symbolic {

/// Genetic programming and no more: one population, whose trees are scored as they stand.
class PlainSearch {
public:
    PlainSearch(const Problem& problem, const List<double>& numbers, const Breeding& breeding,
                std::uint64_t seed, std::vector<Expression> starts)
        : problem_(problem),
          population_(TreeEncoding(problem, numbers), breeding, seed, std::move(starts)) {}

    /// One generation.
    void advance(ParetoFront& front) {
        population_.advance([&](std::span<Individual<Expression>> children) {
            List<std::optional<Entry>> candidates(std::ssize(children));
            parallel_chunks(candidates.size(), 32, [&](Index begin, Index end) {
                Polisher judge(problem_);
                for (Index i = begin; i < end; ++i) {
                    Individual<Expression>& child = children.data()[i];
                    child.fitness = judge.error_of(child.genome);
                    if (child.fitness.loss < front.error_to_beat(child.genome.size())) {
                        candidates[i] = judge.entry_for(child.genome);
                    }
                }
            });
            for (std::optional<Entry>& entry : candidates) {
                if (entry) front.offer(std::move(*entry));
            }
        });
    }

private:
    const Problem& problem_;
    Population<TreeEncoding> population_;
};

}  // namespace ockham::detail::symbolic
