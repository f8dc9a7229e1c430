#pragma once

// Minimum description length (Rissanen, 1978): the best formula is the one that takes the fewest
// nats to write down, together with its residuals. Those take (n/2) log error on n rows.

#include <ockham/symbolic/detail/interval_arithmetic.hpp>
#include <ockham/symbolic/detail/numbers.hpp>

#include <numbers>

namespace ockham::detail::symbolic {

/// Odds of 100 to 1, in nats: "decisive" on Jeffreys's scale.
inline constexpr double decisive_odds = 2 * std::numbers::ln10;

/// Whether the node at `i` is the whole exponent of a power.
inline bool is_exponent(const Expression& tree, Index i) {
    return i + 1 < tree.size() && tree[i + 1].operation == Operation::power;
}

/// The cost of the cheapest node, in nats.
inline constexpr double least_node_cost = 1.4;

/// −log of a rough share of the nodes in scientific formulas. The shares sum to about 1, so however
/// many formulas are tried, noise is unlikely to pay for any of them.
inline double cost_of(Operation operation) {
    switch (operation) {
        case Operation::number:
        case Operation::variable: return least_node_cost;
        case Operation::multiply: return 1.8;
        case Operation::add:
        case Operation::subtract:
        case Operation::divide: return 2.7;
        case Operation::square:
        case Operation::power:
        case Operation::exp:
        case Operation::log:
        case Operation::custom_unary:
        case Operation::custom_binary: return 3.6;
        case Operation::negate:
        case Operation::sqrt: return 4;
        case Operation::sin:
        case Operation::cos: return 5;
        default: return 6;
    }
}

/// Whether the last operation of `tree` is a function such as exp or sin, or has a variable power.
inline bool is_transcendental(Nodes tree) {
    using enum Operation;
    const Operation operation = top(tree);
    if (operation == power) return !is_number(right(tree));
    return arity(operation) == 1 && operation != negate && operation != square && operation != sqrt;
}

/// The nats for the nodes of a formula, whose variables are each one out of `variables`. Laws
/// seldom have one transcendental function `inside` another, or x^y, so those cost more.
inline double cost_of_shape(Nodes tree, Index variables, bool inside = false) {
    constexpr double seldom = 4;
    const Operation operation = top(tree);
    double cost = cost_of(operation);
    if (operation == Operation::variable)
        cost += std::log(std::max(static_cast<double>(variables), 1.0));
    if (arity(operation) == 0) return cost;
    if (is_transcendental(tree)) {
        if (std::exchange(inside, true)) cost += seldom;
        if (operation == Operation::power && !is_number(left(tree))) cost += seldom;
    }
    if (arity(operation) == 2) cost += cost_of_shape(left(tree), variables, inside);
    return cost + cost_of_shape(right(tree), variables, inside);
}

/// The nats for the significant digits of a fitted number, ½ log(n / error): its standard error is
/// about √(error / n) of its size, where the error is relative to the target. This term is why n
/// numbers gain nothing by passing through n rows.
inline double cost_of_digits(double error, Index rows) {
    return std::log(static_cast<double>(rows) / std::min(error, 1.0)) / 2;
}

/// The nats for the values of a formula's numbers.
inline double cost_of_numbers(Nodes formula, double error, Index rows) {
    const double digits = cost_of_digits(error, rows);
    double cost = 0;
    for (const Node& node : formula) {
        if (node.operation != Operation::number) continue;
        cost += node.fitted ? digits : std::min(1 + cost_of_exact(node.value), digits);
    }
    return cost;
}

/// The nats for exponents far from ±1. Laws keep between about ¼ and 4, and a power beyond those
/// mostly imitates a logarithm or an exponential.
inline double cost_of_exponents(const Expression& formula) {
    double cost = 0;
    for (Index i = 0; i < formula.size(); ++i) {
        if (formula[i].operation != Operation::number || !is_exponent(formula, i)) continue;
        const double remoteness = std::abs(std::log(std::abs(formula[i].value))) - std::log(4.0);
        cost += 2 * std::clamp(remoteness, 0.0, 3.0);
    }
    return cost;
}

/// The nats for choosing the frequency of each sine and cosine. One that makes k half turns in
/// `box` is the best of about k distinguishable frequencies, which costs log(1 + k).
inline double cost_of_waves(const Expression& formula, const Box& box, const Customs& customs) {
    double cost = 0;
    for (Index i = 1; i < formula.size(); ++i) {
        if (formula[i].operation != Operation::sin && formula[i].operation != Operation::cos)
            continue;
        const Interval angle = range_of(formula.at(i - 1), box, customs);
        cost += std::log1p(std::min((angle.high - angle.low) / std::numbers::pi, 1e4));
    }
    return cost;
}

}  // namespace ockham::detail::symbolic
