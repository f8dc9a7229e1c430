#pragma once

// A spline whose coefficients never fall never falls itself. So a term is held to a direction by
// linear inequalities, a·θ ≥ 0 for each two neighbouring coefficients.

#include <ockham/core/detail/text.hpp>
#include <ockham/smooth/detail/smoothing.hpp>

namespace ockham::detail::additive {

/// For each column, 1 if it is `increasing`, -1 if it is `decreasing`, and otherwise 0.
inline List<int> term_directions(const Schema& schema, const std::vector<std::string>& increasing,
                                 const std::vector<std::string>& decreasing) {
    List<int> directions(schema.size(), 0);
    for (const int direction : {1, -1}) {
        for (const std::string& name : direction > 0 ? increasing : decreasing) {
            const Index j = schema.find(name);
            require(!schema.column(j).categorical(), shown(name),
                    " holds labels, which have no order to increase or decrease along");
            require(directions[j] != -direction, shown(name),
                    " is both increasing and decreasing, but can be only one");
            directions[j] = direction;
        }
    }
    return directions;
}

/// Calls `visit(before, after, direction)` for each two neighbouring coefficients of a term that
/// must keep an order, from the lowest along each axis.
template <std::invocable<Index, Index, double> Visit>
void for_each_step(const AdditiveTerm& term, const List<int>& directions, const Visit& visit) {
    for (const TermAxis& axis : term.axes) {
        if (directions[axis.column] == 0 || !axis.is_spline()) continue;
        const Index stride = &axis == &term.axes.back() ? 1 : term.axes.back().size();
        for (Index j = 0; j < std::ssize(term.coefficients); ++j) {
            const Index place = j / stride % axis.size();
            if (place > 0 && place < axis.size() - 1) visit(j - stride, j, directions[axis.column]);
        }
    }
}

/// Moves the coefficients to the least penalised sum of squares under those inequalities, by
/// Hildreth's (1957) method: coordinate ascent on their multipliers. `inverse` is H⁻¹.
inline void constrain(Posterior& posterior, const RowMatrix<double>& inverse,
                      const List<TermBasis>& bases, const TermProducts& products,
                      const List<int>& directions) {
    struct Inequality {
        /// a, from `first` among the functions used.
        Index first;
        List<double> normal = {};
        /// H⁻¹ a, and aᵀ H⁻¹ a.
        List<double> shift = {};
        double stiffness = 0;
        double multiplier = 0;
    };
    const auto& used = posterior.used;
    List<Inequality> inequalities;
    for (Index t = 0, first = 0, end = 0; t < bases.size(); ++t, first = end) {
        while (end < used.size() && used[end].term == t) ++end;
        for_each_step(bases[t].term, directions, [&](Index before, Index after, double direction) {
            Inequality made{.first = first, .shift = List<double>(used.size())};
            for (Index a = first; a < end; ++a) {
                const Index f = used[a].position - products.start(t);
                made.normal.push_back(
                    direction * (bases[t].functions(after, f) - bases[t].functions(before, f)));
                subtract_multiple(made.shift.data(), -made.normal.back(), &inverse(a, 0),
                                  used.size());
            }
            made.stiffness = dot(made.normal.data(), made.shift.data() + first, end - first);
            if (made.stiffness > 0) inequalities.push_back(std::move(made));
        });
    }

    List<double> theta;
    for (const Posterior::Function& function : used)
        theta.push_back(posterior.coefficients[function.position]);
    for (int sweep = 0; sweep < 5000; ++sweep) {
        double moved = 0;
        for (Inequality& rule : inequalities) {
            const double slack = dot(rule.normal.data(), &theta[rule.first], rule.normal.size());
            const double change = std::max(-rule.multiplier, -slack / rule.stiffness);
            if (change == 0) continue;
            rule.multiplier += change;
            subtract_multiple(theta.data(), -change, rule.shift.data(), theta.size());
            moved += change * change * rule.stiffness;
        }
        if (moved < 1e-8 * posterior.noise) break;
    }
    for (Index a = 0; a < used.size(); ++a) posterior.coefficients[used[a].position] = theta[a];
}

/// Levels the steps that `constrain` leaves a little below 0, and those so small that rounding
/// could reverse them. The target has variance 1 here.
inline void level_reversals(AdditiveTerm& term, const List<int>& directions) {
    double* values = term.coefficients.data();
    for (bool changed = true; std::exchange(changed, false);) {
        for_each_step(term, directions, [&](Index before, Index after, double direction) {
            const double rise = direction * (values[after] - values[before]);
            if (rise == 0 || rise > 1e-9) return;
            // Values only ever grow to another's, so this ends even along two axes.
            values[before] = values[after] = std::max(values[before], values[after]);
            changed = true;
        });
    }
}

}  // namespace ockham::detail::additive
