#pragma once

// Where a formula is unbounded or undefined, and how near to that its training rows came.

#include <ockham/symbolic/detail/interval_arithmetic.hpp>
#include <ockham/symbolic/detail/normal_form.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham::detail::symbolic {

/// Adds the factors of `tree` that can make it 0: x − 1, for 2 (x − 1)² / y.
inline void add_vanishing_factors(Nodes tree, List<Expression>& factors) {
    if (!has_variables(tree)) return;
    switch (top(tree)) {
        case Operation::multiply: add_vanishing_factors(left(tree), factors); [[fallthrough]];
        case Operation::negate:
        case Operation::square:
        case Operation::sqrt:
        case Operation::abs: return add_vanishing_factors(right(tree), factors);
        case Operation::divide:
        case Operation::power: return add_vanishing_factors(left(tree), factors);
        case Operation::exp: return;
        default:
            if (!contains(factors, Expression(tree))) factors.emplace_back(tree);
    }
}

/// What is 0 where the last operation of `tree` diverges or its domain ends; a number if nothing.
inline Expression singular_part(Nodes tree) {
    switch (top(tree)) {
        case Operation::divide:
        case Operation::sqrt:
        case Operation::log:
        case Operation::log10: return right(tree);
        case Operation::power: {
            const Node& exponent = right(tree).back();
            const bool polynomial =
                is_number(right(tree)) && is_whole(exponent) && exponent.value >= 0;
            return polynomial ? Expression(literal(1)) : Expression(left(tree));
        }
        case Operation::tan: return call(Operation::cos, right(tree));
        case Operation::acos:
        case Operation::asin: return Expression(literal(1)) - call(Operation::square, right(tree));
        default: return literal(1);
    }
}

/// The parts of `tree` whose zeros in `box` make it unbounded or undefined.
inline List<Expression> singular_parts(const Expression& tree, const Box& box,
                                       const Customs& customs) {
    List<Expression> parts;
    for (const Node& root : tree) {
        const Nodes step = tree.at(&root - tree.data());
        const Expression part = singular_part(step);
        if (has_variables(part) && has_pole(step, box, customs)) add_vanishing_factors(part, parts);
    }
    std::erase_if(parts, [&](const Expression& part) {
        return !range_of(part, box, customs).holds(0) ||
               !has_pole(Expression(literal(1)) / part, box, customs);
    });
    return parts;
}

/// The range of each of some numeric columns.
inline Box box_of(const Schema& columns) {
    Box box;
    for (const ColumnSummary& summary : columns.summaries())
        box.push_back({summary.low, summary.high});
    return box;
}

/// The poles of `formula` in the ranges of `terms`, which has a column for each of its variables.
template <Real T>
std::vector<Pole> poles_of(const Formula& formula, const Dataset<T>& terms) {
    const Customs& customs = formula.vocabulary().functions();
    const auto first_percentile = [](List<double>& distances) {
        return distances.empty() ? infinity : order_statistic(distances, distances.size() / 100);
    };
    std::vector<Pole> poles;
    for (const Expression& part :
         singular_parts(formula.nodes(), box_of(terms.schema()), customs)) {
        List<double> below, above;
        for (Index i = 0; i < terms.rows(); ++i) {
            const double value = evaluate(part, terms.features().row(i), customs);
            if (!std::isnan(value)) (value < 0 ? below : above).push_back(std::abs(value));
        }
        poles.push_back(
            {{part, formula.vocabulary()}, -first_percentile(below), first_percentile(above)});
    }
    return poles;
}

}  // namespace ockham::detail::symbolic
