#pragma once

// The value of a formula at one point. This is all that `predict_one` compiles.

#include <ockham/symbolic/operation.hpp>

#include <cmath>
#include <span>

namespace ockham::detail::symbolic {

using Node = FormulaNode;
using Nodes = std::span<const Node>;
using Customs = List<CustomFunction>;

inline constexpr Index most_nodes = 2000;

inline bool is_custom(Operation operation) {
    return operation == Operation::custom_unary || operation == Operation::custom_binary;
}

/// The one definition of each built-in operation. A unary one ignores `b`.
template <std::floating_point S = double>
[[OCKHAM_ALWAYS_INLINE]] inline S apply(Operation operation, std::type_identity_t<S> a,
                                        std::type_identity_t<S> b) {
    switch (operation) {
        case Operation::add: return a + b;
        case Operation::subtract: return a - b;
        case Operation::multiply: return a * b;
        case Operation::divide: return a / b;
        case Operation::power: return std::pow(a, b);
        case Operation::negate: return -a;
        case Operation::square: return a * a;
        case Operation::sqrt: return std::sqrt(a);
        case Operation::exp: return std::exp(a);
        case Operation::log: return std::log(a);
        case Operation::sin: return std::sin(a);
        case Operation::cos: return std::cos(a);
        case Operation::tanh: return std::tanh(a);
        case Operation::asin: return std::asin(a);
        case Operation::abs: return std::abs(a);
        case Operation::tan: return std::tan(a);
        case Operation::atan: return std::atan(a);
        case Operation::acos: return std::acos(a);
        case Operation::sinh: return std::sinh(a);
        case Operation::cosh: return std::cosh(a);
        case Operation::log10: return std::log10(a);
        case Operation::erf: return std::erf(a);
        case Operation::min: return std::fmin(a, b);
        case Operation::max: return std::fmax(a, b);
        default: return not_a_number;
    }
}

inline double apply(const Node& node, double a, double b, const Customs& customs) {
    if (!is_custom(node.operation)) return apply(node.operation, a, b);
    const CustomFunction& custom = customs[node.index];
    return custom.unary ? custom.unary(a) : custom.binary(a, b);
}

/// The value of `tree` where variable j is `value_of(j)`.
template <std::invocable<Index> Variables>
double evaluate(Nodes tree, const Variables& value_of, const Customs& customs) {
    // Each operand that waits is a leaf, and at most half of the nodes are leaves.
    double stack[most_nodes / 2 + 1];
    double* waiting = stack;
    double last = 0;
    for (const Node& node : tree) {
        if (arity(node.operation) == 0) {
            *waiting++ = last;
            last = node.operation == Operation::number
                       ? node.value
                       : static_cast<double>(value_of(Index{node.index}));
        } else {
            last = apply(node, arity(node.operation) == 2 ? *--waiting : last, last, customs);
        }
    }
    return last;
}

}  // namespace ockham::detail::symbolic
