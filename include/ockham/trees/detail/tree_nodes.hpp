#pragma once

// Building and checking the nodes of a tree.

#include <ockham/trees/decision_tree.hpp>

namespace ockham::detail {

/// Turns a leaf into a split with two new leaves. `levels` counts only in a categorical column.
inline void split_leaf(DecisionTree& tree, Index leaf, Index column, double threshold,
                       bool missing_right, LevelSet* levels) {
    const Index left = tree.nodes.size();
    tree.nodes[leaf] = {
        .value = levels != nullptr ? static_cast<double>(tree.level_sets.size()) : threshold,
        .left = static_cast<std::uint32_t>(left),
        .is_split = 1,
        .missing_right = missing_right,
        .categorical = levels != nullptr,
        .column = static_cast<std::uint32_t>(column) & ((1U << 29) - 1)};
    if (levels != nullptr) tree.level_sets.push_back(std::move(*levels));
    tree.nodes.push_back(TreeNode::leaf(left, 0));
    tree.nodes.push_back(TreeNode::leaf(left + 1, 0));
}

/// Stores `weight_of(node)` for each leaf.
template <std::invocable<Index> Weight>
void set_leaf_weights(DecisionTree& tree, const Weight& weight_of) {
    tree.leaf_weights.resize(tree.leaf_count() + 1);
    for (Index node = 0, leaf = 0; node < tree.nodes.size(); ++node) {
        tree.leaf_weights[leaf] = static_cast<float>(std::max(weight_of(node), 1e-30));
        leaf += 1 - Index{tree.nodes[node].is_split};  // a branch would be mispredicted
    }
    tree.leaf_weights.pop_back();
}

inline void scale_leaves(DecisionTree& tree, double factor) {
    const double factors[] = {factor, 1};  // a branch would be mispredicted
    for (TreeNode& node : tree.nodes) node.value *= factors[node.is_split];
}

inline bool valid_split(const DecisionTree& tree, const TreeNode& node, const Schema& schema) {
    if (node.column >= schema.size()) return false;
    const Column& column = schema.column(node.column);
    if (!column.categorical()) return !node.categorical && !std::isnan(node.value);
    if (!node.categorical || !(node.value >= 0) ||
        node.value >= static_cast<double>(tree.level_sets.size())) {
        return false;
    }
    const std::vector<Index>& codes = tree.levels(node).codes();
    return codes.empty() || codes.back() < column.level_count();
}

/// Refuses nodes that are not one tree over the columns of `schema`.
inline void require_valid_tree(const DecisionTree& tree, const Schema& schema) {
    const Index count = tree.nodes.size();
    require(count > 0, "a tree has no nodes, but needs a root");
    const List<float>& weights = tree.leaf_weights;
    require((weights.empty() || weights.size() == tree.leaf_count()) &&
                std::ranges::all_of(
                    weights, [](float weight) { return weight > 0 && std::isfinite(weight); }),
            "a tree needs a finite weight above 0 for each of its ", tree.leaf_count(),
            " leaves, or none");
    List<char> reached(count, 0);
    for (Index i = 0; i < count; ++i) {
        const TreeNode& node = tree.nodes[i];
        const Index left = node.left;
        require(i == 0 || reached[i] != 0, "tree node ", i, " has no parent");
        if (!node.is_split) {
            require(node == TreeNode::leaf(i, node.value) && std::isfinite(node.value),
                    "tree node ", i, " must be a split, or TreeNode::leaf with a finite value");
            continue;
        }
        require(left > i && left + 1 < count && reached[left] == 0 && reached[left + 1] == 0,
                "tree node ", i, " has its left child at ", left,
                ", but needs two later nodes of its own");
        require(valid_split(tree, node, schema), "tree node ", i,
                " must split one of the model's columns, by a threshold or by its levels");
        reached[left] = reached[left + 1] = 1;
    }
}

/// Each column's share of the total gain; all 0 if nothing was gained.
inline Eigen::VectorXd shares_of(const Eigen::VectorXd& gains) {
    const double total = gains.sum();
    return total > 0 ? Eigen::VectorXd(gains / total) : gains;
}

}  // namespace ockham::detail
