#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/core/random.hpp>
#include <ockham/trees/detail/histogram.hpp>
#include <ockham/trees/detail/thresholds.hpp>

#include <numbers>

namespace ockham::detail {

/// How one column's cells become bytes. The bin after the last holds the missing cells.
struct ColumnBins {
    static constexpr std::uint8_t absent = 255;  // for a level that no row has

    Index count = 1;
    bool has_missing = false;
    /// Bin b of a numeric column holds the values above edge b - 1 and up to edge b.
    BinEdges edges = BinEdges();
    /// The bin of each level of a categorical column.
    List<std::uint8_t> of_level = {};

    bool categorical() const { return !of_level.empty(); }
};

/// A table with each cell replaced by its bin, stored both ways: histograms read whole rows, and
/// partitions read one column.
class BinnedTable {
public:
    /// For random cuts, bins are a compromise between equal rows and equal widths.
    template <Real T>
    BinnedTable(const Dataset<T>& data, Index most_bins, bool for_random_cuts, Random generator)
        : rows_(data.rows()),
          stride_(most_bins < narrow_stride ? narrow_stride : wide_stride),
          bins_(data.cols()),
          by_row_(rows_ * cols()),
          by_column_(rows_ * cols()) {
        prefer_huge_pages(by_row_.data(), by_row_.size());
        prefer_huge_pages(by_column_.data(), by_column_.size());
        choose_bins(data, most_bins, for_random_cuts, generator);
        parallel_chunks(rows_, 4096, [&](Index begin, Index end) {
            for (Index first = begin; first < end; first += 128)
                encode(data, first, std::min<Index>(128, end - first));
        });
    }

    Index rows() const { return rows_; }
    Index cols() const { return bins_.size(); }
    /// The tallies that a histogram has for each column.
    Index stride() const { return stride_; }
    const ColumnBins& bins(Index j) const { return bins_[j]; }
    const std::uint8_t* by_row() const { return by_row_.data(); }
    const std::uint8_t* column(Index j) const { return by_column_.data() + j * rows_; }

    /// Puts each row of a categorical column in the bin `of_level[levels[row]]`.
    void recode(Index j, const List<std::uint32_t>& levels, const List<std::uint8_t>& of_level) {
        std::uint8_t *down = by_column_.data() + j * rows_, *across = by_row_.data() + j;
        const std::uint32_t* level = levels.data();
        const std::uint8_t* bin = of_level.data();
        for (Index i = 0, count = rows_, width = cols(); i < count; ++i)
            down[i] = across[i * width] = bin[level[i]];
    }

private:
    static constexpr Index sample_size = 1 << 15;
    /// Each cut between ranked levels is a set that the model may have to hold.
    static constexpr Index most_ranks = 48;

    template <Real T>
    void choose_bins(const Dataset<T>& data, Index most_bins, bool for_random_cuts,
                     Random& generator) {
        List<Index> sample;  // one row from each stretch, so that no period in the rows can bias it
        const Index stride = rows_ / sample_size;
        for (Index i = 0; stride > 1 && i + stride <= rows_; i += stride)
            sample.push_back(i + generator.below(stride));
        parallel_for(cols(), [&](Index j) {
            const ColumnSummary& summary = data.schema().summary(j);
            bins_[j].has_missing = summary.missing > 0;
            if (data.schema().column(j).categorical())
                return bin_levels(bins_[j], summary.shares,
                                  for_random_cuts ? std::min(most_bins, most_ranks) : most_bins);
            List<ValueCount<T>> runs = value_counts(data, j, sample);
            // A sample misses rare values, such as the few ones of an indicator, so a column with
            // bins to spare is read in full.
            if (!sample.empty() && runs.size() < most_bins && !holds_all(runs, data, j))
                runs = value_counts(data, j, {});
            if (for_random_cuts && runs.size() > most_bins) weigh_by_width(runs);
            bin_values(bins_[j], runs, most_bins);
        });
    }

    template <Real T>
    struct ValueCount {
        T value;
        Index rows;
    };

    /// The distinct values of a column, ascending.
    template <Real T>
    static List<ValueCount<T>> value_counts(const Dataset<T>& data, Index j,
                                            const List<Index>& rows) {
        Buffer<Entry> order(rows.empty() ? data.rows() : rows.size());
        ColumnSorter<T>(data, rows).sort(j, order.data());
        List<ValueCount<T>> runs;
        runs.reserve(order.size());
        for (const Entry entry : order) {
            if (entry >= new_value) runs.push_back({data.features()(row_of(entry), j), 0});
            ++runs.back().rows;
        }
        if (std::isnan(runs.back().value)) runs.pop_back();
        return runs;
    }

    template <Real T>
    static bool holds_all(const List<ValueCount<T>>& runs, const Dataset<T>& data, Index j) {
        List<double> known;
        for (const ValueCount<T>& run : runs) known.push_back(run.value);
        const BinEdges values(known);
        const RowsView<T> cells = data.features();
        Buffer<std::uint8_t> ranks(cells.rows());
        values.rank(cells.data() + j, cells.cols(), cells.rows(), 0, ranks.data());
        for (Index i = 0; i < cells.rows(); ++i) {
            if (values[ranks[i]] != cells(i, j) && !std::isnan(cells(i, j))) return false;
        }
        return true;
    }

    /// Counts each value for its share of the column's range as well as for its rows. Few bins of
    /// equal rows would lump a long tail into one.
    template <Real T>
    static void weigh_by_width(List<ValueCount<T>>& runs) {
        constexpr Index precision = 16;
        const auto half = [&](Index r) {
            return double{runs[std::clamp<Index>(r, 0, runs.size() - 1)].value} / 2;
        };
        double rows = 0;
        for (const ValueCount<T>& run : runs) rows += static_cast<double>(run.rows);
        const double range = half(runs.size()) - half(0);
        rows /= 2;  // so that width has a third of the say
        for (Index r = 0; r < runs.size(); ++r) {
            const double share = (half(r + 1) - half(r - 1)) / range / 2;
            // Evenly spaced values often give a whole number or a half, which must not be a tie.
            runs[r].rows = precision * runs[r].rows +
                           static_cast<Index>(precision * rows * share + std::numbers::inv_pi);
        }
    }

    /// One bin for each value if there are enough, and otherwise bins of about equal rows. A value
    /// that would fill a bin counts for only one, which leaves the rest to the other values.
    template <Real T>
    static void bin_values(ColumnBins& bins, const List<ValueCount<T>>& runs, Index most_bins) {
        Index remaining = 0;
        for (const ValueCount<T>& run : runs) remaining += run.rows;
        Index full = remaining, heaviest = 0;
        for (const ValueCount<T>& run : runs) heaviest = std::max(heaviest, run.rows);
        for (int pass = 0; pass < 4 && heaviest > divide_up(remaining, most_bins); ++pass) {
            full = divide_up(remaining, most_bins);
            remaining = 0;
            for (const ValueCount<T>& run : runs) remaining += std::min(run.rows, full);
        }
        List<double> edges;
        Index filled = 0, open = most_bins;
        for (Index r = 0; r + 1 < runs.size() && open > 1; ++r) {
            filled += std::min(runs[r].rows, full);
            const Index next = std::min(runs[r + 1].rows, full);
            if (runs.size() - r > open && (2 * filled + next) * open < 2 * remaining) continue;
            edges.push_back(midway(runs[r].value, runs[r + 1].value));
            remaining -= std::exchange(filled, 0);
            --open;
        }
        bins.count = edges.size() + 1;
        bins.edges = BinEdges(edges);
    }

    /// One bin for each level that occurs; if they are too many, the rarest share the last.
    static void bin_levels(ColumnBins& bins, const List<double>& shares, Index most_bins) {
        List<Index> levels = first_indices(shares.size());
        std::erase_if(levels, [&](Index level) { return shares[level] == 0; });
        if (levels.size() > most_bins) {
            sort_by(levels, [&](Index level) { return -static_cast<float>(shares[level]); });
        }
        bins.count = std::clamp<Index>(levels.size(), 1, most_bins);
        bins.of_level = {shares.size(), ColumnBins::absent};
        for (Index i = 0; i < levels.size(); ++i) {
            bins.of_level[levels[i]] = static_cast<std::uint8_t>(std::min(i, most_bins - 1));
        }
    }

    template <Real T>
    void encode(const Dataset<T>& data, Index first, Index count) {
        const Index width = cols();
        for (Index j = 0; j < width; ++j) {
            const ColumnBins& bins = bins_[j];
            const T* cells = data.features().data() + first * width + j;
            const auto missing = static_cast<std::uint8_t>(bins.count);
            std::uint8_t* codes = by_column_.data() + j * rows_ + first;
            if (bins.categorical()) {
                for (Index i = 0; i < count; ++i) {
                    const T cell = cells[i * width];
                    codes[i] = std::isnan(cell) ? missing : bins.of_level[static_cast<Index>(cell)];
                }
            } else {
                bins.edges.rank(cells, width, count, missing, codes);
            }
            std::uint8_t* across = by_row_.data() + first * width + j;
            for (Index i = 0; i < count; ++i) across[i * width] = codes[i];
        }
    }

    Index rows_, stride_;
    List<ColumnBins> bins_;
    Buffer<std::uint8_t> by_row_, by_column_;
};

}  // namespace ockham::detail
