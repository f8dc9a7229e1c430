#pragma once

// Where a curve fits to 13 digits, rounding the data to doubles is a visible part of its residuals.

#include <ockham/core/detail/text.hpp>
#include <ockham/symbolic/detail/curve.hpp>
#include <ockham/symbolic/detail/observations.hpp>

namespace ockham::detail::symbolic::curve {

/// The shortest decimal that rounds to `value`, which is what a table held.
inline long double as_written(double value) {
    std::istringstream text(shortest(value));
    text.imbue(std::locale::classic());
    long double decimal = 0;
    return text >> decimal ? decimal : value;
}

inline long double long_value(Nodes tree, const Observations& rows, Index i,
                              const Customs& customs) {
    const Node& node = tree.back();
    if (node.operation == Operation::number) return as_written(node.value);
    if (node.operation == Operation::variable) return as_written(rows.at(i, node.index));
    const long double b = long_value(right(tree), rows, i, customs);
    const long double a = arity(node.operation) == 2 ? long_value(left(tree), rows, i, customs) : b;
    return is_custom(node.operation)
               ? apply(node, static_cast<double>(a), static_cast<double>(b), customs)
               : apply<long double>(node.operation, a, b);
}

/// The weighted residuals of the data as written, worked out in long double.
inline Vector decimal_residuals(Nodes tree, const Observations& rows, const Customs& customs) {
    Vector residuals(rows.size());
    for (Index i = 0; i < rows.size(); ++i) {
        const long double residual = as_written(rows.y[i]) - long_value(tree, rows, i, customs);
        residuals[i] = static_cast<double>(residual) * rows.root_weight[i];
    }
    return residuals;
}

}  // namespace ockham::detail::symbolic::curve
