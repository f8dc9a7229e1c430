#pragma once

#include <ockham/evolve/population.hpp>
#include <ockham/symbolic/detail/island_planner.hpp>
#include <ockham/symbolic/detail/polisher.hpp>
#include <ockham/symbolic/detail/probabilities.hpp>
#include <ockham/symbolic/detail/seed_shapes.hpp>

namespace ockham::detail::symbolic {

/// One population of the island model. It evolves formulas for one transform of the target, in
/// float, on its own small sample of the rows. Its best formulas are refitted in double and offered
/// to the Pareto front, which is all that the islands share.
class Island {
public:
    Island(const Problem& problem, const VariableScaling& scaling, const IslandPlan& plan,
           const Breeding& breeding, Random generator)
        : scaling_(scaling),
          plan_(plan),
          generator_(generator),
          transform_(problem, scaling, plan.link, plan.rows, generator_),
          trees_(focused(problem, plan.focus)),
          fitter_(problem.primitives.customs),
          polisher_(problem),
          scorer_(transform_, plan.parsimony, fitter_),
          starts_(trees_, transform_, fitter_, generator_),
          population_(GuidedEncoding(trees_, transform_), breeding, generator_.bits(),
                      first_genomes()) {}
    Island(const Island&) = delete;
    Island& operator=(const Island&) = delete;

    /// Breeds one generation, and offers `front` up to two genomes that are the best of their size.
    void advance(ParetoFront& front) {
        const double loss_to_beat = worst_loss();
        population_.advance([&](std::span<Member> children) {
            for (Member& child : children) child.fitness = scorer_(child.genome, loss_to_beat);
            bred_ += std::ssize(children);
        });
        local_search();
        const double best = population_.members().front().fitness.loss;
        const bool progress = best < best_loss_ - plan_.parsimony.per_node / 2;
        if (progress) best_loss_ = best;
        stalled_ = progress ? 0 : stalled_ + 1;
        for (int offers = 0; offers < 2; ++offers) offer_best(front);
    }

    /// Whether its best loss has stopped falling.
    bool finished() const { return stalled_ >= plan_.patience; }

    /// An estimate of the nanoseconds spent so far. It is counted, so it is the same on every run.
    double work() const {
        return fitter_.work() + polisher_.work() + 1500 * static_cast<double>(bred_) +
               8000 * static_cast<double>(scorer_.pruned_count());
    }

private:
    using Member = Individual<Expression>;

    static TreeEncoding focused(const Problem& problem, const List<Index>& focus) {
        TreeEncoding trees(problem);
        trees.focus_on(focus);
        return trees;
    }

    List<Expression> first_genomes() {
        List<Expression> genomes = starts_.draw(plan_.shapes);
        for (const Expression& migrant : plan_.migrants) {
            genomes.push_back(
                simplified(scaling_.in_working_units(migrant), transform_.primitives()));
        }
        return genomes;
    }

    double worst_loss() const {
        if (population_.members().empty()) return infinity;
        const Fitness& worst = population_.members().back().fitness;
        return worst.valid() ? worst.loss : infinity;
    }

    /// Sometimes multiplies a subtree of one of the twelve best genomes by a fitted power law.
    void local_search() {
        if (!generator_.chance(chance::breeding::local_search)) return;
        const Index rank = generator_.below(std::min<Index>(std::ssize(population_.members()), 12));
        std::vector<Member> newcomers;
        for (Expression& genome :
             starts_.local_search(population_.members().begin()[rank].genome)) {
            const Fitness fitness = scorer_(genome, worst_loss());
            if (fitness.valid()) newcomers.push_back({std::move(genome), fitness});
        }
        if (!newcomers.empty()) population_.admit(std::move(newcomers));
    }

    void offer_best(ParetoFront& front) {
        const Scorer::Record* record = scorer_.take_record();
        if (record == nullptr) return;
        // The error under the transform, on a small sample, only approximates the formula's. So a
        // candidate is dropped only if it misses the front by a factor of 2, even with 4 nodes
        // fewer.
        const Index size = std::max<Index>(transform_.size_of(record->forest) - 4, 1);
        if (record->fit.error > std::max(2 * front.error_to_beat(size), float_floor)) return;
        // Coefficients are rounded or dropped while each adds less than this share to the error.
        const double share = std::max(2 * plan_.parsimony.per_node,
                                      8 / static_cast<double>(transform_.sample().rows()));
        const Expression formula = assemble(record->forest, record->fit, transform_, share);
        if (auto entry = polisher_(scaling_.in_user_units(formula), front))
            front.offer(std::move(*entry));
    }

    const VariableScaling& scaling_;
    IslandPlan plan_;
    Random generator_;
    TargetTransform transform_;
    TreeEncoding trees_;
    Fitter<float> fitter_;
    Polisher polisher_;
    Scorer scorer_;
    SeedShapes starts_;
    Population<GuidedEncoding> population_;
    double best_loss_ = infinity;
    Index stalled_ = 0;
    Index bred_ = 0;
};

}  // namespace ockham::detail::symbolic
