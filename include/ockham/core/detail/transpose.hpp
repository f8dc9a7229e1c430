#pragma once

#include <ockham/core/detail/rows.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

struct TransposeKernel {
    template <int Bytes, Real From, Real To>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const From* from, Index stride, Index rows, Index cols,
                                             To* to) {
        // Columns are read in runs, while the rows that they go to stay in the cache.
        constexpr Index run = 256;
        for (Index first = 0; first < rows; first += run) {
            for (Index j = 0; j + 4 <= cols; j += 4) {
                for (Index i = first; i + 4 <= std::min(rows, first + run); i += 4) {
                    Pack<To, 4> x[4];
                    OCKHAM_UNROLL
                    for (Index k = 0; k < 4; ++k) {
                        load(x[k], from + (j + k) * stride + i);
                        prefetch_to_l2(from + (j + k) * stride + std::min(i + run, rows - 1));
                    }
                    const Pack<To, 4> a = OCKHAM_SHUFFLE(x[0], x[1], 0, 4, 2, 6),
                                      b = OCKHAM_SHUFFLE(x[0], x[1], 1, 5, 3, 7),
                                      c = OCKHAM_SHUFFLE(x[2], x[3], 0, 4, 2, 6),
                                      d = OCKHAM_SHUFFLE(x[2], x[3], 1, 5, 3, 7);
                    To* tile = to + i * cols + j;
                    store(tile, OCKHAM_SHUFFLE(a, c, 0, 1, 4, 5));
                    store(tile + cols, OCKHAM_SHUFFLE(b, d, 0, 1, 4, 5));
                    store(tile + 2 * cols, OCKHAM_SHUFFLE(a, c, 2, 3, 6, 7));
                    store(tile + 3 * cols, OCKHAM_SHUFFLE(b, d, 2, 3, 6, 7));
                }
            }
        }
    }
};

template <Real From, Real To>
void transpose_tiles(const From* from, Index stride, Index rows, Index cols, To* to) {
    dispatch<TransposeKernel, 32>(from, stride, rows, cols, to);
}

}  // namespace ockham::detail
