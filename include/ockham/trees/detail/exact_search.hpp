#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/trees/detail/best_cut.hpp>
#include <ockham/trees/detail/growth.hpp>
#include <ockham/trees/detail/targets.hpp>

namespace ockham::detail {

/// The best cut in each of `Width` orders of the same rows.
template <bool Weighted, Index Width>
struct RowScanKernel {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const Entry* const* all_orders, Index count,
                                             const double* targets, const RowSums& sums,
                                             Index min_leaf, Cut* cuts) {
        constexpr int lanes = std::min<int>(lanes_in<double, Bytes>, Width);
        constexpr Index stride = Weighted ? 2 : 1;
        const double origin = sums.origin, offset = sums.offset;
        // The targets of a large node do not stay in the cache.
        const Index lead = 24, fetched = count > 4096 ? count - lead : 0;
        for (Index first = 0; first < Width; first += lanes) {
            const Entry* orders[lanes];
            unrolled<lanes>([&](int k) { orders[k] = all_orders[first + k]; });
            BestCuts<lanes> best(sums.weight, sums.noise());
            Pack<double, lanes> sum = {}, left = {}, position = {}, y = {}, w = {};
            Pack<std::int64_t, lanes> changes = {};
            for (Index i = 0; i <= count - min_leaf; ++i) {
                if (i < fetched) {
                    unrolled<lanes>(
                        [&](int k) { prefetch(targets + row_of(orders[k][i + lead]) * stride); });
                }
                if (i >= min_leaf) {
                    gather(changes, [&](int k) { return static_cast<std::int32_t>(orders[k][i]); });
                    best.template offer<Weighted>(sum, Weighted ? left : position, changes,
                                                  position);
                }
                gather(y, [&](int k) { return targets[row_of(orders[k][i]) * stride]; });
                y = y - origin - offset;
                if constexpr (Weighted) {
                    gather(w, [&](int k) { return targets[row_of(orders[k][i]) * stride + 1]; });
                    y *= w;
                    left += w;
                }
                sum += y;
                position += 1;
            }
            best.write(cuts + first);
        }
    }
};

/// A node's rows: the same range of positions in each sorted column.
struct NodeRows {
    Index begin = 0, count = 0;
    /// A column whose range is sure to list these rows. The other columns are partitioned only if
    /// the node will be scanned for a split.
    Index listed_in = 0;
    RowSums sums = {};
};

struct ExactSplit {
    Cut cut = {};
    Index column = 0;
    /// Whether the cut is in `ExactSearch::rearrange`'s order rather than the column's own.
    bool rearranged = false;
};

/// Finds a node's best split. Every kind of split is a cut in some order of the rows: by value
/// with missing cells last, the same with them first, or by the mean target of each level, among
/// whose cuts is the best of all sets of levels (Fisher, 1958).
template <Real T>
class ExactSearch {
public:
    ExactSearch(const Dataset<T>& data, const Targets& targets, SortedColumns& columns,
                Index min_leaf)
        : schema_(data.schema()),
          cells_(data.features()),
          targets_(targets),
          columns_(columns),
          min_leaf_(min_leaf),
          cuts_(data.cols() + scan_width),
          orders_(data.cols() + scan_width) {
        for (Index j = 0; j < data.cols(); ++j) {
            irregular_.push_back(schema_.column(j).categorical() || schema_.summary(j).missing > 0);
        }
    }

    T cell(Entry entry, Index column) const {
        return cells_.data()[row_of(entry) * cells_.cols() + column];
    }

    ExactSplit find(const NodeRows& rows, ColumnDraw& draw) {
        if (rows.count == 2) return separate_pair(rows, draw);
        ExactSplit best;
        for (Index tried = 0; tried < draw.size() && best.cut.position == 0;) {
            const std::span<const Index> drawn = draw.draw_after(tried);
            best = best_of(rows, drawn);
            tried += std::ssize(drawn);
        }
        return best;
    }

    /// The rows by their level's mean, or with missing cells first; null if there are none such.
    const Entry* rearrange(const NodeRows& rows, Index column) {
        const Entry *first = columns_.column(column) + rows.begin, *last = first + rows.count;
        const bool categorical = schema_.column(column).categorical();
        if (!categorical && !std::isnan(cell(last[-1], column))) return nullptr;
        if (spare_.size() < rows.count) spare_.resize(rows.count);
        if (categorical) return order_levels(first, last, rows.sums);
        const Entry* missing = last - 1;
        while (missing > first && *missing < new_value) --missing;
        if (missing == first) return nullptr;
        std::rotate_copy(first, missing, last, spare_.data());
        spare_[last - missing] &= ~new_value;  // the column's own order has this cut
        return spare_.data();
    }

private:
    struct Level {
        double mean;
        const Entry *first, *last;
    };

    /// Scans `count` orders, of which the last is repeated up to `scan_width`.
    void scan(const Entry* const* orders, Index count, const NodeRows& rows, Cut* cuts) const {
        const auto run = [&]<class Kernel>(Kernel) {
            dispatch<Kernel, 32>(orders, rows.count, targets_.data(), rows.sums, min_leaf_, cuts);
        };
        if (targets_.weighted()) {
            count > 2 ? run(RowScanKernel<true, scan_width>{}) : run(RowScanKernel<true, 2>{});
        } else {
            count > 2 ? run(RowScanKernel<false, scan_width>{}) : run(RowScanKernel<false, 2>{});
        }
    }

    ExactSplit best_of(const NodeRows& rows, std::span<const Index> drawn) {
        Index count = 0;
        for (const Index j : drawn) {
            if (is_categorical(j) || columns_.is_constant(j, rows.begin, rows.count)) continue;
            orders_[count++] = columns_.column(j) + rows.begin;
        }
        const Index varied = count;
        for (; count % scan_width != 0; ++count) orders_[count] = orders_[count - 1];
        // Narrower groups cost more in all, and so are only for threads that would be idle.
        const Index workers = columns_.workers_for(rows.count, 1);
        const Index width = count / scan_width < workers ? 2 : scan_width;
        const auto scan_group = [&](Index group) {
            const Index first = group * width;
            scan(&orders_[first], std::min(width, varied - first), rows, &cuts_[first]);
        };
        if (workers > 1) {
            parallel_for(divide_up(varied, width), scan_group);
        } else {
            for (Index group = 0; group < count / scan_width; ++group) scan_group(group);
        }

        ExactSplit best;
        const double noise = rows.sums.noise();
        for (Index scanned = 0; const Index j : drawn) {
            const bool was_scanned =
                scanned < varied && orders_[scanned] == columns_.column(j) + rows.begin;
            if (was_scanned && cuts_[scanned++].beats(best.cut, noise))
                best = {cuts_[scanned - 1], j};
            if (const Entry* order = irregular_[j] != 0 ? rearrange(rows, j) : nullptr) {
                const Entry* orders[scan_width];
                std::fill_n(orders, scan_width, order);
                Cut cuts[scan_width];
                scan(orders, 1, rows, cuts);
                if (cuts[0].beats(best.cut, noise)) best = {cuts[0], j, true};
            }
        }
        return best;
    }

    /// A third of a full tree's splits part two rows. Any column in which they differ gains all of
    /// their SSE, so they need no scan, and their parent need not partition its columns.
    ExactSplit separate_pair(const NodeRows& rows, ColumnDraw& draw) {
        const Entry* pair = columns_.column(rows.listed_in) + rows.begin;
        const Entry a = pair[0] | new_value, b = pair[1] | new_value;
        for (Index i = 0; i < draw.size(); ++i) {
            const Index j = draw.draw(i);
            const T x = cell(a, j), y = cell(b, j);
            if (x == y || (std::isnan(x) && std::isnan(y))) continue;
            const bool swapped = x > y || std::isnan(x);
            Entry* sorted = columns_.column(j) + rows.begin;
            sorted[swapped] = a;
            sorted[!swapped] = b;
            return {{rows.sums.sse, 1}, j, is_categorical(j)};
        }
        return {};
    }

    const Entry* order_levels(const Entry* first, const Entry* last, const RowSums& all) {
        levels_.clear();
        while (first != last) {
            const Entry* end =
                std::find_if(first + 1, last, [](Entry e) { return e >= new_value; });
            const RowSums level = targets_.sum(first, end - first);
            levels_.push_back(
                {level.origin - all.origin + level.offset, std::exchange(first, end), end});
        }
        if (levels_.size() == 1) return nullptr;
        sort_by_mean(levels_, &Level::first, std::sqrt(all.sse / all.weight));
        Entry* out = spare_.data();
        for (const Level& level : levels_) {
            *std::exchange(out, std::copy(level.first, level.last, out)) |= new_value;
        }
        return spare_.data();
    }

    bool is_categorical(Index j) const {
        return irregular_[j] != 0 && schema_.column(j).categorical();
    }

    const Schema& schema_;
    RowsView<T> cells_;
    const Targets& targets_;
    SortedColumns& columns_;
    Index min_leaf_;
    List<char> irregular_;  // categorical, or with missing cells
    List<Cut> cuts_;
    List<const Entry*> orders_;
    List<Level> levels_;
    Buffer<Entry> spare_;
};

}  // namespace ockham::detail
