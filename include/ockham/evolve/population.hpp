#pragma once

#include <ockham/core/parallel.hpp>
#include <ockham/evolve/selection.hpp>

#include <span>

namespace ockham {

/// A kind of genome with its operators, which are called from several threads. It may also have
/// `check()`, which throws if its options are wrong, and `check(genome)` for a user's own starts.
template <class E>
concept Encoding = std::default_initializable<typename E::Genome> &&
                   requires(const E& encoding, const typename E::Genome& parent,
                            typename E::Genome& child, Random& generator) {
                       { encoding.draw(generator) } -> std::convertible_to<typename E::Genome>;
                       {
                           encoding.cross(parent, parent, generator)
                       } -> std::convertible_to<typename E::Genome>;
                       encoding.mutate(child, generator);
                   };

/// A member of a population.
template <class Genome>
struct Individual {
    Genome genome = {};
    Fitness fitness = {};
    /// The generator that made it. A local search goes on with it, whichever thread it runs on.
    Random generator = Random(0);
};

/// How one generation makes the next.
struct Breeding {
    /// The members kept, and the children bred in each generation.
    Index population = 100;
    /// This many of the best parents compete with the children for a place. With 0 the children
    /// replace them all; with `population` or more, the best of both generations survive.
    Index elites = 10;
    ParentSelection selection = Tournament{};
    /// The share of children that have two parents. The others start as a copy of one.
    double crossover_rate = 0.9;
    /// The share of children that are mutated.
    double mutation_rate = 1.0;
    /// Copies of a member survive only if places are left, which keeps the population varied.
    /// It takes effect if genomes compare with `==`.
    bool distinct = true;
};

/// The genetic algorithm, one generation at a time. `evolve` runs it to a limit; use it directly
/// to score children in batches, or to move members between islands.
template <Encoding E>
class Population {
public:
    using Genome = typename E::Genome;
    using Member = Individual<Genome>;

    /// The first generation will be `starts`, filled up with random genomes.
    Population(E encoding, const Breeding& breeding, std::uint64_t seed,
               std::vector<Genome> starts = {})
        : encoding_(std::move(encoding)),
          breeding_(breeding),
          seeds_(seed),
          starts_(std::move(starts)) {
        detail::require(breeding.population >= 2, "population is ", breeding.population,
                        ", but must be at least 2");
        detail::require(breeding.elites >= 0, "elites is ", breeding.elites,
                        ", but must be at least 0");
        require_share("crossover_rate", breeding.crossover_rate);
        require_share("mutation_rate", breeding.mutation_rate);
        static_cast<void>(detail::ParentWheel(breeding.selection, {1, Fitness(0)}));
        if constexpr (requires { encoding_.check(); }) encoding_.check();
        if constexpr (requires { encoding_.check(starts_[0]); }) {
            for (const Genome& start : starts_) encoding_.check(start);
        }
    }

    /// Makes one generation. `judge` gets all the children, sets the fitness of each, and may
    /// improve their genomes.
    template <std::invocable<std::span<Member>> Judge>
    void advance(Judge&& judge) {
        std::vector<Member> children = breed();
        judge(std::span<Member>(children));
        replace(std::move(children));
    }

    /// The first half of `advance`: children that are yet to be scored.
    std::vector<Member> breed() { return members_.empty() ? first_generation() : offspring(); }

    /// The second half: the scored children and the elites compete for the places.
    void replace(std::vector<Member> children) {
        members_.resize(std::min(breeding_.elites, members_.size()));
        admit(std::move(children));
    }

    /// Lets scored newcomers, such as migrants, compete with the members for their places.
    void admit(std::vector<Member> newcomers) {
        for (Member& newcomer : newcomers) members_.push_back(std::move(newcomer));
        detail::List<Member> kept, copies;
        for (const Index i : detail::ranking(fitnesses())) {
            if (kept.size() == breeding_.population) break;
            (is_copy(members_[i], kept) ? copies : kept).push_back(std::move(members_[i]));
        }
        copies.resize(std::min(copies.size(), breeding_.population - kept.size()));
        members_.clear();
        std::merge(std::move_iterator(kept.begin()), std::move_iterator(kept.end()),
                   std::move_iterator(copies.begin()), std::move_iterator(copies.end()),
                   std::back_inserter(members_),
                   [](const Member& a, const Member& b) { return a.fitness.beats(b.fitness); });
    }

    /// Best first; empty before the first `advance`.
    const std::vector<Member>& members() const { return members_; }

private:
    static void require_share(const char* name, double rate) {
        detail::require(rate >= 0 && rate <= 1, name, " is ", rate, ", but must be from 0 to 1");
    }

    detail::List<Fitness> fitnesses() const {
        detail::List<Fitness> all;
        for (const Member& member : members_) all.push_back(member.fitness);
        return all;
    }

    /// Whether `member` equals one that is kept. A copy has the same fitness as its original, so
    /// only the last ones kept are compared: at most 128, or many ties would take quadratic time.
    bool is_copy(const Member& member, const detail::List<Member>& kept) const {
        if constexpr (std::equality_comparable<Genome>) {
            const Index first = std::max<Index>(kept.size() - 128, 0);
            for (Index i = kept.size() - 1; breeding_.distinct && i >= first; --i) {
                if (kept[i].fitness.beats(member.fitness)) break;
                if (kept[i].genome == member.genome) return true;
            }
        }
        return false;
    }

    template <std::invocable<Index, Random&> Make>
    detail::List<Member> make_children(Index count, const Make& make) {
        detail::List<Member> children(count);
        for (Member& child : children) child.generator = Random(seeds_.bits());
        detail::parallel_chunks(count, 64, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) children[i].genome = make(i, children[i].generator);
        });
        return children;
    }

    detail::List<Member> first_generation() {
        return make_children(std::max(breeding_.population, starts_.size()),
                             [&](Index i, Random& generator) -> Genome {
                                 if (i < starts_.size()) return starts_[i];
                                 return encoding_.draw(generator);
                             });
    }

    detail::List<Member> offspring() {
        const detail::ParentWheel wheel(breeding_.selection, fitnesses());
        return make_children(breeding_.population, [&](Index /*child*/, Random& generator) {
            const Genome& mother = members_[wheel.draw(generator)].genome;
            const Genome& father = members_[wheel.draw(generator)].genome;
            Genome child = generator.chance(breeding_.crossover_rate)
                               ? Genome(encoding_.cross(mother, father, generator))
                               : mother;
            if (generator.chance(breeding_.mutation_rate)) encoding_.mutate(child, generator);
            return child;
        });
    }

    E encoding_;
    Breeding breeding_;
    Random seeds_;
    detail::List<Genome> starts_;
    detail::List<Member> members_;
};

}  // namespace ockham
