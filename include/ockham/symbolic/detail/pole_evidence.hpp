#pragma once

// A formula with a pole can fit any one row exactly without affecting the others, so its low error
// is weak evidence. A real pole also improves the fit to many rows that are not next to it. So the
// formula must still win when the few rows that it helps most are left out.

#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/detail/fitter.hpp>
#include <ockham/symbolic/detail/pareto_front.hpp>
#include <ockham/symbolic/detail/problem.hpp>

namespace ockham::detail::symbolic {

/// The error of `rival` over that of `formula`, once the `few` rows that the rival fits worst are
/// held out and both are refitted.
inline double trimmed_error_ratio(Index few, Expression formula, Expression rival,
                                  const Problem& problem) {
    Fitter<double> fitter(problem.primitives.customs);
    const auto refitted_error = [&](Expression& tree, const Sample<double>& rows) {
        return std::max(fitter(tree, rows, Form::whole, {.steps = 10}).error, problem.floor);
    };
    const Sample<double>& all = problem.rows;
    const Eigen::VectorXd predicted = problem.predictions(rival);
    List<Index> rows = first_indices(all.rows());
    sort_by(rows, [&](Index i) {
        return all.root_weight()[i] * std::abs(all.target()[i] - predicted[i]);
    });
    rows.resize(all.rows() - few);
    const Sample<double> rest = all.select(rows);
    return refitted_error(rival, rest) / refitted_error(formula, rest);
}

/// Whether `formula` has under half the error of `rival`, by decisive odds, without the rows that
/// it could be fitting singly: about one for each of its numbers.
inline bool wins_without_few_rows(const Expression& formula, const Expression& rival,
                                  const Problem& problem) {
    const Index rows = problem.rows.rows();
    const Index few = std::min(2 + count_fitted(formula) + rows / 100, rows / 4);
    return trimmed_error_ratio(few, formula, rival, problem) >
           2 * std::exp(2 * decisive_odds / static_cast<double>(rows - few));
}

/// The least-squares plane in the variables of `formula`.
inline Expression plane_for(Expression formula, const Problem& problem) {
    Expression plane = fitted(0);
    for (const Index j : renumber_variables(formula))
        plane = std::move(plane) + Expression(fitted(0)) * variable(j);
    Fitter<double>(problem.primitives.customs)(plane, problem.rows, Form::whole, {.steps = 3});
    return plane;
}

/// `formula` with a number in place of one part: each that has a pole, and each that makes one by
/// being 0.
inline List<Expression> with_a_pole_removed(const Expression& formula, const Problem& problem) {
    List<Expression> variants;
    const auto flatten = [&](Index root) {
        const Eigen::VectorXd values = problem.predictions(formula.at(root));
        List<Index> rows = first_indices(values.size());
        sort_by(rows, [&](Index i) { return std::abs(values[i]); });
        variants.push_back(
            replaced(formula, root, Expression(fitted(values[rows[rows.size() / 2]]))));
    };
    for (Index root = 0; root < formula.size(); ++root) {
        const Nodes part = formula.at(root);
        if (!has_variables(singular_part(part)) || !problem.has_pole(part)) continue;
        flatten(root);
        const List<Expression> zeros =
            singular_parts(part, problem.primitives.box, problem.primitives.customs);
        for (Index inner = root + 1 - std::ssize(part); inner < root; ++inner) {
            if (contains(zeros, Expression(formula.at(inner)))) flatten(inner);
        }
    }
    return variants;
}

/// Whether the data support the poles of `entry`. It must beat itself without each pole, a plane,
/// and the best formula without a pole that is no larger.
inline bool poles_are_supported(const Entry& entry, const ParetoFront& front,
                                const Problem& problem) {
    if (!entry.has_pole || front.is_exact(entry)) return true;
    const Expression& formula = entry.expression;
    const Entry& smooth = min_by(front.entries(), [&](const Entry& other) {
        return other.has_pole || other.expression.size() > formula.size() ? infinity : other.error;
    });
    List<Expression> rivals = with_a_pole_removed(formula, problem);
    rivals.push_back(plane_for(formula, problem));
    rivals.push_back(smooth.expression);
    return all_of(rivals, [&](const Expression& rival) {
        return wins_without_few_rows(formula, rival, problem);
    });
}

}  // namespace ockham::detail::symbolic
