#pragma once

// The derivatives of a formula at one point.

#include <ockham/symbolic/detail/expression.hpp>

#include <numbers>

namespace ockham::detail::symbolic {

inline double central_difference(const Node& node, bool second, double a, double b,
                                 const Customs& customs) {
    const double relative_step = std::cbrt(std::numeric_limits<double>::epsilon());
    const double moved = second ? b : a;
    const double step = relative_step * (moved != 0 ? std::abs(moved) : 1);
    const double da = second ? 0 : step, db = second ? step : 0;
    return (apply(node, a + da, b + db, customs) - apply(node, a - da, b - db, customs)) /
           (2 * step);
}

/// The derivative of f = node(a, b) by a, or by b if `second`. A unary operation has a = b.
inline double slope(const Node& node, bool second, double a, double b, double f,
                    const Customs& customs) {
    switch (node.operation) {
        case Operation::add: return 1;
        case Operation::subtract: return second ? -1 : 1;
        case Operation::negate: return -1;
        case Operation::multiply: return second ? a : b;
        case Operation::divide: return second ? -f / b : 1 / b;
        case Operation::power:
            if (second) return f == 0 ? 0 : f * std::log(a);
            return b == 0 ? 0 : b * std::pow(a, b - 1);
        case Operation::square: return 2 * a;
        case Operation::sqrt: return 0.5 / f;
        case Operation::exp: return f;
        case Operation::log: return 1 / a;
        case Operation::log10: return std::numbers::log10e / a;
        case Operation::sin: return std::cos(a);
        case Operation::cos: return -std::sin(a);
        case Operation::tan: return 1 + f * f;
        case Operation::asin: return 1 / std::sqrt((1 - a) * (1 + a));
        case Operation::acos: return -1 / std::sqrt((1 - a) * (1 + a));
        case Operation::atan: return 1 / (1 + a * a);
        case Operation::sinh: return std::cosh(a);
        case Operation::cosh: return std::sinh(a);
        case Operation::tanh: return 1 - f * f;
        case Operation::erf: return 2 * std::numbers::inv_sqrtpi * std::exp(-a * a);
        case Operation::abs: return a < 0 ? -1 : 1;
        case Operation::min:
        case Operation::max: return (f == a) != second ? 1 : 0;
        default: return central_difference(node, second, a, b, customs);
    }
}

/// The derivatives of `tree` by its `count` variables, where variable j is `value_of(j)`, by one
/// sweep forwards and one back. They are NaN where the tree is.
template <std::invocable<Index> Variables>
Eigen::VectorXd gradient_at(Nodes tree, Index count, const Variables& value_of,
                            const Customs& customs) {
    const Node* nodes = tree.data();
    const Index root = std::ssize(tree) - 1;
    List<double> values(root + 1), adjoints(root + 1);
    for (Index i = 0; i <= root; ++i) {
        values[i] = nodes[i].operation == Operation::number ? nodes[i].value
                    : nodes[i].operation == Operation::variable
                        ? value_of(Index{nodes[i].index})
                        : apply(nodes[i], values[first_operand(nodes, i)], values[i - 1], customs);
    }
    if (std::isnan(values[root])) return Eigen::VectorXd::Constant(count, not_a_number);
    Eigen::VectorXd slopes = Eigen::VectorXd::Zero(count);
    adjoints[root] = 1;
    for (Index i = root; i >= 0; --i) {
        if (nodes[i].operation == Operation::variable) slopes[nodes[i].index] += adjoints[i];
        for (int k = 0; k < arity(nodes[i].operation) && adjoints[i] != 0; ++k) {
            const Index first = first_operand(nodes, i);
            const double partial =
                slope(nodes[i], k == 1, values[first], values[i - 1], values[i], customs);
            // 0 × ∞ is taken as 0, as for sqrt(x*y) by x where y is 0.
            adjoints[k == 0 ? first : i - 1] = partial == 0 ? 0 : adjoints[i] * partial;
        }
    }
    return slopes;
}

}  // namespace ockham::detail::symbolic
