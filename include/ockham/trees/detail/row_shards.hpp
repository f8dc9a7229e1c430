#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/trees/detail/bin_split.hpp>
#include <ockham/trees/detail/bins.hpp>
#include <ockham/trees/detail/growth.hpp>

#include <numeric>

namespace ockham::detail {

/// The rows at each node of a growing tree, and their histograms.
///
/// The rows are dealt to one shard for each thread, which partitions and tallies its own, so they
/// stay in one core's cache and a split needs no merging of rows. Rows outside the sample are
/// listed apart, and only follow the splits.
class RowShards {
public:
    RowShards(const BinnedTable& table, bool weighted)
        : table_(table),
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

    /// Each row's tally and weight, to be set before growing. The tally of a row outside the sample
    /// is 0.
    Tally* tallies() { return tallies_.data(); }
    Tally* weights() { return weights_.data(); }

    bool weighted() const { return weights_.size() > 0; }
    bool on_threads() const { return shards_.size() > 1; }
    Index histogram_size() const { return weighted() ? 2 * plane() : plane(); }

    /// Puts all rows at the root, and fills its histogram unless that is null.
    void start(bool sampled, Histogram* root) {
        each_shard(table_.rows(), [&](Shard& shard) {
            Entry *rows = shard.rows.data(), *end = rows + shard.spare.size();
            std::iota(rows, end, static_cast<Entry>(shard.first));
            shard.nodes.assign(1, {std::span(rows, end), {}});
            if (sampled) {
                shard.nodes[0] = partition_rows(
                    {rows, end}, shard.spare.data(),
                    [tallies = tallies_.data()](Entry row) { return tallies[row] == 0; });
            }
            if (root != nullptr) tally(shard, 0, *root);
        });
        if (root != nullptr) merge_shards(*root);
    }

    /// Adds a node's two children, and fills the histogram of the node `child` unless that is null.
    void divide(Index node, Index sample_rows, Index column, const BinSides& sides, Index child,
                Histogram* histogram) {
        const auto goes_right = [codes = table_.column(column), right = sides.goes_right.data()](
                                    Entry row) { return right[codes[row]]; };
        each_shard(sample_rows, [&](Shard& shard) {
            const Lists inside =
                partition_rows(shard.nodes[node][0], shard.spare.data(), goes_right);
            const Lists outside =
                partition_rows(shard.nodes[node][1], shard.spare.data(), goes_right);
            shard.nodes.push_back({inside[0], outside[0]});
            shard.nodes.push_back({inside[1], outside[1]});
            if (histogram != nullptr) tally(shard, child, *histogram);
        });
        if (histogram != nullptr) merge_shards(*histogram);
    }

    /// Calls `visit(rows)` with each list of a leaf's rows. Their order does not depend on the
    /// shards.
    template <std::invocable<std::span<const Entry>> Visit>
    void visit_leaf(Index leaf, const Visit& visit) const {
        for (const Shard& shard : shards_) visit(shard.nodes[leaf][0]);
        for (const Shard& shard : shards_) visit(shard.nodes[leaf][1]);
    }

    /// Calls `visit(leaf, rows)` for all leaves, on threads.
    template <std::invocable<const TreeNode&, std::span<const Entry>> Visit>
    void visit_leaves(const DecisionTree& tree, const Visit& visit) {
        each_shard(table_.rows(), [&](const Shard& shard) {
            for (Index node = 0; node < tree.nodes.size(); ++node) {
                if (tree.nodes[node].is_split) continue;
                for (const std::span<const Entry> rows : shard.nodes[node])
                    visit(tree.nodes[node], rows);
            }
        });
    }

private:
    static constexpr Index shared_cells = 1 << 14;  // the least work that repays a thread

    using Lists = std::array<std::span<Entry>, 2>;

    struct Shard {
        Index first = 0;
        Buffer<Entry> rows, spare;
        List<Lists> nodes;    // the rows in the sample, and the others
        Histogram histogram;  // the first shard uses the node's own
    };

    Index plane() const { return table_.cols() * table_.stride(); }

    template <std::invocable<Shard&> Body>
    void each_shard(Index rows, const Body& body) {
        if (!on_threads() || rows * table_.cols() < shared_cells) {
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
        const auto add =
            table_.stride() == wide_stride ? tally_rows<wide_stride> : tally_rows<narrow_stride>;
        add(table_.by_row(), table_.cols(), shard.nodes[node][0], tallies_.data(),
            histogram.data());
        if (!weighted()) return;
        add(table_.by_row(), table_.cols(), shard.nodes[node][0], weights_.data(),
            histogram.data() + plane());
    }

    void merge_shards(Histogram& whole) const {
        for (Index s = 1; s < shards_.size(); ++s) {
            dispatch<CombineKernel<false>>(whole.data(), shards_[s].histogram.data(), whole.size());
        }
    }

    const BinnedTable& table_;
    Buffer<Tally> tallies_, weights_;
    List<Shard> shards_;
};

}  // namespace ockham::detail
