#pragma once

#include <ockham/trees/detail/tree_nodes.hpp>

namespace ockham::detail {

/// The SSE that a split removes, L R / (L + R) × Δ², for sides of weights L and R whose means
/// differ by Δ.
inline double split_gain(double left, double right, double difference) {
    return left / (left + right) * right * difference * difference;
}

/// A tree of means with the training weight at each node, from which all its sums follow.
struct WeightedTree {
    DecisionTree tree = {};
    List<double> weights = {};
    double sse = 0;  // within the leaves

    Index size() const { return tree.nodes.size(); }

    /// The mean target at every node.
    List<double> means() const {
        List<double> all(size());
        for (Index i = size() - 1; i >= 0; --i) {
            const TreeNode& node = tree.nodes[i];
            const Index left = node.left, right = left + 1;
            all[i] = node.is_split ? std::lerp(all[left], all[right], weights[right] / weights[i])
                                   : node.value;
        }
        return all;
    }

    /// The gain of a node's split, with targets measured in `unit`; 0 for a leaf.
    double gain(Index i, const List<double>& node_means, double unit = 1) const {
        if (!tree.nodes[i].is_split) return 0;
        const Index left = tree.nodes[i].left, right = left + 1;
        return split_gain(weights[left], weights[right],
                          (node_means[left] - node_means[right]) / unit);
    }

    /// The total gain of the splits on each column.
    Eigen::VectorXd column_gains(Index cols, double unit = 1) const {
        const List<double> node_means = means();
        Eigen::VectorXd gains = Eigen::VectorXd::Zero(cols);
        for (Index i = 0; i < size(); ++i) {
            if (tree.nodes[i].is_split) gains[tree.nodes[i].column] += gain(i, node_means, unit);
        }
        return gains;
    }

    /// Puts `branch` in the place of a leaf.
    void graft(Index leaf, WeightedTree branch) {
        const Index shift = size() - 1;
        const auto sets = static_cast<double>(tree.level_sets.size());
        for (TreeNode& node : branch.tree.nodes) {
            node.left += static_cast<std::uint32_t>(shift);
            if (node.categorical) node.value += sets;
        }
        if (branch.size() > 1) tree.nodes[leaf] = branch.tree.nodes[0];
        tree.nodes.insert(tree.nodes.end(), branch.tree.nodes.begin() + 1, branch.tree.nodes.end());
        weights.insert(weights.end(), branch.weights.begin() + 1, branch.weights.end());
        for (LevelSet& set : branch.tree.level_sets) tree.level_sets.push_back(std::move(set));
        sse += branch.sse;
    }

    /// The tree in which each node that `collapses` has become a leaf.
    template <std::predicate<Index> Collapses>
    WeightedTree collapsed(const Collapses& collapses) const {
        const List<double> node_means = means();
        WeightedTree kept{.sse = sse};
        kept.tree.nodes.resize(1);
        kept.weights.push_back(weights[0]);
        List<Index> places(size(), -1);
        places[0] = 0;
        for (Index i = 0; i < size(); ++i) {
            const TreeNode& node = tree.nodes[i];
            if (places[i] < 0 || !node.is_split || collapses(i)) {
                if (places[i] >= 0) kept.tree.nodes[places[i]].value = node_means[i];
                kept.sse += gain(i, node_means);
                continue;
            }
            for (const Index child : {Index{node.left}, Index{node.left} + 1}) {
                places[child] = kept.weights.size();
                kept.weights.push_back(weights[child]);
            }
            LevelSet levels = node.categorical ? tree.levels(node) : LevelSet();
            split_leaf(kept.tree, places[i], node.column, node.value, node.missing_right,
                       node.categorical ? &levels : nullptr);
        }
        return kept;
    }
};

}  // namespace ockham::detail
