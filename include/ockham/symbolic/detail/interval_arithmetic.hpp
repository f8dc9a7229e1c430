#pragma once

// Interval arithmetic (Moore, 1966; in symbolic regression, Keijzer, 2003): what an expression can
// do anywhere in the ranges of its variables, and not only at the rows that it was fitted to.

#include <ockham/core/random.hpp>
#include <ockham/symbolic/detail/expression.hpp>

#include <numbers>
#include <numeric>

namespace ockham::detail::symbolic {

struct Interval {
    double low = -infinity;
    double high = infinity;
    /// Some part of the expression may be unbounded, or may leave its function's domain. Intervals
    /// are too wide where a variable occurs twice, so neither is certain.
    bool may_diverge = false;
    bool may_be_undefined = false;

    bool holds(double value) const { return low <= value && value <= high; }
};

/// A range for each variable. An empty box leaves them all unbounded.
using Box = List<Interval>;

inline Interval hull(std::initializer_list<double> values) {
    for (const double value : values) {
        if (std::isnan(value)) return {};
    }
    return {std::min(values), std::max(values)};
}

/// The range of an operation that is monotone in each operand.
inline Interval at_corners(Operation operation, const Interval& a, const Interval& b) {
    if (arity(operation) == 1) {
        return hull({apply(operation, a.low, 0), apply(operation, a.high, 0)});
    }
    return hull({apply(operation, a.low, b.low), apply(operation, a.low, b.high),
                 apply(operation, a.high, b.low), apply(operation, a.high, b.high)});
}

inline Interval within_domain(Operation operation, const Interval& a, const Interval& b, double low,
                              double high) {
    Interval range =
        at_corners(operation, {std::clamp(a.low, low, high), std::clamp(a.high, low, high)}, b);
    range.may_be_undefined = a.low < low || a.high > high;
    return range;
}

inline Interval magnitudes(const Interval& a) {
    return {a.holds(0) ? 0 : std::min(std::abs(a.low), std::abs(a.high)), std::max(-a.low, a.high)};
}

inline Interval wave(Operation operation, const Interval& a) {
    constexpr double pi = std::numbers::pi;
    const auto reaches = [&](double phase) {
        return phase + 2 * pi * std::ceil((a.low - phase) / (2 * pi)) <= a.high;
    };
    const double crest = operation == Operation::sin ? pi / 2 : 0;
    const Interval ends = at_corners(operation, a, a);
    return {reaches(crest + pi) ? -1 : ends.low, reaches(crest) ? 1 : ends.high};
}

/// The tangent rises between its poles, which are where the cosine is 0.
inline Interval tangent(const Interval& a) {
    return wave(Operation::cos, a).holds(0) ? Interval{} : at_corners(Operation::tan, a, a);
}

inline Interval raised(const Interval& a, const Interval& b) {
    const bool whole = b.low == b.high && b.low == std::rint(b.low);
    if (!whole) return within_domain(Operation::power, a, b, 0, infinity);
    if (b.low < 0 && a.holds(0)) return {};
    return at_corners(Operation::power, std::fmod(b.low, 2) == 0 ? magnitudes(a) : a, b);
}

/// Nothing is known of a user's function, so it is tried on a grid.
inline Interval sampled(const Node& node, const Interval& a, const Interval& b,
                        const Customs& customs) {
    constexpr int steps = 8;
    Interval range{infinity, -infinity, false, true};
    for (int i = 0; i <= steps; ++i) {
        for (int k = 0; k <= (arity(node.operation) == 2 ? steps : 0); ++k) {
            const double value = apply(node, std::lerp(a.low, a.high, i / double{steps}),
                                       std::lerp(b.low, b.high, k / double{steps}), customs);
            range.low = std::min(range.low, value);
            range.high = std::max(range.high, value);
        }
    }
    return range.low <= range.high && std::isfinite(a.high - a.low + b.high - b.low) ? range
                                                                                     : Interval{};
}

inline Interval range_of(const Node& node, const Interval& a, const Interval& b,
                         const Customs& customs) {
    switch (const Operation operation = node.operation) {
        case Operation::divide: return b.holds(0) ? Interval{} : at_corners(operation, a, b);
        case Operation::power: return raised(a, b);
        case Operation::square:
        case Operation::cosh:
        case Operation::abs: return at_corners(operation, magnitudes(a), b);
        case Operation::sqrt:
        case Operation::log10:
        case Operation::log: return within_domain(operation, a, b, 0, infinity);
        case Operation::tan: return tangent(a);
        case Operation::acos:
        case Operation::asin: return within_domain(operation, a, b, -1, 1);
        case Operation::sin:
        case Operation::cos: return wave(operation, a);
        case Operation::custom_unary:
        case Operation::custom_binary: return sampled(node, a, b, customs);
        default: return at_corners(operation, a, b);
    }
}

/// Bounds on the values of `tree` in `box`.
inline Interval range_of(Nodes tree, const Box& box, const Customs& customs) {
    const Node& node = tree.back();
    if (node.operation == Operation::number) return {node.value, node.value};
    if (node.operation == Operation::variable) return box.empty() ? Interval{} : box[node.index];
    const Interval b = range_of(right(tree), box, customs);
    const Interval a = arity(node.operation) == 2 ? range_of(left(tree), box, customs) : b;
    Interval range = range_of(node, a, b, customs);
    range.may_diverge = a.may_diverge || b.may_diverge || !std::isfinite(range.high - range.low);
    range.may_be_undefined = range.may_be_undefined || a.may_be_undefined || b.may_be_undefined;
    return range;
}

/// Whether `tree` is undefined at one of some corners and inner points of `box`.
inline bool undefined_somewhere(Nodes tree, const Box& box, const Customs& customs) {
    Random generator(0);
    List<double> point(box.size());
    for (int trial = 0; trial < 96; ++trial) {
        for (const Node& node : tree) {
            if (node.operation != Operation::variable) continue;
            const double share = trial % 3 == 0 ? generator.uniform() : generator.chance(0.5);
            point[node.index] = std::lerp(box[node.index].low, box[node.index].high, share);
        }
        if (!std::isfinite(evaluate(tree, [&](Index j) { return point[j]; }, customs))) return true;
    }
    return false;
}

/// Whether `tree` may be unbounded in `box`, or is found to be undefined there. Bisecting the box
/// tightens the bounds; if they are still infinite after `halvings` bisections, it counts as a
/// pole.
inline bool has_pole(Nodes tree, const Box& box, const Customs& customs, Index halvings = 64) {
    const Interval whole = range_of(tree, box, customs);
    if (whole.may_be_undefined && undefined_somewhere(tree, box, customs)) return true;
    if (!whole.may_diverge) return false;
    List<Box> doubtful(1, box);
    while (!doubtful.empty()) {
        if (halvings-- == 0) return true;
        const Box parent = std::move(doubtful.back());
        doubtful.pop_back();
        // Halve the variable that has been halved least.
        Index widest = -1;
        double widest_share = 0;
        for (const Node& node : tree) {
            if (node.operation != Operation::variable) continue;
            const Index j = node.index;
            const double share = (parent[j].high - parent[j].low) / (box[j].high - box[j].low);
            if (share > widest_share) std::tie(widest, widest_share) = std::pair(j, share);
        }
        if (widest < 0) return true;
        for (const auto side : {&Interval::low, &Interval::high}) {
            Box half = parent;
            half[widest].*side = std::midpoint(parent[widest].low, parent[widest].high);
            if (range_of(tree, half, customs).may_diverge) doubtful.push_back(std::move(half));
        }
    }
    return false;
}

}  // namespace ockham::detail::symbolic
