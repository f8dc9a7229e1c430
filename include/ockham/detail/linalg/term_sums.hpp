#pragma once

#include <ockham/detail/linalg/design.hpp>
#include <ockham/detail/linalg/vector_sums.hpp>

#include <numeric>

namespace ockham::detail {

/// Adds Σ v (x - centre) over some rows x of a row-major table.
struct TermSumKernel {
    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const T* x, Index rows, Index cols,
                                             const double* centre, const double* v, double* sums) {
        constexpr int lanes = lanes_in<double, Bytes>;
        Pack<double, lanes> cells, shift, before;
        for (Index i = 0; i < rows; ++i, x += cols) {
            const double factor = v[i];
            Index j = 0;
            for (; j + lanes <= cols; j += lanes) {
                load(cells, x + j);
                load(shift, centre + j);
                load(before, sums + j);
                store(sums + j, before + (cells - shift) * factor);
            }
            for (; j < cols; ++j) sums[j] += (x[j] - centre[j]) * factor;
        }
    }
};

/// Zᵀv for Z = [terms, 1] in the frame, on threads. The design's numeric terms are stored.
template <Real T>
List<double> term_sums(const Design<T>& design, const List<double>& v) {
    const Design<T> numeric = design.numeric_part();
    const Index cols = numeric.terms, chunk = 4 * rows_per_chunk(cols);
    List<List<double>> parts(divide_up(design.rows, chunk));
    parallel_chunks(design.rows, chunk, [&](Index begin, Index end) {
        List<double> of_numeric(cols), sums(design.terms + 1);
        dispatch<TermSumKernel, 32>(design.x + begin * cols, end - begin, cols,
                                    numeric.frame.centre.data(), &v[begin], of_numeric.data());
        for (Index j = 0; j < cols; ++j)
            sums[design.indicators != nullptr ? design.indicators->numeric[j] : j] =
                of_numeric[j] * numeric.frame.scale[j];
        for (Index i = begin; i < end && design.indicators != nullptr; ++i) {
            for (const Index k : design.indicators->of(i))
                sums[k] += design.indicators->values[k] * v[i];
        }
        sums.back() = std::accumulate(v.begin() + begin, v.begin() + end, 0.0);
        parts[begin / chunk] = std::move(sums);
    });
    for (Index c = 1; c < parts.size(); ++c)
        subtract_multiple(parts[0].data(), -1, parts[c].data(), design.terms + 1);
    return std::move(parts[0]);
}

}  // namespace ockham::detail
