#pragma once

#include <ockham/detail/simd/simd.hpp>
#include <ockham/prepare/scale.hpp>

namespace ockham {

namespace detail {

struct ScaleKernel {
    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const T* in, Index count, Index cols,
                                             const double* centres, const double* divisors,
                                             T* out) {
        for (Index i = 0; i < count; ++i, in += cols, out += cols) {
            Index j = 0;
            for (; j + 4 <= cols; j += 4) {
                Pack<double, 4> x, centre, divisor;
                load(x, in + j);
                load(centre, centres + j);
                load(divisor, divisors + j);
                store(out + j, OCKHAM_CONVERT((x - centre) / divisor + 0.0, Pack<T, 4>));
            }
            for (; j < cols; ++j)
                out[j] = static_cast<T>((in[j] - centres[j]) / divisors[j] + 0.0);  // not -0
        }
    }
};

}  // namespace detail

template <Real T>
void ScaleModel<T>::transform_rows(const RowsView<T>& rows, T* out) const {
    detail::dispatch<detail::ScaleKernel, 32>(rows.data(), rows.rows(), rows.cols(),
                                              centres_.data(), divisors_.data(), out);
}

}  // namespace ockham
