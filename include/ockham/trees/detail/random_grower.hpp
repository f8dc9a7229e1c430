#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/trees/detail/ordered_cells.hpp>
#include <ockham/trees/detail/targets.hpp>
#include <ockham/trees/detail/weighted_tree.hpp>

namespace ockham::detail {

/// For each column, a threshold at random between a node's least and greatest cell, and its gain as
/// in `BestCuts`; -1 if it is not allowed. All columns of a row are compared at once, with no
/// sorting.
struct RandomThresholdKernel {
    struct Node {
        std::span<const Entry> rows;
        RowSums sums;
        double min_leaf;
    };

    /// `targets` has each row's target and weight, and `uniform` a number in [0, 1) for each
    /// column.
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const double* cells, Index width,
                                             const double* targets, const Node& node,
                                             const double* uniform, double* thresholds,
                                             double* gains) {
        constexpr int lanes = lanes_in<double, Bytes>;
        using Reals = Pack<double, lanes>;
        const double all = node.sums.weight, origin = node.sums.origin, offset = node.sums.offset;
        const double most = static_cast<double>(node.rows.size()) - node.min_leaf;
        const Reals zero = {};
        for (Index j = 0; j < width; j += 2 * lanes) {
            Reals x, limit[2], low[2] = {zero + infinity, zero + infinity},
                               high[2] = {-low[0], -low[0]};
            for (const Entry row : node.rows) {
                unrolled<2>([&](int v) OCKHAM_INLINE_LAMBDA {
                    load(x, cells + row * width + j + v * lanes);
                    keep_min(low[v], x);
                    keep_max(high[v], x);
                });
            }
            unrolled<2>([&](int v) OCKHAM_INLINE_LAMBDA {
                load(x, uniform + j + v * lanes);
                limit[v] = low[v] + x * (high[v] - low[v]);
                limit[v] = OCKHAM_SELECT(limit[v] < high[v], limit[v], low[v]);
                store(thresholds + j + v * lanes, limit[v]);
            });
            Reals sum[2] = {}, weight[2] = {}, count[2] = {};
            for (const Entry row : node.rows) {
                const double w = targets[2 * row + 1], y = w * (targets[2 * row] - origin - offset);
                unrolled<2>([&](int v) OCKHAM_INLINE_LAMBDA {
                    load(x, cells + row * width + j + v * lanes);
                    x = OCKHAM_SELECT(x <= limit[v], zero + 1, zero);
                    sum[v] += x * y;
                    weight[v] += x * w;
                    count[v] += x;
                });
            }
            unrolled<2>([&](int v) OCKHAM_INLINE_LAMBDA {
                Reals right = all - weight[v];
                keep_max(right, zero + 1e-14 * all);  // the difference may be all rounding
                x = all * sum[v] * sum[v] / (weight[v] * right);
                x = OCKHAM_SELECT(count[v] < node.min_leaf, zero - 1, x);
                store(gains + j + v * lanes, OCKHAM_SELECT(count[v] > most, zero - 1, x));
            });
        }
    }
};

/// Grows extremely randomised trees (Geurts, Ernst and Wehenkel, 2006).
class RandomGrower {
public:
    /// `targets` must have weights, which may change between trees.
    template <Real T>
    RandomGrower(const Dataset<T>& data, const Targets& targets, const Growth& growth)
        : targets_(targets),
          growth_(growth),
          cells_(data),
          uniform_(cells_.width() + offsets),
          thresholds_(cells_.width()),
          column_gains_(cells_.width()),
          spare_(data.rows()) {}

    /// One tree on these rows. Each split's gain is added to its column's in `gains`.
    WeightedTree grow(List<Entry> rows, double feature_share, Random generator,
                      Eigen::VectorXd& gains) {
        cells_.reorder(rows, targets_, generator);
        for (double& number : uniform_) number = generator.uniform();
        draw_ = ColumnDraw(gains.size(), feature_share, Random(generator.bits()));
        generator_ = generator;
        grown_ = {};
        grown_.tree.nodes.resize(1);
        const RowSums all = targets_.sum(rows.data(), rows.size());
        least_gain_ = growth_.min_gain * all.sse;
        add_leaf({.rows = rows, .sums = all});
        while (!(stack_.empty() && by_gain_.empty())) {
            const Leaf leaf = stack_.empty() ? by_gain_.pop() : stack_.back();
            if (!stack_.empty()) stack_.pop_back();
            if (grown_.tree.leaf_count() >= growth_.max_leaves) continue;
            gains[leaf.column] += leaf.gain;
            divide(leaf);
        }
        return std::move(grown_);
    }

private:
    /// A node's random numbers are a stretch of one table, which starts at one of this many places.
    static constexpr Index offsets = 1024;

    struct Leaf {
        Index node = 0, depth = 0;
        std::span<Entry> rows = {};
        RowSums sums = {};
        Index column = -1;
        double threshold = 0, gain = -1;
    };

    void add_leaf(Leaf leaf) {
        grown_.tree.nodes[leaf.node].value = leaf.sums.mean();
        grown_.weights.push_back(leaf.sums.weight);
        if (!growth_.may_split(std::ssize(leaf.rows), leaf.depth) || leaf.sums.sse == 0) return;
        leaf.rows.size() == 2 ? separate_pair(leaf) : choose_split(leaf);
        if (leaf.column < 0 || (least_gain_ > 0 && clearly_lower(leaf.gain, least_gain_))) return;
        growth_.max_leaves == Growth::unlimited ? stack_.push_back(leaf)
                                                : by_gain_.push(leaf.gain, leaf.node, leaf);
    }

    void choose_split(Leaf& leaf) {
        const RandomThresholdKernel::Node node{leaf.rows, leaf.sums,
                                               static_cast<double>(growth_.min_leaf)};
        // Thresholds that all leave too few rows on one side are drawn again.
        for (int attempt = 0; attempt < 4 && leaf.column < 0; ++attempt) {
            dispatch<RandomThresholdKernel, 32>(cells_.row(0), cells_.width(), targets_.data(),
                                                node, uniform_.data() + generator_.below(offsets),
                                                thresholds_.data(), column_gains_.data());
            double bar = -0.5;
            for (Index tried = 0; tried < draw_.size() && leaf.column < 0;) {
                for (const Index j : draw_.draw_after(tried)) {
                    const bool better = column_gains_[j] > bar;
                    leaf.column = better ? j : leaf.column;
                    bar = std::max(bar, column_gains_[j] * (1 + tie_tolerance) + leaf.sums.noise());
                    ++tried;
                }
            }
        }
        if (leaf.column < 0) return;
        leaf.threshold = thresholds_[leaf.column];
        leaf.gain = column_gains_[leaf.column];
    }

    /// Any column in which two rows differ gains all of their SSE.
    void separate_pair(Leaf& leaf) {
        for (Index i = 0; i < draw_.size() && leaf.column < 0; ++i) {
            const Index j = draw_.draw(i);
            const double a = cells_.row(leaf.rows[0])[j], b = cells_.row(leaf.rows[1])[j];
            if (a == b) continue;
            const double low = std::min(a, b), high = std::max(a, b),
                         drawn = generator_.uniform(low, high);
            leaf.column = j;
            leaf.threshold = drawn < high ? drawn : low;
            leaf.gain = leaf.sums.sse;
        }
    }

    void divide(const Leaf& parent) {
        auto sides =
            partition_rows(parent.rows, spare_.data(),
                           [&, cells = cells_.row(0) + parent.column, width = cells_.width()](
                               Entry row) { return cells[row * width] > parent.threshold; });
        const auto sums_of = [&](std::span<Entry> rows) {
            return targets_.sum(rows.data(), std::ssize(rows));
        };
        std::array<RowSums, 2> sums = {sums_of(sides[0]), sums_of(sides[1])};
        const Index first = grown_.size();
        const bool swapped =
            cells_.write_split(grown_.tree, parent.node, parent.column, parent.threshold,
                               clearly_lower(sums[0].weight, sums[1].weight));
        add_leaf({first, parent.depth + 1, sides[swapped], sums[swapped]});
        add_leaf({first + 1, parent.depth + 1, sides[!swapped], sums[!swapped]});
    }

    const Targets& targets_;
    Growth growth_;
    OrderedCells cells_;
    List<double> uniform_, thresholds_, column_gains_;
    List<Entry> spare_;
    ColumnDraw draw_{0};
    Random generator_{0};
    WeightedTree grown_;
    double least_gain_ = 0;
    List<Leaf> stack_;
    BestFirst<Leaf> by_gain_;  // takes the stack's place if the leaves are limited
};

}  // namespace ockham::detail
