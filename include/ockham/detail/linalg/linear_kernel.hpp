#pragma once

#include <ockham/detail/linalg/row_set.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

/// Writes the lanes, but no more than `count`.
template <Real Out>
[[OCKHAM_ALWAYS_INLINE]] inline void store_first(Out* out, const Pack<double, 4>& values,
                                                 Index count) {
    if (count >= 4) return store(out, OCKHAM_CONVERT(values, Pack<Out, 4>));
    for (Index i = 0; i < count; ++i) out[i] = static_cast<Out>(values[i]);
}

/// Writes level + (x - centre)·slopes for each of some rows of a row-major table, computed in
/// double.
struct LinearKernel {
    template <int Bytes, Real T, Real Out>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const T* table, RowSet rows, Index cols,
                                             const double* centre, const double* slopes,
                                             double level, Out* out) {
        using Four = Pack<double, 4>;
        const Index whole = cols - cols % 4, count = rows.size();
        for (Index first = 0; first < count; first += 4) {
            const T* x[4];
            if (first + 4 <= count && !rows.listed()) {
                OCKHAM_UNROLL
                for (Index i = 0; i < 4; ++i) x[i] = table + (rows[first] + i) * cols;
            } else {
                OCKHAM_UNROLL
                for (Index i = 0; i < 4; ++i)
                    x[i] = table + rows[std::min(first + i, count - 1)] * cols;
            }
            Four sums[4] = {}, cells, shift, slope, totals;
            for (Index j = 0; j < whole; j += 4) {
                load(shift, centre + j);
                load(slope, slopes + j);
                OCKHAM_UNROLL
                for (Index i = 0; i < 4; ++i) {
                    load(cells, x[i] + j);
                    sums[i] += (cells - shift) * slope;
                }
            }
            sum_each(totals, sums[0], sums[1], sums[2], sums[3]);
            for (Index j = whole; j < cols; ++j) {
                convert(cells, Pack<T, 4>{x[0][j], x[1][j], x[2][j], x[3][j]});
                totals += (cells - centre[j]) * slopes[j];
            }
            totals += level;
            store_first(out + first, totals, count - first);
        }
    }
};

/// Runs `LinearKernel`. Callers share it, so that it is compiled once for each pair of types.
template <Real T, Real Out>
void linear_function(const T* table, const RowSet& rows, Index cols, const double* centre,
                     const double* slopes, double level, Out* out) {
    dispatch<LinearKernel, 32>(table, rows, cols, centre, slopes, level, out);
}

/// `LinearKernel` for at least `tile` rows of a column-major table, whose columns are `stride`
/// apart. It adds in the same order, so the two differ only where the compiler fuses a
/// multiplication with an addition in one of them.
struct ColumnLinearKernel {
    static constexpr Index tile = 32;
    static constexpr Index height = 2048;

    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const T* table, Index count, Index cols, Index stride,
                                             const double* centre, const double* slopes,
                                             double level, T* out) {
        using Four = Pack<double, 4>;
        constexpr Index streams = 8;  // few enough columns at once for the hardware prefetcher
        const Index whole = cols - cols % 4, tiles = divide_up(count, tile);
        // The last tile ends at the last row, and so may repeat some.
        const auto first_row = [&](Index t) { return std::min(t * tile, count - tile); };
        // Adds the terms of every `step`-th column from `begin`, or starts afresh with them.
        const auto add_terms = [&](Four* sums, Index begin, Index end, Index step,
                                   bool afresh) OCKHAM_INLINE_LAMBDA {
            for (Index from = begin; from < end || afresh; from += streams * step, afresh = false) {
                for (Index t = 0; t < tiles; ++t) {
                    Four part[tile / 4], cells;
                    OCKHAM_UNROLL
                    for (Index v = 0; v < tile / 4; ++v)
                        part[v] = afresh ? Four{} : sums[t * tile / 4 + v];
                    for (Index j = from; j < std::min(end, from + streams * step); j += step) {
                        const T* x = table + j * stride + first_row(t);
                        OCKHAM_UNROLL
                        for (Index v = 0; v < tile / 4; ++v) {
                            load(cells, x + 4 * v);
                            part[v] += (cells - centre[j]) * slopes[j];
                        }
                    }
                    OCKHAM_UNROLL
                    for (Index v = 0; v < tile / 4; ++v) sums[t * tile / 4 + v] = part[v];
                }
            }
        };
        Four sums[4][height / 4 + 8];
        for (Index lane = 0; lane < 4; ++lane) add_terms(sums[lane], lane, whole, 4, true);
        for (Index v = 0; v < tiles * tile / 4; ++v)
            sums[0][v] = (sums[0][v] + sums[1][v]) + (sums[2][v] + sums[3][v]);
        add_terms(sums[0], whole, cols, 1, false);
        for (Index v = 0; v < tiles * tile / 4; ++v)
            store_first(out + first_row(v / (tile / 4)) + v % (tile / 4) * 4, sums[0][v] + level,
                        4);
    }
};

}  // namespace ockham::detail
