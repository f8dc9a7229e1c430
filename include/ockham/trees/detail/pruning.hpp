#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/trees/detail/weighted_tree.hpp>
#include <ockham/trees/pruning_step.hpp>

#include <numeric>

namespace ockham::detail {

/// Cost-complexity pruning (Breiman et al., 1984, chapter 10): the penalty at which each split is
/// removed. It takes O(n log n), where finding the weakest link anew at each step would take O(n²).
///
/// Splits are removed in blocks, when the penalty reaches the block's mean gain. A split cannot be
/// removed before those below it, so from the bottom up each split absorbs the blocks below it
/// whose mean gain is higher than its own, as in pooling adjacent violators. A heap holds the other
/// blocks.
class CollapsePenalties {
public:
    explicit CollapsePenalties(const WeightedTree& grown) : grown_(grown), blocks_(grown.size()) {
        const List<double> means = grown.means();
        const List<TreeNode>& nodes = grown.tree.nodes;
        for (Index i = nodes.size() - 1; i >= 0; --i) {
            if (!nodes[i].is_split) continue;
            const std::uint32_t left = nodes[i].left, right = left + 1;
            std::uint32_t below =
                merge(nodes[left].is_split ? left : none, nodes[right].is_split ? right : none);
            const double rounding = 8 * std::numeric_limits<double>::epsilon() * std::abs(means[i]);
            double gain =
                std::abs(means[left] - means[right]) > rounding ? grown.gain(i, means) : 0;
            std::uint32_t splits = 1;
            for (; below != none && blocks_[below].penalty * splits > gain;
                 below = merge(blocks_[below].first, blocks_[below].second)) {
                gain += blocks_[below].penalty * blocks_[below].splits;
                splits += blocks_[below].splits;
            }
            blocks_[i] = {gain / splits, splits, below};
        }
        for (Index i = 0; i < nodes.size(); ++i) {
            if (!nodes[i].is_split) continue;
            for (const std::uint32_t child : {nodes[i].left, nodes[i].left + 1}) {
                blocks_[child].penalty = std::min(blocks_[child].penalty, blocks_[i].penalty);
            }
        }
    }

    /// The penalty from which a node is a leaf, or gone.
    double operator[](Index node) const { return blocks_[node].penalty; }

    /// The smallest subtree that minimises SSE + penalty × leaves.
    WeightedTree prune(double penalty) const {
        return grown_.collapsed([&](Index node) { return !clearly_lower(penalty, (*this)[node]); });
    }

    /// Every distinct such tree, from penalty 0 to the root alone.
    List<PruningStep> path() const {
        List<double> penalties;
        for (Index i = 0; i < grown_.size(); ++i) {
            if (grown_.tree.nodes[i].is_split) penalties.push_back((*this)[i]);
        }
        std::sort(penalties.begin(), penalties.end());
        List<PruningStep> steps(1, {0, grown_.tree.leaf_count(), grown_.sse});
        for (const double penalty : penalties) {
            if (clearly_lower(steps.back().penalty, penalty)) {
                steps.push_back({penalty, steps.back().leaves, steps.back().sse});
            }
            --steps.back().leaves;
            steps.back().sse += penalty;  // over a block, this adds up to its gain
        }
        return steps;
    }

private:
    static constexpr std::uint32_t none = 0;  // the root is in no heap

    struct Block {
        double penalty = 0;
        std::uint32_t splits = 0;
        std::uint32_t first = none, second = none;
    };

    /// Merges two skew heaps, from the top down (Sleator and Tarjan, 1986).
    std::uint32_t merge(std::uint32_t a, std::uint32_t b) {
        std::uint32_t top = none, *link = &top;
        while (a != none && b != none) {
            if (blocks_[a].penalty < blocks_[b].penalty) std::swap(a, b);
            Block& block = blocks_[a];
            *link = std::exchange(a, block.second);
            block.second = block.first;
            link = &block.first;
        }
        *link = a != none ? a : b;
        return top;
    }

    const WeightedTree& grown_;
    List<Block> blocks_;
};

/// For each node, the squared error of its mean on the rows added that pass through it.
class NodeErrors {
public:
    /// Targets will be given, and errors measured, in `unit`s of the tree's.
    explicit NodeErrors(const WeightedTree& grown, double unit = 1)
        : grown_(grown), means_(grown.means()), errors_(grown.size(), 0.0) {
        for (double& mean : means_) mean /= unit;
    }

    template <Real T>
    void add(const T* row, double target, double weight) {
        for (Index at = 0;;) {
            const TreeNode& node = grown_.tree.nodes[at];
            errors_[at] += weight * (target - means_[at]) * (target - means_[at]);
            if (!node.is_split) return;
            at = grown_.tree.next(node, row[node.column]);
        }
    }

    /// Reduced-error pruning (Quinlan, 1987): from the bottom up, a split stays only if its
    /// branch has less error than a leaf would.
    WeightedTree prune() const {
        List<double> least = errors_;
        for (Index i = grown_.size() - 1; i >= 0; --i) {
            const TreeNode& node = grown_.tree.nodes[i];
            if (!node.is_split) continue;
            const double branch = least[node.left] + least[node.left + 1];
            if (clearly_lower(branch, least[i])) least[i] = branch;
        }
        return grown_.collapsed([&](Index node) { return least[node] == errors_[node]; });
    }

    /// The total error of the tree pruned at each of the ascending `penalties`.
    List<double> along(const List<double>& penalties) const {
        const CollapsePenalties collapse(grown_);
        List<double> totals(penalties.size(), 0.0);
        for (Index i = 0; i < grown_.size(); ++i) {
            const TreeNode& node = grown_.tree.nodes[i];
            if (!node.is_split) {
                totals[0] += errors_[i];
                continue;
            }
            const auto kept = [&](double penalty) { return clearly_lower(penalty, collapse[i]); };
            const auto step = std::partition_point(penalties.begin(), penalties.end(), kept);
            if (step == penalties.end()) continue;
            totals[step - penalties.begin()] +=
                errors_[i] - errors_[node.left] - errors_[node.left + 1];
        }
        std::partial_sum(totals.begin(), totals.end(), totals.begin());
        return totals;
    }

private:
    const WeightedTree& grown_;
    List<double> means_, errors_;
};

}  // namespace ockham::detail
