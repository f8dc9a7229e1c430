#pragma once

#include <ockham/core/detail/moments.hpp>
#include <ockham/core/parallel.hpp>
#include <ockham/detail/simd/simd.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace ockham::detail {

/// The range, sum and sum of squares of each column of a row-major block, about its first row. The
/// block is read as `periods` runs of `period` values. That is a whole number of both rows and
/// vectors, so a lane always meets the same column, however narrow the table is.
struct OnePassMomentsKernel {
    static constexpr Index period_step = 16;

    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const T* values, Index periods, Index period,
                                             const double* origin, double* totals) {
        constexpr int lanes = lanes_in<double, Bytes>;
        constexpr Index tile = 8;  // few enough streams for the hardware prefetcher
        for (Index first = 0; first < periods; first += tile) {
            const Index last = std::min(periods, first + tile);
            for (Index j = 0; j < period; j += Index{2} * lanes) {
                Pack<double, lanes> x, shift[2], kept[4][2];
                OCKHAM_UNROLL
                for (Index v = 0; v < 2; ++v) load(shift[v], origin + j + v * lanes);
                OCKHAM_UNROLL
                for (Index k = 0; k < 8; ++k)
                    load(kept[k / 2][k % 2], totals + k / 2 * period + j + k % 2 * lanes);
                auto& [low, high, sum, squares] = kept;
                for (Index i = first; i < last; ++i) {
                    const T* at = values + i * period + j;
                    prefetch(at + tile * period);
                    OCKHAM_UNROLL
                    for (Index v = 0; v < 2; ++v) {
                        load(x, at + v * lanes);
                        keep_min(low[v], x);
                        keep_max(high[v], x);
                        x -= shift[v];
                        sum[v] += x;
                        squares[v] += x * x;
                    }
                }
                OCKHAM_UNROLL
                for (Index k = 0; k < 8; ++k)
                    store(totals + k / 2 * period + j + k % 2 * lanes, kept[k / 2][k % 2]);
            }
        }
    }
};

/// The first value of a column that is not missing; NaN if there is none.
template <Real T>
T first_present(const T* values, Index rows, Index stride) {
    for (Index i = 0; i < rows; ++i) {
        if (!std::isnan(values[i * stride])) return values[i * stride];
    }
    return std::numeric_limits<T>::quiet_NaN();
}

/// Unweighted moments of some rows with no NaN. `missing`, if not empty, counts the cells of each
/// column that were missing and now repeat its first value.
template <Real T>
List<Moments> one_pass_moments(const T* values, Index rows, Index cols,
                               const List<Index>& missing) {
    const Index size = rows * cols;
    const Index period = size < 1024 ? cols : std::lcm(cols, OnePassMomentsKernel::period_step);
    const Index periods = size < 1024 ? 0 : size / period;

    List<double> totals(5 * period);  // origin, low, high, sum, squares
    const auto lanes = [&](Index lane, Index total) -> double& {
        return totals[total * period + lane];
    };
    for (Index j = 0; j < period; ++j) lanes(j, 0) = lanes(j, 1) = lanes(j, 2) = values[j % cols];
    if (periods > 0)
        dispatch<OnePassMomentsKernel>(values, periods, period, &lanes(0, 0), &lanes(0, 1));

    List<Moments> moments(cols);
    for (Index j = 0; j < cols; ++j) {
        Moments& column = moments[j];
        double sum = 0;
        const auto add = [&](double low, double high, double part, double squares) {
            column.low = std::min(column.low, low);
            column.high = std::max(column.high, high);
            sum += part;
            column.squares += squares;
        };
        for (Index i = j; i < period; i += cols) {
            add(lanes(i, 1), lanes(i, 2), lanes(i, 3), lanes(i, 4));
        }
        for (Index i = periods * period + j; i < size; i += cols) {
            const double shifted = values[i] - lanes(j, 0);
            add(values[i], values[i], shifted, shifted * shifted);
        }
        column.missing = missing.empty() ? 0 : missing[j];
        column.count = rows - column.missing;
        column.weight = static_cast<double>(column.count);
        column.squares -= sum * sum / column.weight;
        column.origin = lanes(j, 0);
        column.offset = sum / column.weight;
    }
    return moments;
}

/// The same for rows that may have missing values. Those are replaced by the column's first value,
/// which adds nothing to sums that are taken about it.
template <Real T>
List<Moments> block_moments(const T* values, Index rows, Index cols) {
    List<Moments> moments = one_pass_moments(values, rows, cols, {});
    List<T> filled;
    List<Index> missing;
    for (Index j = 0; j < cols; ++j) {
        if (!std::isnan(moments[j].squares)) continue;
        if (filled.empty()) {
            filled.assign(values, values + rows * cols);
            missing.resize(cols);
        }
        const T first = first_present(values + j, rows, cols);
        Index count = 0;
        for (Index i = j; i < rows * cols; i += cols) {
            const T choices[] = {values[i], first};  // a branch would be mispredicted
            const Index is_missing = Index{std::isnan(values[i])};
            filled[i] = choices[is_missing];
            count += is_missing;
        }
        missing[j] = count;
    }
    return filled.empty() ? moments : one_pass_moments(filled.data(), rows, cols, missing);
}

/// Summarizes every column, in one vectorised pass where the values allow. `weights` may be null.
/// If there is a `fill`, it first writes each stretch of rows, which is then read from the cache.
template <Real T>
List<ColumnSummary> summarize(const RowsView<T>& table, const T* weights,
                              const std::function<void(Index, Index)>& fill = {}) {
    const Index rows = table.rows(), cols = table.cols();
    List<ColumnSummary> summaries(cols);
    if (table.size() == 0) return summaries;

    const Index chunk = std::max(rows_per_chunk(cols), round_up(rows / 512, 16));
    List<List<Moments>> blocks(weights != nullptr ? 0 : divide_up(rows, chunk));
    parallel_chunks(rows, chunk, [&](Index begin, Index end) {
        if (fill) fill(begin, end);
        if (weights == nullptr)
            blocks[begin / chunk] = block_moments(table.data() + begin * cols, end - begin, cols);
    });

    List<Index> two_pass;
    for (Index j = 0; j < cols; ++j) {
        Moments all;
        for (const List<Moments>& block : blocks) all.merge(block[j]);
        const bool constant = all.low == all.high && all.offset == 0;
        if (constant || (all.sum_of_squares() > 1e-280 && all.sum_of_squares() < 1e280)) {
            summaries[j] = all.summary();
        } else {
            two_pass.push_back(j);
        }
    }
    if (two_pass.empty()) return summaries;

    // A few rows at a time, so that the table is fetched once and not twice for each column.
    const Index step = rows_per_chunk(cols), lanes = cols >= 4 ? 4 : 1;
    List<List<Moments>> parts(divide_up(rows, chunk), List<Moments>(two_pass.size()));
    parallel_chunks(rows, chunk, [&](Index begin, Index end) {
        for (Index first = begin; first < end; first += step) {
            const Index count = std::min(step, end - first);
            const T* some_weights = weights != nullptr ? weights + first : nullptr;
            for (Index k = 0; k < two_pass.size();) {
                const Index j = std::min(two_pass[k], cols - lanes);
                const T* cells = table.data() + first * cols + j;
                Moments found[4];
                if (lanes == 4) {
                    dispatch<TwoPassMomentsKernel<4>, 32>(cells, count, cols, some_weights,
                                                          &found[0]);
                } else {
                    run_baseline<TwoPassMomentsKernel<1>>(cells, count, cols, some_weights,
                                                          &found[0]);
                }
                for (; k < two_pass.size() && two_pass[k] < j + lanes; ++k)
                    parts[begin / chunk][k].merge(found[two_pass[k] - j]);
            }
        }
    });
    for (Index k = 0; k < two_pass.size(); ++k) {
        Moments all;
        for (const List<Moments>& part : parts) all.merge(part[k]);
        summaries[two_pass[k]] = all.summary();
    }
    return summaries;
}

}  // namespace ockham::detail
