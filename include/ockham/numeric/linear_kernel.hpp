#pragma once

#include <ockham/core/simd.hpp>
#include <ockham/numeric/row_set.hpp>

namespace ockham::detail {

/// Writes level + (x - centre)·slopes for each of some rows of a row-major table, computed in
/// double.
struct LinearKernel {
    template <int Bytes, Real T, Real Out>
    [[gnu::always_inline]] static void run(const T* table, RowSet rows, Index cols,
                                           const double* centre, const double* slopes, double level,
                                           Out* out) {
        using Four = Pack<double, 4>;
        const Index whole = cols - cols % 4, count = rows.size();
        for (Index first = 0; first < count; first += 4) {
            const T* x[4];
            OCKHAM_UNROLL
            for (Index i = 0; i < 4; ++i)
                x[i] = table + rows[std::min(first + i, count - 1)] * cols;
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
            OCKHAM_UNROLL
            for (Index i = 0; i < 4; ++i)
                out[std::min(first + i, count - 1)] = static_cast<Out>(totals[i]);
        }
    }
};

/// The same for rows of a column-major table, whose columns are `stride` apart. It adds in the same
/// order, so the layout changes no bit.
struct ColumnLinearKernel {
    static constexpr Index height = 1024;

    template <int Bytes, Real T>
    [[gnu::always_inline]] static void run(const T* table, Index count, Index cols, Index stride,
                                           const double* centre, const double* slopes, double level,
                                           T* out) {
        using Four = Pack<double, 4>;
        constexpr Index streams = 8;  // few enough columns at once for the hardware prefetcher
        const auto add_term = [&](Four& sum, Index first, Index j) __attribute__((always_inline)) {
            const T* x = table + j * stride + first;
            const Index last = count - first - 1;
            Four cells;
            if (last >= 3) {
                load(cells, x);
            } else {
                convert(cells, Pack<T, 4>{x[0], x[std::min<Index>(1, last)], x[last], x[last]});
            }
            sum += (cells - centre[j]) * slopes[j];
        };
        const Index whole = cols - cols % 4;
        Four partial[height];  // four for each four rows
        for (Index i = 0; i < round_up(count, 4); ++i) partial[i] = Four{};
        for (Index begin = 0; begin < whole; begin += streams) {
            for (Index first = 0; first < count; first += 4) {
                for (Index j = begin; j < std::min(whole, begin + streams); j += 4) {
                    OCKHAM_UNROLL
                    for (Index k = 0; k < 4; ++k) add_term(partial[first + k], first, j + k);
                }
            }
        }
        for (Index first = 0; first < count; first += 4) {
            const Four* sums = partial + first;
            Four totals = (sums[0] + sums[1]) + (sums[2] + sums[3]);
            for (Index j = whole; j < cols; ++j) add_term(totals, first, j);
            totals += level;
            for (Index i = 0; i < std::min<Index>(4, count - first); ++i)
                out[first + i] = static_cast<T>(totals[i]);
        }
    }
};

}  // namespace ockham::detail
