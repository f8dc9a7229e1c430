#pragma once

#include <ockham/trees/detail/histogram_search.hpp>
#include <ockham/trees/detail/random_cuts.hpp>
#include <ockham/trees/detail/row_shards.hpp>

#include <bit>
#include <numeric>

namespace ockham::detail {

/// How the trees of one run of boosting are grown.
struct GrowerPlan {
    Growth growth;
    Directions directions;
    /// Whether some rows may be outside the sample.
    bool sampled;
    /// Whether every leaf's histogram is made and kept for `subtract_from_tallies`.
    bool keeps_leaves;
    std::uint64_t seed;
};

/// Grows trees on binned rows. Only the smaller child of a split is tallied.
class HistogramGrower {
public:
    HistogramGrower(const BinnedTable& table, RowShards& rows, LevelRanks* ranks, GrowerPlan plan)
        : table_(table),
          rows_(rows),
          plan_(std::move(plan)),
          search_(table, rows.weighted(), plan_.growth.min_leaf),
          random_(table, ranks, rows.weighted(), plan_.growth.min_leaf, plan_.directions,
                  Random(plan_.seed, 3)) {}

    /// A tree whose leaves hold their mean tally. Each split's gain is added to its column's in
    /// `gains`. `sse` is that of the tallies about 0, and `penalty` is in the units of their
    /// weights.
    DecisionTree grow(Splits splits, ColumnDraw& draw, double sse, double penalty,
                      List<double>& gains) {
        tree_ = {};
        tree_.nodes.resize(1);
        greedy_ = splits == Splits::greedy;
        rules_ = {plan_.growth.min_leaf, tie_tolerance * tie_tolerance * sse, penalty};
        least_gain_ = plan_.growth.min_gain * sse;
        max_depth_ = plan_.growth.max_depth;
        for (Leaf& leaf : finished_) unused_.push_back(std::move(leaf.histogram));
        finished_.clear();

        const bool known = next_root_.size() > 0;
        Leaf root{.histogram = known ? std::exchange(next_root_, {}) : fresh_histogram()};
        rows_.start(plan_.sampled, known ? nullptr : &root.histogram);
        root.totals = search_.totals(root.histogram);
        if (!greedy_) random_.accumulate(root.histogram);
        if (root.totals.count > 0) tree_.nodes[0].value = root.totals.sum / root.totals.weight;
        if (splits == Splits::symmetric) {
            grow_by_depth(std::move(root), draw, gains);
        } else {
            grow_best_first(std::move(root), draw, gains);
        }
        return std::move(tree_);
    }

    /// Subtracts each leaf's value, a whole number, from the tallies of its rows in the last tree.
    /// The next root's histogram then follows from the leaves' histograms, with no pass over the
    /// cells, which saves a third of the tallying.
    void subtract_from_tallies(const DecisionTree& tree) {
        const TallyFormat format(table_.rows());
        const auto drop = [&](const TreeNode& leaf) { return format.one_row(leaf.value) - 1; };
        rows_.visit_leaves(tree, [&](const TreeNode& leaf, std::span<const Entry> rows) {
            const Tally amount = drop(leaf);
            Tally* tallies = rows_.tallies();
            for (const Entry row : rows) tallies[row] -= amount;
        });
        next_root_ = fresh_histogram();
        next_root_.setZero();
        parallel_chunks(next_root_.size(), 4 * wide_stride, [&](Index begin, Index end) {
            for (const Leaf& leaf : finished_) {
                dispatch<AddShiftedKernel>(next_root_.data() + begin, leaf.histogram.data() + begin,
                                           end - begin, format.count_mask(),
                                           drop(tree.nodes[leaf.node]));
            }
        });
    }

private:
    struct Leaf {
        Index node = 0, depth = 0;
        BinTotals totals = {};
        Bounds bounds = {};
        Histogram histogram = {};
        BinSplit split = {};
    };

    void grow_best_first(Leaf root, ColumnDraw& draw, List<double>& gains) {
        const auto consider = [&](Leaf& leaf) {
            if (is_open(leaf))
                leaf.split = first_split(
                    draw, [&](std::span<const Index> columns) { return find(leaf, columns); });
            is_worth_splitting(leaf) ? enqueue(std::move(leaf)) : finish(std::move(leaf));
        };
        consider(root);
        split_waiting(gains, consider);
    }

    /// As CatBoost's oblivious trees (Prokhorenkova et al., 2018), but a node that would gain
    /// nothing from the shared split waits for the next.
    void grow_by_depth(Leaf root, ColumnDraw& draw, List<double>& gains) {
        const auto most_splits = static_cast<std::uint64_t>(plan_.growth.max_leaves - 1);
        max_depth_ = std::min<Index>(max_depth_, 64 - std::countl_zero(most_splits));
        List<Leaf> leaves;
        List<OpenNode> nodes;
        const auto consider = [&](Leaf& leaf) {
            is_open(leaf) ? leaves.push_back(std::move(leaf)) : finish(std::move(leaf));
        };
        consider(root);
        while (!leaves.empty()) {
            nodes.clear();
            for (const Leaf& leaf : leaves) nodes.push_back(open_node(leaf));
            const BinSplit shared = first_split(draw, [&](std::span<const Index> columns) {
                return random_.find_shared(nodes, columns);
            });
            for (Index k = 0; Leaf& leaf : std::exchange(leaves, {})) {
                leaf.split = shared;
                if (shared.cut.position > 0) leaf.split.cut.gain = random_.gain(nodes[k++], shared);
                if (is_worth_splitting(leaf)) {
                    enqueue(std::move(leaf));
                } else {
                    ++leaf.depth;
                    consider(leaf);
                }
            }
            split_waiting(gains, consider);
        }
    }

    /// Splits the waiting leaves, the greatest gain first, and has their children considered.
    template <std::invocable<Leaf&> Consider>
    void split_waiting(List<double>& gains, const Consider& consider) {
        while (!waiting_.empty()) {
            Leaf leaf = waiting_.pop();
            if (tree_.leaf_count() < plan_.growth.max_leaves) {
                gains[leaf.split.column] += leaf.split.cut.gain;
                for (Leaf& child : divide(std::move(leaf))) consider(child);
            } else {
                finish(std::move(leaf));
            }
        }
    }

    /// Draws columns until `search` finds a split in them.
    template <std::invocable<std::span<const Index>> Search>
    static BinSplit first_split(ColumnDraw& draw, const Search& search) {
        BinSplit split;
        for (Index tried = 0; tried < draw.size() && split.cut.position == 0;) {
            const std::span<const Index> columns = draw.draw_after(tried);
            split = search(columns);
            tried += std::ssize(columns);
        }
        return split;
    }

    OpenNode open_node(const Leaf& leaf) const {
        return {leaf.histogram.data(), {leaf.totals, leaf.bounds, rules_}};
    }

    BinSplit find(const Leaf& leaf, std::span<const Index> columns) {
        if (!greedy_) return random_.find(open_node(leaf), columns);
        if (plan_.directions.empty())
            return search_.find(leaf.histogram, leaf.totals, columns, rules_.noise);
        return search_.find_monotone(leaf.histogram, open_node(leaf).gains, columns,
                                     plan_.directions, rules_.noise);
    }

    bool is_open(const Leaf& leaf) const {
        return leaf.totals.count / 2 >= rules_.min_leaf && leaf.depth < max_depth_ &&
               tree_.leaf_count() < plan_.growth.max_leaves;
    }

    bool is_worth_splitting(const Leaf& leaf) const {
        return leaf.split.cut.gain > 0 && !clearly_lower(leaf.split.cut.gain, least_gain_);
    }

    std::array<Leaf, 2> divide(Leaf parent) {
        const Index first = tree_.nodes.size();
        const BinSides sides =
            greedy_
                ? search_.apply(parent.histogram, parent.split, tree_, parent.node)
                : random_.apply(parent.histogram, parent.totals, parent.split, tree_, parent.node);
        std::array<Leaf, 2> children = {
            Leaf{first, parent.depth + 1, sides.totals[0], parent.bounds},
            Leaf{first + 1, parent.depth + 1, sides.totals[1], parent.bounds}};
        if (const int direction = direction_of(tree_.nodes[parent.node], plan_.directions);
            direction != 0) {
            const NodeGains node = open_node(parent).gains;
            const double middle =
                std::midpoint(node.value(sides.totals[0]), node.value(sides.totals[1]));
            for (Leaf& child : children)
                child.bounds = parent.bounds.of_child(direction, child.node > first, middle);
        }
        for (const Leaf& child : children)
            tree_.nodes[child.node].value = child.totals.sum / child.totals.weight;

        const bool right_smaller = sides.totals[1].count < sides.totals[0].count;
        Leaf &small = children[right_smaller], &large = children[!right_smaller];
        small.histogram = fresh_histogram();
        large.histogram = std::move(parent.histogram);
        const bool tallied = plan_.keeps_leaves || is_open(large);
        rows_.divide(parent.node, parent.totals.count, parent.split.column, sides, small.node,
                     tallied ? &small.histogram : nullptr);
        if (tallied) {
            if (!greedy_) random_.accumulate(small.histogram);
            dispatch<CombineKernel<true>>(large.histogram.data(), small.histogram.data(),
                                          large.histogram.size());
        }
        return children;
    }

    Histogram fresh_histogram() {
        if (unused_.empty()) return Histogram(rows_.histogram_size());
        Histogram histogram = std::move(unused_.back());
        unused_.pop_back();
        return histogram;
    }

    void enqueue(Leaf leaf) {
        const double gain = leaf.split.cut.gain;
        const Index node = leaf.node;
        waiting_.push(gain, node, std::move(leaf));
    }

    void finish(Leaf leaf) {
        if (plan_.keeps_leaves) {
            finished_.push_back(std::move(leaf));
        } else {
            unused_.push_back(std::move(leaf.histogram));
        }
    }

    const BinnedTable& table_;
    RowShards& rows_;
    GrowerPlan plan_;
    HistogramSearch search_;
    RandomCuts random_;
    List<Histogram> unused_;
    BestFirst<Leaf> waiting_;
    List<Leaf> finished_;
    Histogram next_root_;  // empty unless known

    // Of the tree being grown.
    DecisionTree tree_;
    bool greedy_ = true;
    SplitRules rules_;
    double least_gain_ = 0;
    Index max_depth_ = 0;
};

}  // namespace ockham::detail
