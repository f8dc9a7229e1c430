#pragma once

#include <ockham/evolve/population.hpp>
#include <ockham/symbolic/detail/polisher.hpp>

namespace ockham::detail::symbolic {

/// Genetic programming and no more: one population of trees or of register programs, whose formulas
/// are scored as they stand.
template <Encoding E>
class PlainSearch {
public:
    PlainSearch(const Problem& problem, const E& encoding, const Breeding& breeding,
                std::uint64_t seed, const std::vector<Expression>& starts)
        : problem_(problem), population_(encoding, breeding, seed, genomes_of(starts, encoding)) {}

    /// One generation.
    void advance(ParetoFront& front) {
        population_.advance([&](std::span<Individual<Genome>> children) {
            List<std::optional<Entry>> candidates(std::ssize(children));
            parallel_chunks(candidates.size(), 32, [&](Index begin, Index end) {
                Polisher judge(problem_);
                for (Index i = begin; i < end; ++i) {
                    Individual<Genome>& child = children.data()[i];
                    Expression& formula = E::formula_of(child.genome);
                    child.fitness = judge.error_of(formula);
                    if (child.fitness.loss < front.error_to_beat(formula.size()))
                        candidates[i] = judge.entry_for(formula);
                }
            });
            for (std::optional<Entry>& entry : candidates) {
                if (entry) front.offer(std::move(*entry));
            }
        });
    }

private:
    using Genome = typename E::Genome;

    static std::vector<Genome> genomes_of(const std::vector<Expression>& formulas,
                                          const E& encoding) {
        std::vector<Genome> genomes;
        genomes.reserve(formulas.size());
        for (const Expression& formula : formulas) genomes.push_back(encoding.genome_of(formula));
        return genomes;
    }

    const Problem& problem_;
    Population<E> population_;
};

}  // namespace ockham::detail::symbolic
