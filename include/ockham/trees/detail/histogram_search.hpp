#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/trees/detail/bin_split.hpp>
#include <ockham/trees/detail/bins.hpp>
#include <ockham/trees/detail/growth.hpp>
#include <ockham/trees/detail/histogram.hpp>
#include <ockham/trees/detail/tree_nodes.hpp>

#include <numeric>

namespace ockham::detail {

/// Finds a node's best split between bins, trying the same orders as `ExactSearch`.
class HistogramSearch {
public:
    HistogramSearch(const BinnedTable& table, bool weighted, Index min_leaf)
        : table_(table), format_(table.rows()), weighted_(weighted), min_leaf_(min_leaf) {}

    BinTotals totals(const Histogram& histogram) const {
        return sum_of(own_order(histogram, 0), 0, table_.stride());
    }

    /// The best split in the given columns. A gain below `noise` is none.
    BinSplit find(const Histogram& histogram, const BinTotals& all, std::span<const Index> columns,
                  double noise) const {
        BinSplit best;
        const auto offer = [&](const BinSplit& split) {
            if (split.cut.gain > noise && split.cut.beats(best.cut, noise)) best = split;
        };
        for (Index first = 0; first < std::ssize(columns); first += scan_width) {
            const Index count = std::min(scan_width, std::ssize(columns) - first);
            const Index* group = columns.data() + first;
            BinOrder orders[scan_width];
            Index bins = 0;
            for (Index k = 0; k < scan_width; ++k) {
                const Index j = group[std::min(k, count - 1)];
                orders[k] = own_order(histogram, j);
                bins = std::max(bins, table_.bins(j).count + table_.bins(j).has_missing);
            }
            const std::array<Cut, scan_width> cuts = scan(orders, bins, all, noise);
            for (Index k = 0; k < count; ++k) {
                const ColumnBins& column = table_.bins(group[k]);
                if (!column.categorical()) offer({cuts.data()[k], group[k]});
                if (column.categorical() || orders[k].tallies[column.count] != 0) {
                    offer({scan_rearranged(orders[k], column, all, noise), group[k], true});
                }
            }
        }
        return best;
    }

    /// The same where leaves have bounds and columns have directions, one cut at a time.
    BinSplit find_monotone(const Histogram& histogram, const NodeGains& gains,
                           std::span<const Index> columns, const Directions& directions,
                           double noise) const {
        BinSplit best;
        const auto offer = [&](const BinTotals& left, int direction, BinSplit split) {
            split.cut.gain = gains(left, direction);
            if (split.cut.gain > 0 && split.cut.beats(best.cut, noise)) best = split;
        };
        for (const Index j : columns) {
            const ColumnBins& column = table_.bins(j);
            const BinOrder own = own_order(histogram, j);
            const BinTotals missing = sum_of(own, column.count, column.count + 1);
            const Index present = gains.all().count - missing.count;
            BinTotals left;
            for (Index b = 0; !column.categorical() && left.count < present; ++b) {
                if (own.tallies[b] == 0) continue;
                left += sum_of(own, b, b + 1);
                offer(left, left.count < present ? directions[j] : 0, {{0, b + 1}, j});
            }
            if (!column.categorical() && missing.count == 0) continue;
            left = {};
            for (Index position = 1; const Index b : rearrange(own, column)) {
                left += sum_of(own, b, b + 1);
                if (column.categorical() || left.count > missing.count)
                    offer(left, directions[j], {{0, position}, j, true});
                ++position;
            }
        }
        return best;
    }

    /// Writes a split into the tree at `leaf`. What the node has not seen goes the heavier way.
    BinSides apply(const Histogram& histogram, const BinSplit& split, DecisionTree& tree,
                   Index leaf) const {
        const ColumnBins& column = table_.bins(split.column);
        const BinOrder own = own_order(histogram, split.column);
        if (column.categorical()) return apply_levels(own, split, tree, leaf);

        // The threshold is the middle one of the edges between the occupied bins on each side.
        const Index missing = column.count, end = split.cut.position - split.rearranged;
        Index next = end;
        while (next < missing && own.tallies[next] == 0) ++next;
        const Index edge = next == missing ? missing - 1 : (end + next) / 2 - 1;
        BinSides sides{.totals = {sum_of(own, 0, end), sum_of(own, end, missing)}};
        std::fill(sides.goes_right.begin() + edge + 1, sides.goes_right.end(), 1);
        const bool missing_right =
            own.tallies[missing] != 0
                ? !split.rearranged
                : clearly_lower(sides.totals[0].weight, sides.totals[1].weight);
        sides.goes_right.data()[missing] = missing_right;
        sides.totals[missing_right] += sum_of(own, missing, missing + 1);
        split_leaf(tree, leaf, split.column, column.edges[edge], missing_right, nullptr);
        return sides;
    }

private:
    BinOrder own_order(const Histogram& histogram, Index j) const {
        const Tally* tallies = histogram.data() + j * table_.stride();
        return {tallies, weighted_ ? tallies + table_.cols() * table_.stride() : nullptr};
    }

    BinTotals sum_of(const BinOrder& order, Index first, Index last) const {
        const Tally tally = std::reduce(order.tallies + first, order.tallies + last);
        const Index count = format_.count(tally);
        return {count, format_.sum(tally),
                weighted_
                    ? static_cast<double>(std::reduce(order.weights + first, order.weights + last))
                    : static_cast<double>(count)};
    }

    BinSides apply_levels(const BinOrder& own, const BinSplit& split, DecisionTree& tree,
                          Index leaf) const {
        const ColumnBins& column = table_.bins(split.column);
        const List<Index> order = rearrange(own, column);
        BinSides sides;
        for (Index i = 0; i < order.size(); ++i)
            sides.totals[i >= split.cut.position] += sum_of(own, order[i], order[i] + 1);
        const bool swapped = clearly_lower(sides.totals[1].weight, sides.totals[0].weight);
        if (swapped) std::swap(sides.totals[0], sides.totals[1]);
        sides.goes_right.fill(1);
        std::uint8_t* goes_right = sides.goes_right.data();
        for (Index i = 0; i < order.size(); ++i)
            goes_right[order[i]] = (i >= split.cut.position) != swapped;
        LevelSet levels = levels_sent_left(column, goes_right);
        split_leaf(tree, leaf, split.column, 0, goes_right[column.count] != 0, &levels);
        return sides;
    }

    std::array<Cut, scan_width> scan(const BinOrder* orders, Index bins, const BinTotals& all,
                                     double noise) const {
        std::array<Cut, scan_width> cuts;
        if (weighted_) {
            dispatch<BinScanKernel<true>, 32>(orders, bins, format_, all, min_leaf_, noise,
                                              cuts.data());
        } else {
            dispatch<BinScanKernel<false>, 32>(orders, bins, format_, all, min_leaf_, noise,
                                               cuts.data());
        }
        return cuts;
    }

    /// The occupied bins of a categorical column by mean; those of a numeric one, missing first.
    List<Index> rearrange(const BinOrder& own, const ColumnBins& column) const {
        List<Index> order = first_indices(column.count + 1);
        if (!column.categorical()) {
            std::rotate(order.begin(), order.end() - 1, order.end());
            return order;
        }
        struct Level {
            double mean;
            Index bin;
        };
        List<Level> levels;
        double spread = 0;
        for (const Index b : order) {
            const BinTotals level = sum_of(own, b, b + 1);
            if (level.count == 0) continue;
            levels.push_back({level.sum / level.weight, b});
            spread = std::max(spread, std::abs(levels.back().mean));
        }
        sort_by_mean(levels, &Level::bin, spread);
        order.clear();
        for (const Level& level : levels) order.push_back(level.bin);
        return order;
    }

    Cut scan_rearranged(const BinOrder& own, const ColumnBins& column, const BinTotals& all,
                        double noise) const {
        const List<Index> order = rearrange(own, column);
        Tally tallies[wide_stride], weights[wide_stride];
        for (Index i = 0; i < order.size(); ++i) {
            tallies[i] = own.tallies[order[i]];
            weights[i] = weighted_ ? own.weights[order[i]] : 0;
        }
        BinOrder orders[scan_width];
        std::fill_n(orders, scan_width, BinOrder{tallies, weights});
        const Cut cut = scan(orders, order.size(), all, noise)[0];
        return !column.categorical() && cut.position == 1 ? Cut{} : cut;  // the own order has that
    }

    static LevelSet levels_sent_left(const ColumnBins& column, const std::uint8_t* goes_right) {
        std::vector<Index> codes;
        for (Index level = 0; level < column.of_level.size(); ++level) {
            const std::uint8_t bin = column.of_level[level];
            if (bin != ColumnBins::absent && goes_right[bin] == 0) codes.push_back(level);
        }
        return LevelSet(std::move(codes));
    }

    const BinnedTable& table_;
    TallyFormat format_;
    bool weighted_;
    Index min_leaf_;
};

}  // namespace ockham::detail
