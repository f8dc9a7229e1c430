#pragma once

#include <ockham/trees/detail/bin_split.hpp>
#include <ockham/trees/detail/level_ranks.hpp>

namespace ockham::detail {

/// A node as the search sees it.
struct OpenNode {
    const Tally* histogram;
    NodeGains gains;
};

/// Finds the best of a few random cuts in each column (Geurts, Ernst and Wehenkel, 2006). Over many
/// trees the thresholds then spread out, and the steps of the sum become ramps.
///
/// Its histograms are cumulative, so that any cut is scored in constant time. A `BinSplit` here has
/// the bins before `position` on one side, with the missing cells if it is `rearranged`.
class RandomCuts {
public:
    /// `ranks` may be null if no column is categorical.
    RandomCuts(const BinnedTable& table, LevelRanks* ranks, bool weighted, Index min_leaf,
               const Directions& directions, Random generator)
        : table_(table),
          ranks_(ranks),
          format_(table.rows()),
          weights_(weighted ? table.cols() * table.stride() : 0),
          min_leaf_(min_leaf),
          directions_(directions),
          generator_(generator) {}

    /// Makes a histogram cumulative, but for the bin of missing cells.
    void accumulate(Histogram& histogram) const {
        for (Tally* bins = histogram.data(); bins != histogram.data() + histogram.size();) {
            for (Index j = 0; j < table_.cols(); ++j, bins += table_.stride()) {
                Tally sum = 0;
                const Index count = table_.bins(j).count;
                OCKHAM_UNROLL_BY(4)
                for (Index b = 0; b < count; ++b) bins[b] = sum += bins[b];
            }
        }
    }

    /// The split of one node, from the cuts that leave enough of its rows on each side.
    BinSplit find(const OpenNode& node, std::span<const Index> columns) {
        BinSplit best;
        for (const Index j : columns) {
            const Tally* bins = node.histogram + j * table_.stride();
            const Index count = table_.bins(j).count, present = format_.count(bins[count - 1]);
            const Index first = 1 + bins_below(bins, count, min_leaf_);
            const Index last = bins_below(bins, count, present - min_leaf_ + 1);
            if (first <= last) offer_spaced({&node, 1}, j, first, last - first + 1, best);
            if (bins[count] != 0) offer({&node, 1}, j, count, best);
        }
        return best;
    }

    /// One split for all of the nodes.
    BinSplit find_shared(std::span<const OpenNode> nodes, std::span<const Index> columns) {
        BinSplit best;
        for (const Index j : columns) {
            const Index count = table_.bins(j).count;
            if (count > 1) offer_spaced(nodes, j, 1, count - 1, best);
            if (table_.bins(j).has_missing) offer(nodes, j, count, best);
        }
        return best;
    }

    /// What a split gains at one node.
    double gain(const OpenNode& node, const BinSplit& split) const {
        const bool by_value = split.cut.position < table_.bins(split.column).count;
        return node.gains(first_side(node.histogram, split),
                          by_value && !directions_.empty() ? directions_[split.column] : 0);
    }

    /// Writes a split into the tree at `leaf`.
    BinSides apply(const Histogram& histogram, const BinTotals& all, const BinSplit& split,
                   DecisionTree& tree, Index leaf) const {
        const ColumnBins& column = table_.bins(split.column);
        const Index position = split.cut.position;
        const BinTotals first = first_side(histogram.data(), split);
        const bool missing_second = column.has_missing
                                        ? !split.rearranged
                                        : clearly_lower(first.weight, all.weight - first.weight);
        // A level that is not listed goes right, so that must be the usual side.
        const bool swapped =
            column.categorical() && ranks_->ranking(split.column).has_usual(position);
        BinSides sides;
        sides.totals[swapped] = first;
        sides.totals[!swapped] = all - first;
        std::fill_n(sides.goes_right.begin(), position, swapped);
        std::fill(sides.goes_right.begin() + position, sides.goes_right.end(), !swapped);
        sides.goes_right.data()[column.count] = missing_second != swapped;
        if (column.categorical()) {
            LevelSet levels = ranks_->ranking(split.column).unusual(position);
            split_leaf(tree, leaf, split.column, 0, missing_second != swapped, &levels);
        } else {
            split_leaf(tree, leaf, split.column, column.edges[position - 1], missing_second,
                       nullptr);
        }
        return sides;
    }

private:
    static constexpr Index cuts_tried = 3;  // in each column

    /// How many of the cumulative bins hold fewer than `rows`, by bisection without branches.
    Index bins_below(const Tally* bins, Index count, Index rows) const {
        Index below = 0;
        for (; count > 1; count -= count / 2)
            below += -Index{format_.count(bins[below + count / 2 - 1]) < rows} & count / 2;
        return below + Index{format_.count(bins[below]) < rows};
    }

    BinTotals first_side(const Tally* histogram, const BinSplit& split) const {
        const auto side = [&](const Tally* plane) {
            const Tally* bins = plane + split.column * table_.stride();
            return bins[split.cut.position - 1] +
                   (split.rearranged ? bins[table_.bins(split.column).count] : 0);
        };
        const Tally tally = side(histogram);
        const Index count = format_.count(tally);
        const std::int64_t weight =
            weights_ > 0 ? static_cast<std::int64_t>(side(histogram + weights_)) : count;
        return {count, format_.sum(tally), static_cast<double>(weight)};
    }

    /// Tries a few of the `count` cuts from `first` on, evenly spaced after one at random.
    void offer_spaced(std::span<const OpenNode> nodes, Index j, Index first, Index count,
                      BinSplit& best) {
        const Index phase = generator_.below(count);
        for (Index k = 0; k < std::min(cuts_tried, count); ++k)
            offer(nodes, j, first + (count <= cuts_tried ? k : (phase + k * count) / cuts_tried),
                  best);
    }

    /// Tries a cut with the missing cells on each side.
    [[OCKHAM_FLATTEN]] void offer(std::span<const OpenNode> nodes, Index j, Index position,
                                  BinSplit& best) const {
        const ColumnBins& column = table_.bins(j);
        const int sides = column.has_missing && position < column.count ? 2 : 1;
        for (int side = 0; side < sides; ++side) {
            BinSplit split{{0, position}, j, side == 1};
            double total = 0;
            for (const OpenNode& node : nodes) total += gain(node, split);
            split.cut.gain = total;
            if (split.cut.gain > std::max(best.cut.gain, 0.0) * (1 + tie_tolerance)) best = split;
        }
    }

    const BinnedTable& table_;
    LevelRanks* ranks_;
    TallyFormat format_;
    Index weights_;  // where they start in a histogram; 0 if there are none
    Index min_leaf_;
    const Directions& directions_;
    Random generator_;
};

}  // namespace ockham::detail
