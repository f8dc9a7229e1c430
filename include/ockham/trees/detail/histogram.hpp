#pragma once

// Gradients are summed as integers, with the count of rows in the low bits of the same word. One
// addition then updates a bin, and sums are exact: they do not depend on how threads share the
// rows, and a node's histogram less one child's is exactly the other's.

#include <ockham/detail/simd/simd.hpp>
#include <ockham/trees/detail/best_cut.hpp>
#include <ockham/trees/detail/sorted_columns.hpp>

#include <array>
#include <bit>

namespace ockham::detail {

/// The sum of some rows' gradients in fixed point, in the high bits, with their count in the low
/// bits. Sums of weights use the same type, with no count.
using Tally = std::uint64_t;

/// The tallies of each column in a histogram. It is narrow if the bins allow.
inline constexpr Index narrow_stride = 64, wide_stride = 256;

/// How the bits of a `Tally` are shared.
struct TallyFormat {
    int count_bits;

    /// At least 12 bits, so that the rest fit a double's 52.
    explicit TallyFormat(Index rows)
        : count_bits(std::max(12, 64 - std::countl_zero(static_cast<std::uint64_t>(rows)))) {}

    /// Half of what the magnitudes of all rows' gradients, or their weights, may add up to.
    double capacity() const { return std::ldexp(1.0, 62 - count_bits); }
    Tally count_mask() const { return (Tally{1} << count_bits) - 1; }

    Tally one_row(double gradient) const {
        return (static_cast<Tally>(static_cast<std::int64_t>(gradient)) << count_bits) + 1;
    }
    Index count(Tally tally) const { return static_cast<Index>(tally & count_mask()); }
    double sum(Tally tally) const {
        return static_cast<double>(static_cast<std::int64_t>(tally) >> count_bits);
    }
};

/// A list of rows must be followed by this many more, which are read only to fetch ahead.
inline constexpr Index rows_ahead = 24;

/// Adds each listed row's tally to its bin in `Width` adjacent columns.
template <int Width, Index Stride>
[[OCKHAM_FLATTEN]] void tally_columns(const std::uint8_t* codes, Index cols,
                                      std::span<const Entry> rows, const Tally* tallies,
                                      Tally* histogram) {
    for (const Entry& row : rows) {
        const Entry later = (&row)[rows_ahead];
        prefetch(codes + later * cols + Width / 2);
        prefetch(tallies + later);
        const std::uint8_t* bins = codes + row * cols;
        const Tally tally = tallies[row];
        unrolled<Width>([&](Index j) { histogram[j * Stride + bins[j]] += tally; });
    }
}

/// Adds the listed rows to a histogram. Blocks of rows go through the
/// columns in groups whose bins fit the first-level cache.
template <Index Stride>
void tally_rows(const std::uint8_t* codes, Index cols, std::span<const Entry> rows,
                const Tally* tallies, Tally* histogram) {
    constexpr int widest = 12;
    static constexpr auto kernels = []<int... W>(std::integer_sequence<int, W...>) {
        return std::array{&tally_columns<W + 1, Stride>...};
    }(std::make_integer_sequence<int, widest>{});
    const Index groups = divide_up(cols, widest);
    constexpr std::size_t block = 4096;
    for (std::size_t first = 0; first < rows.size(); first += block) {
        const std::span<const Entry> part =
            rows.subspan(first, std::min(block, rows.size() - first));
        for (Index group = 0; group < groups; ++group) {
            const Index j = cols * group / groups, width = cols * (group + 1) / groups - j;
            kernels.data()[width - 1](codes + j, cols, part, tallies, histogram + j * Stride);
        }
    }
}

/// to += from, or to -= from, for a whole number of columns.
template <bool Subtract>
struct CombineKernel {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(Tally* to, const Tally* from, Index count) {
        Pack<Tally, lanes_in<Tally, Bytes>> a, b;
        for (Index i = 0; i < count; i += lanes_in<Tally, Bytes>) {
            load(a, to + i);
            load(b, from + i);
            a = Subtract ? a - b : a + b;
            store(to + i, a);
        }
    }
};

/// to += from - count × `drop`: adds the histogram that `from` would be with `drop` subtracted from
/// the tally of each of its rows.
struct AddShiftedKernel {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(Tally* to, const Tally* from, Index count,
                                             Tally count_mask, Tally drop) {
        Pack<Tally, lanes_in<Tally, Bytes>> a, b;
        for (Index i = 0; i < count; i += lanes_in<Tally, Bytes>) {
            load(a, to + i);
            load(b, from + i);
            a += b - (b & count_mask) * drop;
            store(to + i, a);
        }
    }
};

/// The totals of a node, in the integer units of its tallies.
struct BinTotals {
    Index count = 0;
    double sum = 0, weight = 0;

    void operator+=(const BinTotals& more) {
        *this = {count + more.count, sum + more.sum, weight + more.weight};
    }
    BinTotals operator-(const BinTotals& part) const {
        return {count - part.count, sum - part.sum, weight - part.weight};
    }
};

/// One column's bins in some order. `weights` is null for unweighted rows.
struct BinOrder {
    const Tally* tallies;
    const Tally* weights;
};

/// The best cut among the first `bins` bins in each of `scan_width` orders.
template <bool Weighted>
struct BinScanKernel {
    template <int Bytes>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const BinOrder* all_orders, Index bins,
                                             TallyFormat format, const BinTotals& totals,
                                             Index min_leaf, double noise, Cut* cuts) {
        constexpr int lanes = lanes_in<double, Bytes>;
        using Reals = Pack<double, lanes>;
        using Words = Pack<Tally, lanes>;
        using Masks = Pack<std::int64_t, lanes>;
        // AVX2 has neither a signed shift nor a conversion for 64-bit integers. So sums are biased
        // to be positive, and written into the digits of the double 2^52.
        constexpr Tally two_52 = std::bit_cast<Tally>(0x1p52);
        const double bias = 0x1p52 + 2 * format.capacity(), mean = totals.sum / totals.weight;
        const Tally mask = format.count_mask();
        const Index most = totals.count - min_leaf;
        for (Index first = 0; first < scan_width; first += lanes) {
            BinOrder orders[lanes];
            unrolled<lanes>([&](int k) { orders[k] = all_orders[first + k]; });
            BestCuts<lanes> best(totals.weight, noise);
            Words running = Words{} + (Tally{1} << 63), weights = {}, bin = {};
            Reals position = {};
            for (Index b = 0; b + 1 < bins; ++b) {
                gather(bin, [&](int k) { return orders[k].tallies[b]; });
                running += bin;
                const Masks count = OCKHAM_BITS_AS(running & mask, Masks);
                if constexpr (Weighted) {
                    gather(bin, [&](int k) { return orders[k].weights[b]; });
                    weights += bin;
                }
                const Reals left =
                    OCKHAM_BITS_AS((Weighted ? weights : running & mask) | two_52, Reals) - 0x1p52;
                const Reals sum =
                    OCKHAM_BITS_AS(running >> format.count_bits | two_52, Reals) - bias;
                position += 1;
                best.template offer<Weighted>(
                    sum - mean * left, left, (min_leaf - 1 - count) & (count - most - 1), position);
            }
            best.write(cuts + first);
        }
    }
};

}  // namespace ockham::detail
