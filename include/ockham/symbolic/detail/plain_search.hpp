#pragma once

#include <ockham/evolve/population.hpp>
#include <ockham/symbolic/detail/grammar.hpp>
#include <ockham/symbolic/detail/polisher.hpp>

namespace ockham::detail::symbolic {

/// Genetic programming and no more: one population, whose trees are scored as they stand.
class PlainSearch {
public:
    PlainSearch(const Problem& problem, const List<double>& numbers, const Breeding& breeding,
                std::uint64_t seed, std::vector<Expression> starts)
        : problem_(problem),
          population_(Grammar(problem, numbers), breeding, seed, std::move(starts)) {}

    /// One generation.
    void advance(Front& front) {
        population_.advance([&](std::span<Individual<Expression>> children) {
            List<std::optional<Entry>> news(std::ssize(children));
            parallel_chunks(news.size(), 32, [&](Index begin, Index end) {
                Polisher judge(problem_);
                for (Index i = begin; i < end; ++i) {
                    Individual<Expression>& child = children.data()[i];
                    child.fitness = judge.error_of(child.genome);
                    if (child.fitness.loss < front.bar(child.genome.size())) {
                        news[i] = judge.entry_for(child.genome);
                    }
                }
            });
            for (std::optional<Entry>& entry : news) {
                if (entry) front.offer(std::move(*entry));
            }
        });
    }

private:
    const Problem& problem_;
    Population<Grammar> population_;
};

}  // namespace ockham::detail::symbolic
