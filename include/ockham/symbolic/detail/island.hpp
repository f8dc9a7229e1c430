#pragma once

#include <ockham/evolve/population.hpp>
#include <ockham/symbolic/detail/planner.hpp>
#include <ockham/symbolic/detail/polisher.hpp>
#include <ockham/symbolic/detail/starts.hpp>

namespace ockham::detail::symbolic {

/// One population of the island model. It breeds formulas for one transform of the target, on its
/// own sample of the rows, and meets the other islands only through the Pareto front.
class Island {
public:
    Island(const Problem& problem, const WorkingUnits& units, const Plan& plan,
           const Breeding& breeding, Random generator)
        : units_(units),
          plan_(plan),
          generator_(generator),
          transform_(problem, units, plan.link, plan.rows, generator_),
          grammar_(focused(problem, plan.focus)),
          fitter_(problem.language.customs),
          polisher_(problem),
          scorer_(transform_, plan.parsimony, fitter_),
          starts_(grammar_, transform_, fitter_, generator_),
          population_(Variation(grammar_, transform_), breeding, generator_.bits(),
                      first_genomes()) {}
    Island(const Island&) = delete;
    Island& operator=(const Island&) = delete;

    /// Breeds one generation, and offers to `front` up to two formulas that set a record here.
    void advance(Front& front) {
        const double bar = worst_loss();
        population_.advance([&](std::span<Member> children) {
            for (Member& child : children) child.fitness = scorer_(child.genome, bar);
            bred_ += std::ssize(children);
        });
        probe();
        const double best = population_.members().front().fitness.loss;
        const bool progress = best < best_loss_ - plan_.parsimony.per_node / 2;
        if (progress) best_loss_ = best;
        stalled_ = progress ? 0 : stalled_ + 1;
        for (int offers = 0; offers < 2; ++offers) promote(front);
    }

    bool finished() const { return stalled_ >= plan_.patience; }

    /// A rough count of the nanoseconds spent so far, which is the same on every run.
    double work() const {
        return fitter_.work() + polisher_.work() + 1500 * static_cast<double>(bred_) +
               8000 * static_cast<double>(scorer_.tidied_count());
    }

private:
    using Member = Individual<Expression>;

    static Grammar focused(const Problem& problem, const List<Index>& focus) {
        Grammar grammar(problem);
        grammar.focus_on(focus);
        return grammar;
    }

    List<Expression> first_genomes() {
        List<Expression> genomes = starts_.draw(plan_.shapes);
        for (const Expression& migrant : plan_.migrants) {
            genomes.push_back(simplified(units_.of_working(migrant), transform_.language()));
        }
        return genomes;
    }

    double worst_loss() const {
        if (population_.members().empty()) return infinity;
        const Fitness& worst = population_.members().back().fitness;
        return worst.valid() ? worst.loss : infinity;
    }

    /// In half of the generations, tries local changes to one of the twelve best formulas.
    void probe() {
        if (!generator_.chance(0.5)) return;
        const Index rank = generator_.below(std::min<Index>(std::ssize(population_.members()), 12));
        std::vector<Member> newcomers;
        for (Expression& genome : starts_.probe(population_.members().begin()[rank].genome)) {
            const Fitness fitness = scorer_(genome, worst_loss());
            if (fitness.valid()) newcomers.push_back({std::move(genome), fitness});
        }
        if (!newcomers.empty()) population_.admit(std::move(newcomers));
    }

    void promote(Front& front) {
        const Scorer::Record* record = scorer_.take_record();
        if (record == nullptr) return;
        // A transform's error is that of a small sample, and only close to the formula's.
        const Index size = std::max<Index>(transform_.size_of(record->forest) - 4, 1);
        if (record->fit.error > std::max(2 * front.bar(size), float_floor)) return;
        const double share = std::max(2 * plan_.parsimony.per_node,
                                      8 / static_cast<double>(transform_.sample().rows()));
        const Expression formula = assemble(record->forest, record->fit, transform_, share);
        if (auto entry = polisher_(units_.of_own(formula), front)) front.offer(std::move(*entry));
    }

    const WorkingUnits& units_;
    Plan plan_;
    Random generator_;
    TargetTransform transform_;
    Grammar grammar_;
    Fitter<float> fitter_;
    Polisher polisher_;
    Scorer scorer_;
    Starts starts_;
    Population<Variation> population_;
    double best_loss_ = infinity;
    Index stalled_ = 0;
    Index bred_ = 0;
};

}  // namespace ockham::detail::symbolic
