#pragma once

#include <ockham/core/parallel.hpp>
#include <ockham/evolve/detail/search_steps.hpp>

#include <ranges>

namespace ockham {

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

/// The options of a search that works on the encoding `E`, such as `Cmaes` on `RealVector`.
template <class Method, class E>
concept MethodFor = requires(const Method& method, const E& encoding) {
    { method.start(encoding) } -> std::same_as<detail::StartedSearch<typename E::Genome>>;
};

/// A search, one generation at a time: `ask` for genomes, score them anywhere, and `tell` their
/// fitness, until it is `done`. It finds what `evolve` finds with the same options.
template <class Genome>
class Optimizer {
public:
    template <class E, MethodFor<E> Method>
    Optimizer(const E& encoding, const Method& method)
        : search_(method.start(encoding)),
          monitor_(method.limits, search_.default_limits, method.progress),
          budget_(method.evaluations) {
        detail::require(budget_.value_or(1) >= 1, "evaluations is ", budget_.value_or(1),
                        ", but must be at least 1");
        if (!budget_ && !method.limits.iterations && !method.limits.seconds) {
            budget_ = search_.default_evaluations;
        }
    }

    /// Whether a limit is reached, or the search has converged.
    bool done() const { return stop_.has_value(); }

    /// The genomes to score next. They stay the same until `tell` is called.
    const std::vector<Genome>& ask() {
        detail::require(!done(), "ask was called on a search that is done");
        if (!std::exchange(waiting_, true)) {
            search_.method->propose(asked_.genomes);
            cut_short_ = budget_ && asked_.genomes.size() > *budget_ - found_.evaluations;
            if (cut_short_) asked_.genomes.resize(*budget_ - found_.evaluations);
        }
        return asked_.genomes;
    }

    /// Takes a loss or a `Fitness` for each genome of `ask`, in order. NaN marks one that failed.
    template <std::ranges::input_range Scores = std::vector<Fitness>>
        requires std::convertible_to<std::ranges::range_value_t<Scores>, Fitness>
    void tell(const Scores& scores) {
        detail::require(waiting_, "tell was called without an ask before it");
        asked_.scores.clear();
        for (const auto& score : scores) asked_.scores.push_back(score);
        detail::require(asked_.scores.size() == asked_.genomes.size(), "tell was given ",
                        asked_.scores.size(), " scores for ", asked_.genomes.size(), " genomes");
        finish_generation();
    }

    /// Asks, calls `fitness` from several threads, and tells, until the search is done.
    template <FitnessFunction<Genome> F>
    void run(const F& fitness) {
        // Waking the threads takes longer than a generation of a cheap function.
        constexpr std::chrono::microseconds worth_sharing(20);
        const bool has_threads = detail::available_threads() > 1;
        const auto score = [&](Index i) {
            asked_.scores[i] = fitness(std::as_const(asked_.genomes)[i]);
        };
        for (bool shared = has_threads; !done(); finish_generation()) {
            const Index count = std::ssize(ask());
            asked_.scores.resize(count);
            const auto timed = [&](Index i) {
                if (i > 0 || !has_threads) return score(i);
                const auto start = std::chrono::steady_clock::now();
                score(i);
                shared = (std::chrono::steady_clock::now() - start) * count > worth_sharing;
            };
            if (shared) {
                parallel_for(count, timed);
            } else {
                for (Index i = 0; i < count; ++i) timed(i);
            }
        }
    }

    /// What has been found so far; an error until some fitness has been a number.
    Evolved<Genome> result() const {
        detail::require(found_.evaluations > 0, "no genome has been scored yet");
        detail::require(found_.fitness.valid(), "the fitness of all ", found_.evaluations,
                        " genomes is NaN, so none can be chosen");
        Evolved<Genome> result = found_;
        for (const Index i : detail::ranking(last_.scores)) {
            result.population.push_back(last_.genomes[i]);
        }
        result.stop_reason = stop_.value_or(StopReason::callback);
        return result;
    }

private:
    bool better(const Fitness& a, const Fitness& b) const {
        return search_.has_ties ? a.beats(b) : detail::outranks(a, b);
    }

    void finish_generation() {
        waiting_ = false;
        found_.evaluations += asked_.scores.size();
        const bool goes_on = cut_short_ || search_.method->learn(asked_);
        const bool advanced = record(asked_);
        if (!cut_short_ || last_.genomes.empty()) std::swap(asked_, last_);
        const Fitness& best = found_.fitness;
        stop_ = monitor_.record(best.feasible() ? best.loss : detail::infinity, advanced);
        if (!stop_ && !goes_on) stop_ = StopReason::converged;
        if (!stop_ && found_.evaluations == budget_) stop_ = StopReason::iterations;
    }

    /// Adds a generation to the history, and returns whether it holds a new best genome.
    bool record(const detail::ScoredBatch<Genome>& generation) {
        Index leader = 0;
        double total = 0, feasible = 0;
        for (Index i = 0; i < generation.scores.size(); ++i) {
            const Fitness& score = generation.scores[i];
            if (better(score, generation.scores[leader])) leader = i;
            if (!score.feasible()) continue;
            total += score.loss;
            ++feasible;
        }
        const Fitness& best = generation.scores[leader];
        found_.history.push_back({best, feasible > 0 ? total / feasible : detail::not_a_number});
        if (!better(best, found_.fitness)) return false;
        found_.best = generation.genomes[leader];
        found_.fitness = best;
        return true;
    }

    detail::StartedSearch<Genome> search_;
    detail::Monitor monitor_;
    std::optional<Index> budget_;
    detail::ScoredBatch<Genome> asked_, last_;
    bool waiting_ = false;
    /// Whether the budget left room for only a part of the generation.
    bool cut_short_ = false;
    Evolved<Genome> found_;
    std::optional<StopReason> stop_;
};

template <class E, MethodFor<E> Method>
Optimizer(const E&, const Method&) -> Optimizer<typename E::Genome>;

}  // namespace ockham
