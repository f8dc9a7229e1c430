#pragma once

#include <ockham/trees/detail/exact_search.hpp>
#include <ockham/trees/detail/thresholds.hpp>
#include <ockham/trees/detail/weighted_tree.hpp>

namespace ockham::detail {

/// Grows a tree of exact splits, on the rescaled values of `Targets`. It partitions the sorted
/// columns in place, so they serve for one tree only.
template <Real T>
class ExactGrower {
public:
    ExactGrower(const Dataset<T>& data, const Targets& targets, SortedColumns& columns,
                const Growth& growth, ColumnDraw draw)
        : data_(data),
          targets_(targets),
          columns_(columns),
          growth_(growth),
          draw_(std::move(draw)),
          search_(data, targets, columns, growth.min_leaf),
          goes_right_(data.rows()),
          gains_(Eigen::VectorXd::Zero(data.cols())) {}

    /// The whole tree, one node after another.
    WeightedTree grow() { return grow_from(root(), 0); }

    /// After `grow`, what `WeightedTree::column_gains` would find in another pass.
    const Eigen::VectorXd& column_gains() const { return gains_; }

    /// The same splits, with branches grown on threads. Every node must try all columns.
    WeightedTree grow_on_threads() {
        // The branches, and so the numbering of nodes, do not depend on the threads.
        const Index branch_rows =
            columns_.rows() < 512 ? 0 : std::max<Index>(columns_.rows() / 16, 256);
        WeightedTree whole = grow_from(root(), branch_rows);
        spare_.resize(0);
        const auto make_worker = [&] {
            ExactGrower grower(data_, targets_, columns_, growth_, draw_);
            grower.least_gain_ = least_gain_;
            return [this, grower = std::move(grower)](Index i) mutable {
                return grower.grow_from(postponed_[i], 0);
            };
        };
        run_in_order(postponed_.size(), make_worker, [&](Index i, WeightedTree branch) {
            whole.graft(postponed_[i].node, std::move(branch));
            return true;
        });
        return whole;
    }

private:
    struct Leaf {
        Index node = 0, depth = 0;
        NodeRows rows = {};
    };

    Leaf root() {
        const Index count = columns_.rows();
        const RowSums sums = targets_.sum(columns_.column(0), count);
        least_gain_ = growth_.min_gain * sums.sse;
        return {.rows = {.count = count, .sums = sums}};
    }

    WeightedTree grow_from(Leaf top, Index postpone_up_to) {
        grown_ = {};
        Index most_leaves =
            std::clamp<Index>(top.rows.count / growth_.min_leaf, 1, growth_.max_leaves);
        if (growth_.max_depth < 30)
            most_leaves = std::min(most_leaves, Index{1} << growth_.max_depth);
        grown_.tree.nodes.reserve(2 * most_leaves - 1);
        grown_.weights.reserve(2 * most_leaves - 1);
        grown_.tree.nodes.push_back(TreeNode::leaf(0, top.rows.sums.mean()));
        grown_.weights.push_back(top.rows.sums.weight);
        top.node = 0;
        if (growth_.max_leaves == Growth::unlimited) {
            grow_depth_first(top, postpone_up_to);
        } else {
            grow_best_first(top);
        }
        return std::move(grown_);
    }

    void grow_depth_first(const Leaf& top, Index postpone_up_to) {
        List<Leaf> waiting(1, top);
        while (!waiting.empty()) {
            const Leaf leaf = waiting.back();
            waiting.pop_back();
            if (leaf.rows.count <= postpone_up_to && is_open(leaf)) {
                postponed_.push_back(leaf);
            } else if (const ExactSplit split = find(leaf); split.cut.position > 0) {
                const auto [left, right] = divide(leaf, split);
                if (right.rows.count > 1) waiting.push_back(right);
                if (left.rows.count > 1) waiting.push_back(left);
            } else {
                grown_.sse += leaf.rows.sums.sse;
            }
        }
    }

    void grow_best_first(const Leaf& top) {
        BestFirst<std::pair<Leaf, ExactSplit>> waiting;
        const auto offer = [&](const Leaf& leaf) {
            const ExactSplit split = find(leaf);
            const double gain = split.cut.gain > leaf.rows.sums.noise() ? split.cut.gain : 0;
            if (split.cut.position > 0) waiting.push(gain, leaf.node, {leaf, split});
            if (split.cut.position == 0) grown_.sse += leaf.rows.sums.sse;
        };
        offer(top);
        while (!waiting.empty()) {
            const auto [leaf, split] = waiting.pop();
            if (grown_.tree.leaf_count() < growth_.max_leaves) {
                for (const Leaf& child : divide(leaf, split)) offer(child);
            } else {
                grown_.sse += leaf.rows.sums.sse;
            }
        }
    }

    bool is_open(const Leaf& leaf) const {
        return growth_.may_split(leaf.rows.count, leaf.depth) && leaf.rows.sums.sse > 0;
    }

    ExactSplit find(const Leaf& leaf) {
        if (!is_open(leaf)) return {};
        const ExactSplit split = search_.find(leaf.rows, draw_);
        return least_gain_ > 0 && clearly_lower(split.cut.gain, least_gain_) ? ExactSplit{} : split;
    }

    std::array<Leaf, 2> divide(const Leaf& parent, const ExactSplit& split) {
        const NodeRows& rows = parent.rows;
        const Index j = split.column;
        const Entry* order =
            split.rearranged ? search_.rearrange(rows, j) : columns_.column(j) + rows.begin;
        std::span<const Entry> left(order, order + split.cut.position);
        std::span<const Entry> right(order + split.cut.position, order + rows.count);
        const auto send = [this, sides = goes_right_.data()](std::span<const Entry> some,
                                                             std::uint8_t side) {
            return targets_.sum(some.data(), std::ssize(some),
                                [=](Index row) { sides[row] = side; });
        };
        RowSums left_sums, right_sums;
        if (rows.count < 1 << 16) {
            left_sums = send(left, 0);
            right_sums = send(right, 1);
        } else {
            parallel_for(2, [&](Index side) {
                (side ? right_sums : left_sums) = send(side ? right : left, side != 0);
            });
        }
        const double difference =
            (left_sums.origin - right_sums.origin) + (left_sums.offset - right_sums.offset);
        gains_[j] += split_gain(left_sums.weight, right_sums.weight, difference);

        // What this node has not seen, a level or a missing cell, goes with the greater weight.
        if (data_.schema().column(j).categorical()) {
            if (clearly_lower(right_sums.weight, left_sums.weight)) {
                std::swap(left, right);
                std::swap(left_sums, right_sums);
                for (const Entry entry : std::span(order, order + rows.count))
                    goes_right_[row_of(entry)] ^= 1;
            }
            split_levels(parent.node, j, left);
        } else {
            const T low = search_.cell(left.back(), j), high = search_.cell(right.front(), j);
            const bool has_missing =
                data_.schema().summary(j).missing > 0 && std::isnan(search_.cell(right.back(), j));
            split_leaf(grown_.tree, parent.node, j, std::isnan(high) ? infinity : midway(low, high),
                       !split.rearranged &&
                           (has_missing || clearly_lower(left_sums.weight, right_sums.weight)),
                       nullptr);
        }

        const Index first = grown_.weights.size(), cut = std::ssize(left);
        const std::array<Leaf, 2> children = {
            Leaf{first, parent.depth + 1, {rows.begin, cut, j, left_sums}},
            Leaf{first + 1, parent.depth + 1, {rows.begin + cut, rows.count - cut, j, right_sums}}};
        bool scanned = false;
        for (const Leaf& child : children) {
            grown_.tree.nodes[child.node].value = child.rows.sums.mean();
            grown_.weights.push_back(child.rows.sums.weight);
            scanned |= child.rows.count > 2 && is_open(child);
        }
        if (scanned || split.rearranged) partition(rows, split, scanned);
        return children;
    }

    void split_levels(Index node, Index column, std::span<const Entry> left) {
        std::vector<Index> codes;
        bool missing_right = true;
        for (const Entry entry : left) {
            if (entry < new_value) continue;
            const T code = search_.cell(entry, column);
            if (std::isnan(code)) {
                missing_right = false;
            } else {
                codes.push_back(static_cast<Index>(code));
            }
        }
        LevelSet levels(std::move(codes));
        split_leaf(grown_.tree, node, column, 0, missing_right, &levels);
    }

    /// Partitions the split's own column, and the others if a child will scan them.
    void partition(const NodeRows& rows, const ExactSplit& split, bool every_column) {
        const Index workers = every_column ? columns_.workers_for(rows.count, 2) : 1;
        if (spare_.size() < workers * rows.count) spare_.resize(workers * rows.count);
        const Index first = every_column ? 0 : split.column;
        const Index count = every_column ? columns_.cols() : 1;
        const auto work = [&](Index worker) {
            for (Index j = first + worker; j < first + count; j += workers) {
                if (j == split.column && !split.rearranged) continue;
                columns_.partition(j, rows.begin, rows.count, goes_right_.data(),
                                   spare_.data() + worker * rows.count);
            }
        };
        workers > 1 ? parallel_for(workers, work) : work(0);
    }

    const Dataset<T>& data_;
    const Targets& targets_;
    SortedColumns& columns_;
    Growth growth_;
    ColumnDraw draw_;
    ExactSearch<T> search_;
    double least_gain_ = 0;
    WeightedTree grown_;
    List<Leaf> postponed_;
    Buffer<std::uint8_t> goes_right_;
    Buffer<Entry> spare_;
    Eigen::VectorXd gains_;
};

/// One tree on the listed rows, or on all if there is no list.
template <Real T>
WeightedTree grow_exact(const Dataset<T>& data, const Targets& targets, const Growth& growth,
                        std::span<const Index> rows = {}) {
    SortedColumns columns(data, rows);
    return ExactGrower<T>(data, targets, columns, growth, ColumnDraw(data.cols()))
        .grow_on_threads();
}

}  // namespace ockham::detail
