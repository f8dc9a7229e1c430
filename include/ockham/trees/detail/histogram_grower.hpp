#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/trees/detail/histogram_search.hpp>

namespace ockham::detail {

/// Grows trees on binned rows, best split first. Only the smaller child of a split is tallied.
///
/// The rows are dealt to one shard for each thread, which partitions and tallies its own, so they
/// stay in one core's cache and a split needs no merging of rows.
class HistogramGrower {
public:
    /// With `keeps_leaves`, every leaf's histogram is made and kept for `subtract_from_tallies`.
    HistogramGrower(const BinnedTable& table, bool weighted, bool keeps_leaves,
                    const Growth& growth)
        : table_(table),
          growth_(growth),
          keeps_leaves_(keeps_leaves),
          search_(table, weighted, growth.min_leaf),
          tallies_(table.rows()),
          weights_(weighted ? table.rows() : 0),
          shards_(std::clamp<Index>(table.rows() * table.cols() / shared_cells, 1,
                                    available_threads())) {
        for (Index s = 0; s < shards_.size(); ++s) {
            Shard& shard = shards_[s];
            shard.first = table.rows() * s / shards_.size();
            const Index count = table.rows() * (s + 1) / shards_.size() - shard.first;
            shard.rows.setZero(count + rows_ahead);
            shard.spare.resize(count);
        }
        prefer_huge_pages(tallies_.data(), tallies_.size());
    }

    /// Each row's tally and weight, to be set before growing. Both are 0 for a row that is left
    /// out.
    Tally* tallies() { return tallies_.data(); }
    Tally* weights() { return weights_.data(); }

    /// A tree whose leaves hold their mean tally. Each split's gain is added to its column's in
    /// `gains`. `sse` is that of the tallies about 0.
    DecisionTree grow(ColumnDraw& draw, double sse, Eigen::VectorXd& gains) {
        tree_ = {};
        tree_.nodes.resize(1);
        noise_ = tie_tolerance * tie_tolerance * sse;
        least_gain_ = growth_.min_gain * sse;
        for (Leaf& leaf : finished_) unused_.push_back(std::move(leaf.histogram));
        finished_.clear();
        const bool known = next_root_.size() > 0;
        Leaf root{.histogram = known ? std::exchange(next_root_, {}) : fresh_histogram()};
        each_shard(table_.rows(), [&](Shard& shard) {
            const Index count = shard.spare.size();
            std::iota(shard.rows.data(), shard.rows.data() + count,
                      static_cast<Entry>(shard.first));
            shard.nodes.assign(1, {shard.rows.data(), shard.rows.data() + count});
            if (!known) tally(shard, 0, root.histogram);
        });
        if (!known) merge_shards(root.histogram);
        root.totals = search_.totals(root.histogram);
        if (root.totals.count > 0) tree_.nodes[0].value = root.totals.sum / root.totals.weight;
        consider({&root, 1}, draw);
        while (!waiting_.empty()) {
            Leaf leaf = waiting_.pop();
            if (tree_.leaf_count() < growth_.max_leaves) {
                gains[leaf.split.column] += leaf.split.cut.gain;
                divide(std::move(leaf), draw);
            } else {
                finish(std::move(leaf));
            }
        }
        return std::move(tree_);
    }

    /// Subtracts each leaf's value, a whole number, from the tallies of its rows in the last tree.
    /// The next root's histogram then follows from the leaves' histograms, with no pass over the
    /// cells, which saves a third of the tallying.
    void subtract_from_tallies(const DecisionTree& tree) {
        const TallyFormat format(table_.rows());
        const auto drop = [&](const Leaf& leaf) {
            return format.one_row(tree.nodes[leaf.node].value) - 1;
        };
        each_shard(table_.rows(), [&](Shard& shard) {
            for (const Leaf& leaf : finished_) {
                const Tally amount = drop(leaf);
                Tally* tallies = tallies_.data();
                for (const Entry row : shard.nodes[leaf.node]) tallies[row] -= amount;
            }
        });
        next_root_ = fresh_histogram();
        next_root_.setZero();
        parallel_chunks(plane(), 4 * bins_stride, [&](Index begin, Index end) {
            for (const Leaf& leaf : finished_) {
                dispatch<AddShiftedKernel>(next_root_.data() + begin, leaf.histogram.data() + begin,
                                           end - begin, format.count_mask(), drop(leaf));
            }
        });
    }

    Index shard_count() const { return shards_.size(); }
    /// A shard's rows at a leaf of the last tree. Shard after shard, they ascend.
    std::span<const Entry> rows_at(Index shard, Index leaf) const {
        return shards_[shard].nodes[leaf];
    }

private:
    static constexpr Index shared_cells = 1 << 14;  // the least work that repays a thread

    struct Shard {
        Index first = 0;
        Buffer<Entry> rows, spare;
        List<std::span<Entry>> nodes;
        Histogram histogram;  // the first shard uses the node's own
    };

    struct Leaf {
        Index node = 0, depth = 0;
        BinTotals totals = {};
        Histogram histogram = {};
        BinSplit split = {};
    };

    Index plane() const { return table_.cols() * bins_stride; }

    Histogram fresh_histogram() {
        if (unused_.empty()) return Histogram(weights_.size() > 0 ? 2 * plane() : plane());
        Histogram histogram = std::move(unused_.back());
        unused_.pop_back();
        return histogram;
    }

    template <std::invocable<Shard&> Body>
    void each_shard(Index rows, const Body& body) {
        if (rows * table_.cols() < shared_cells) {
            for (Shard& shard : shards_) body(shard);
        } else {
            parallel_for(shards_.size(), [&](Index s) { body(shards_[s]); });
        }
    }

    void tally(Shard& shard, Index node, Histogram& whole) const {
        Histogram& histogram = &shard == shards_.data() ? whole : shard.histogram;
        // Even a resize to the same size writes it, while the other shards read it.
        if (&histogram != &whole) histogram.resize(whole.size());
        std::fill_n(histogram.data(), histogram.size(), 0);
        tally_rows(table_.by_row(), table_.cols(), shard.nodes[node], tallies_.data(),
                   histogram.data());
        if (weights_.size() == 0) return;
        tally_rows(table_.by_row(), table_.cols(), shard.nodes[node], weights_.data(),
                   histogram.data() + plane());
    }

    void merge_shards(Histogram& whole) const {
        for (Index s = 1; s < shards_.size(); ++s) {
            dispatch<CombineKernel<false>>(whole.data(), shards_[s].histogram.data(), whole.size());
        }
    }

    /// Adds a node's two children to a shard, without a branch for each row.
    static void partition(Shard& shard, Index node, const std::uint8_t* codes,
                          const std::uint8_t* goes_right) {
        Entry *rows = shard.nodes[node].data(), *spare = shard.spare.data();
        const Index count = std::ssize(shard.nodes[node]);
        Index rights = 0;
        OCKHAM_UNROLL_BY(4)
        for (Index i = 0; i < count; ++i) {
            const Entry row = rows[i];
            rows[i - rights] = row;
            spare[rights] = row;
            rights += goes_right[codes[row]];
        }
        Entry* middle = rows + count - rights;
        std::copy_n(spare, rights, middle);
        shard.nodes.emplace_back(rows, middle);
        shard.nodes.emplace_back(middle, rows + count);
    }

    bool is_open(const Leaf& leaf) const {
        return growth_.may_split(leaf.totals.count, leaf.depth) &&
               tree_.leaf_count() < growth_.max_leaves;
    }

    void divide(Leaf parent, ColumnDraw& draw) {
        const Index first = tree_.nodes.size();
        const BinSides sides = search_.apply(parent.histogram, parent.split, tree_, parent.node);
        std::array<Leaf, 2> children = {Leaf{first, parent.depth + 1, sides.totals[0]},
                                        Leaf{first + 1, parent.depth + 1, sides.totals[1]}};
        for (const Leaf& child : children)
            tree_.nodes[child.node].value = child.totals.sum / child.totals.weight;
        const bool right_smaller = sides.totals[1].count < sides.totals[0].count;
        Leaf &small = children[right_smaller], &large = children[!right_smaller];
        small.histogram = fresh_histogram();
        large.histogram = std::move(parent.histogram);
        const bool tallied = keeps_leaves_ || is_open(large);
        each_shard(parent.totals.count, [&](Shard& shard) {
            partition(shard, parent.node, table_.column(parent.split.column),
                      sides.goes_right.data());
            if (tallied) tally(shard, small.node, small.histogram);
        });
        if (tallied) {
            merge_shards(small.histogram);
            dispatch<CombineKernel<true>>(large.histogram.data(), small.histogram.data(),
                                          large.histogram.size());
        }
        consider(children, draw);
    }

    void finish(Leaf leaf) {
        if (keeps_leaves_) {
            finished_.push_back(std::move(leaf));
        } else {
            unused_.push_back(std::move(leaf.histogram));
        }
    }

    void consider(std::span<Leaf> leaves, ColumnDraw& draw) {
        for (Leaf& leaf : leaves) {
            for (Index tried = 0;
                 is_open(leaf) && tried < draw.size() && leaf.split.cut.position == 0;) {
                const std::span<const Index> columns = draw.draw_after(tried);
                leaf.split = search_.find(leaf.histogram, leaf.totals, columns, noise_);
                tried += std::ssize(columns);
            }
            const Cut cut = leaf.split.cut;
            if (cut.position > 0 && !clearly_lower(cut.gain, least_gain_)) {
                const Index node = leaf.node;
                waiting_.push(cut.gain, node, std::move(leaf));
            } else {
                finish(std::move(leaf));
            }
        }
    }

    const BinnedTable& table_;
    Growth growth_;
    bool keeps_leaves_;
    HistogramSearch search_;
    Buffer<Tally> tallies_, weights_;
    List<Shard> shards_;
    List<Histogram> unused_;
    BestFirst<Leaf> waiting_;
    List<Leaf> finished_;
    Histogram next_root_;  // empty unless known
    DecisionTree tree_;
    double noise_ = 0, least_gain_ = 0;
};

}  // namespace ockham::detail
