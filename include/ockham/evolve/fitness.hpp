#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/core/types.hpp>

namespace ockham {

/// How good a genome is. A plain number converts to it, as the loss.
struct Fitness {
    /// From a loss, and how far the constraints are broken.
    Fitness(double to_minimize = detail::not_a_number, double constraint_excess = 0)
        : loss(to_minimize), violation(std::max(constraint_excess, 0.0)) {}

    /// Lower is better; NaN ranks last.
    double loss;
    /// How far the constraints are broken: 0 if they hold. The smaller violation wins whatever
    /// the losses (Deb, 2000), so there is no penalty factor to tune.
    double violation;

    /// Whether neither part is NaN.
    bool valid() const { return !std::isnan(loss) && !std::isnan(violation); }
    /// Whether it is valid and breaks no constraint.
    bool feasible() const { return valid() && violation == 0; }

    /// Whether this wins by more than a tie.
    bool beats(const Fitness& other) const {
        if (!valid() || !other.valid()) return valid();
        if (violation != other.violation) return violation < other.violation;
        return detail::clearly_lower(loss, other.loss);
    }
};

namespace detail {

/// Whether `a` is better than `b` by any amount, however small.
inline bool outranks(const Fitness& a, const Fitness& b) {
    if (!a.valid() || !b.valid()) return a.valid();
    return a.violation != b.violation ? a.violation < b.violation : a.loss < b.loss;
}

/// The positions of `all` from best to worst, with ties in their given order.
List<Index> ranking(const List<Fitness>& all);

}  // namespace detail
}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/evolve/detail/ranking.hpp>
#endif
