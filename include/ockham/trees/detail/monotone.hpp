#pragma once

// Trees that rise or fall with given columns.

#include <ockham/trees/detail/tree_nodes.hpp>

#include <numeric>

namespace ockham::detail {

/// For each column, 1 if the prediction must not fall as it rises, -1 if it must not rise, and 0 if
/// it is free. The list is empty if all are free.
using Directions = List<int>;

inline Directions directions_of(const Schema& schema, const std::vector<std::string>& increasing,
                                const std::vector<std::string>& decreasing) {
    Directions directions(increasing.empty() && decreasing.empty() ? 0 : schema.size(), 0);
    for (const int direction : {1, -1}) {
        for (const std::string& name : direction > 0 ? increasing : decreasing) {
            const Index j = schema.find(name);
            require(!schema.column(j).categorical(), "column '", name,
                    "' has labels, which have no order, so it cannot be increasing or decreasing");
            require(directions[j] != -direction, "column '", name,
                    "' is both increasing and decreasing, but can be only one");
            directions[j] = direction;
        }
    }
    return directions;
}

/// The order that a split's children must keep. "Missing or present" compares no two numbers.
inline int direction_of(const TreeNode& split, const Directions& directions) {
    return directions.empty() || split.value == infinity ? 0 : directions[split.column];
}

/// The interval in which all leaves below a node must lie.
struct Bounds {
    double low = -infinity, high = infinity;

    double clamp(double value) const { return std::min(std::max(value, low), high); }

    /// The bounds of the left or the right child, which meet at `middle`.
    Bounds of_child(int direction, bool right, double middle) const {
        if (direction == 0) return *this;
        return right == (direction > 0) ? Bounds{clamp(middle), high} : Bounds{low, clamp(middle)};
    }
};

/// Clamps the leaves, whose weights are given by node, so that the tree is monotone. Two rows that
/// differ in one column part at a split on it, and all leaves on one side of that are then at or
/// below all on the other. Where missing cells go has no part in this.
inline void make_monotone(DecisionTree& tree, List<double> weights, const Directions& directions) {
    List<TreeNode>& nodes = tree.nodes;
    List<double> means(nodes.size());
    for (Index i = nodes.size() - 1; i >= 0; --i) {
        means[i] = nodes[i].value;
        if (!nodes[i].is_split) continue;
        const Index left = nodes[i].left, right = left + 1;
        weights[i] = weights[left] + weights[right];
        means[i] =
            std::lerp(means[left], means[right], weights[i] > 0 ? weights[right] / weights[i] : 0);
    }
    List<Bounds> bounds(nodes.size());
    for (Index i = 0; i < nodes.size(); ++i) {
        if (!nodes[i].is_split) {
            nodes[i].value = bounds[i].clamp(nodes[i].value);
            continue;
        }
        const Index left = nodes[i].left, right = left + 1;
        const int direction = direction_of(nodes[i], directions);
        const bool in_order = direction * (means[right] - means[left]) >= 0;
        const double middle = in_order ? std::midpoint(means[left], means[right]) : means[i];
        bounds[left] = bounds[i].of_child(direction, false, middle);
        bounds[right] = bounds[i].of_child(direction, true, middle);
    }
}

}  // namespace ockham::detail
