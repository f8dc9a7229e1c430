#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/evolve/population.hpp>

namespace ockham {

/// The options of `evolve`.
template <class Genome>
struct Evolution {
    Breeding breeding = {};
    /// Genomes to put in the first generation, such as an earlier run's population.
    std::vector<Genome> starts = {};
    /// Improves each child in place before it is scored. Called from several threads.
    std::function<void(Genome&, Random&)> local_search = {};
    /// An iteration is a generation. Unless set: 1000 of them, and a patience of 100.
    Limits limits = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;
};

/// One generation's entry in the history.
struct Generation {
    Fitness best = {};
    /// Over the feasible members; NaN without any.
    double mean_loss = detail::not_a_number;
};

/// What `evolve` found.
template <class Genome>
struct Evolved {
    /// The best genome of any generation. Under constraints, check `fitness.feasible()`.
    Genome best = {};
    Fitness fitness = {};
    /// The last generation, best first.
    std::vector<Genome> population = {};
    std::vector<Generation> history = {};
    /// Calls of the fitness function.
    Index evaluations = 0;
    StopReason stop_reason = StopReason::converged;
};

/// Scores a genome with a loss or a `Fitness`.
template <class F, class Genome>
concept FitnessFunction = std::is_invocable_r_v<Fitness, const F&, const Genome&>;

namespace detail {

template <class Genome>
Generation summarize_generation(const std::vector<Individual<Genome>>& members) {
    double total = 0, count = 0;
    for (const Individual<Genome>& member : members) {
        if (!member.fitness.feasible()) continue;
        total += member.fitness.loss;
        ++count;
    }
    return {members.front().fitness, count > 0 ? total / count : not_a_number};
}

}  // namespace detail

/// Minimizes `fitness`, which is called from several threads, by a genetic algorithm.
template <Encoding E, FitnessFunction<typename E::Genome> F>
Evolved<typename E::Genome> evolve(const E& encoding, const F& fitness,
                                   const Evolution<typename E::Genome>& options = {}) {
    using Genome = typename E::Genome;
    detail::Monitor monitor(options.limits, {.iterations = 1000, .patience = 100},
                            options.progress);
    Population<E> population(encoding, options.breeding, options.seed, options.starts);
    Evolved<Genome> result;
    const auto judge = [&](std::span<Individual<Genome>> children) {
        parallel_for(std::ssize(children), [&](Index i) {
            Individual<Genome>& child = children[static_cast<std::size_t>(i)];
            if (options.local_search) options.local_search(child.genome, child.generator);
            child.fitness = fitness(std::as_const(child.genome));
        });
        result.evaluations += std::ssize(children);
    };

    std::optional<StopReason> stop;
    while (!stop) {
        population.advance(judge);
        const Individual<Genome>& leader = population.members().front();
        const bool advanced = leader.fitness.beats(result.fitness);
        if (advanced) {
            result.best = leader.genome;
            result.fitness = leader.fitness;
        }
        result.history.push_back(detail::summarize_generation(population.members()));
        stop = monitor.record(result.fitness.feasible() ? result.fitness.loss : detail::infinity,
                              advanced);
    }
    detail::require(result.fitness.valid(), "the fitness of all ", result.evaluations,
                    " genomes is NaN, so none can be chosen");
    for (const auto& member : population.members()) result.population.push_back(member.genome);
    result.stop_reason = *stop;
    return result;
}

}  // namespace ockham
