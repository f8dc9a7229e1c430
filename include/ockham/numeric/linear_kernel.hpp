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

}  // namespace ockham::detail
