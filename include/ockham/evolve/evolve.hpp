#pragma once

#include <ockham/evolve/optimizer.hpp>
#include <ockham/evolve/population.hpp>

namespace ockham {

/// The genetic algorithm, which works on any encoding.
template <class Genome>
struct Evolution {
    Breeding breeding = {};
    /// Genomes to put in the first generation, such as an earlier run's population.
    std::vector<Genome> starts = {};
    /// Improves each child in place before it is scored. Called from several threads.
    std::function<void(Genome&, Random&)> local_search = {};
    /// An iteration is a generation. Unless set: 1000 of them, and a patience of 100.
    Limits limits = {};
    /// The most calls of the fitness function.
    std::optional<Index> evaluations = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;

    /// For `Optimizer`.
    template <Encoding E>
        requires std::same_as<typename E::Genome, Genome>
    detail::StartedSearch<Genome> start(const E& encoding) const;
};

namespace detail {

template <Encoding E, class Genome = typename E::Genome>
class GeneticMethod final : public SearchSteps<Genome> {
public:
    GeneticMethod(const E& encoding, const Evolution<Genome>& options)
        : population_(encoding, options.breeding, options.seed, options.starts),
          local_search_(options.local_search) {}

    void propose(List<Genome>& genomes) override {
        children_ = population_.breed();
        if (local_search_) {
            parallel_for(children_.size(), [&](Index i) {
                local_search_(children_[i].genome, children_[i].generator);
            });
        }
        genomes.clear();
        for (Individual<Genome>& child : children_) genomes.push_back(std::move(child.genome));
    }

    bool learn(ScoredBatch<Genome>& batch) override {
        for (Index i = 0; i < children_.size(); ++i) {
            children_[i].genome = std::move(batch.genomes[i]);
            children_[i].fitness = batch.scores[i];
        }
        population_.replace(std::move(children_));
        batch = {};
        for (const Individual<Genome>& member : population_.members()) {
            batch.genomes.push_back(member.genome);
            batch.scores.push_back(member.fitness);
        }
        return true;
    }

private:
    Population<E> population_;
    std::function<void(Genome&, Random&)> local_search_;
    List<Individual<Genome>> children_;
};

}  // namespace detail

template <class Genome>
template <Encoding E>
    requires std::same_as<typename E::Genome, Genome>
detail::StartedSearch<Genome> Evolution<Genome>::start(const E& encoding) const {
    return {.method = std::make_unique<detail::GeneticMethod<E>>(encoding, *this),
            .default_limits = {.iterations = 1000, .patience = 100},
            .has_ties = true};
}

/// Minimizes `fitness`, which is called from several threads. The type of `method` chooses the
/// search, such as `Cmaes{}`; left out, or in bare braces, it is the genetic algorithm.
template <Encoding E, FitnessFunction<typename E::Genome> F,
          MethodFor<E> Method = Evolution<typename E::Genome>>
Evolved<typename E::Genome> evolve(const E& encoding, const F& fitness, const Method& method = {}) {
    Optimizer optimizer(encoding, method);
    optimizer.run(fitness);
    return optimizer.result();
}

}  // namespace ockham
