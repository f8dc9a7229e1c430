#pragma once

#include <ockham/core/column.hpp>
#include <ockham/detail/simd/simd.hpp>

#include <algorithm>
#include <cmath>

namespace ockham::detail {

/// The range, mean and sum of squares of some weighted values. Those of disjoint parts merge.
///
/// The mean is kept as an offset from one of the values, so that a large common offset costs no
/// digits. The squares are kept in a unit of their own, so that they neither overflow nor vanish.
struct Moments {
    double low = infinity;
    double high = -infinity;
    double weight = 0;
    double origin = 0;
    double offset = 0;
    double squares = 0;  // Σ w ((x - mean) / unit)²
    double unit = 1;
    Index count = 0;  // of the values, without the missing ones
    Index missing = 0;

    /// The inverse of `summary`, given the number and the total weight of the values.
    static Moments of(const ColumnSummary& column, Index values, double total_weight) {
        if (values == 0) return {.missing = column.missing};
        return {.low = column.low,
                .high = column.high,
                .weight = total_weight,
                .origin = column.mean,
                .squares = total_weight - total_weight / static_cast<double>(values),
                .unit = column.deviation,
                .count = values,
                .missing = column.missing};
    }

    double mean() const { return origin + offset; }
    /// Σ w (x - mean)².
    double sum_of_squares() const { return squares * unit * unit; }

    /// Chan, Golub and LeVeque (1983): for parts of weights a and b whose means differ by δ, the
    /// sum of squares is the sum of theirs, plus δ² a b / (a + b).
    void merge(const Moments& other) {
        missing += other.missing;
        if (other.weight == 0) return;
        if (weight == 0) {
            const Index all_missing = missing;
            *this = other;
            missing = all_missing;
            return;
        }
        const double delta = (other.origin - origin) + (other.offset - offset);
        const double share = other.weight / (weight + other.weight);
        const double common = std::max({unit, other.unit, std::abs(delta), 1e-300});
        const auto squared = [common](double size) { return (size / common) * (size / common); };
        squares = squares * squared(unit) + other.squares * squared(other.unit) +
                  squared(delta) * weight * share;
        unit = common;
        offset += delta * share;
        low = std::min(low, other.low);
        high = std::max(high, other.high);
        weight += other.weight;
        count += other.count;
    }

    /// The variance is Σ w (x - mean)² / (n - 1), with the weights scaled to average 1.
    ColumnSummary summary() const {
        if (count == 0) return {.missing = missing};
        const double divisor = weight - weight / static_cast<double>(count);
        return {.low = low,
                .high = high,
                .mean = mean(),
                .deviation = high > low ? unit * std::sqrt(squares / divisor) : 0,
                .missing = missing};
    }
};

/// The moments of `count` rows of `Lanes` adjacent columns, by the two-pass algorithm. Unlike
/// `OnePassMomentsKernel`, it takes weights, and values whose squares would overflow or vanish. An
/// infinite value shows in the range.
template <int Lanes>
struct TwoPassMomentsKernel {
    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static void run(const T* values, Index count, Index stride,
                                             const T* weights, Moments* out) {
        using V = Pack<double, std::max(Lanes, 2)>;  // GCC keeps a vector of one in memory
        // A missing value counts as a repeat of `origin` at weight 0.
        const auto each_row = [&](const V& origin, auto&& visit) OCKHAM_INLINE_LAMBDA {
            for (Index i = 0; i < count; ++i) {
                const double weight = weights != nullptr ? weights[i] : 1;
                if (weight == 0) continue;
                V x = {values[i * stride]};
                if constexpr (Lanes > 1) load(x, values + i * stride);
                const auto present = x == x;  // NOLINT(misc-redundant-expression): false for NaN
                visit(OCKHAM_SELECT(present, x, origin), OCKHAM_SELECT(present, V{} + weight, V{}));
            }
        };
        V origin = {}, low = origin + infinity, high = -low, total = {}, sum = {}, squares = {},
          present = {};
        for (int k = 0; k < Lanes; ++k) {
            Index i = 0;
            while (i < count &&
                   (std::isnan(values[i * stride + k]) || (weights != nullptr && weights[i] == 0)))
                ++i;
            origin[k] = i < count ? values[i * stride + k] : 0;
        }
        Index rows = 0;
        each_row(origin, [&](const V& x, const V& w) OCKHAM_INLINE_LAMBDA {
            keep_min(low, x);
            keep_max(high, x);
            total += w;
            sum += w * (x - origin);
            present += OCKHAM_SELECT(w > 0, V{} + 1, V{});
            ++rows;
        });
        const V offset = sum / total,
                range = OCKHAM_SELECT(high - low > 1e-300, high - low, V{} + 1e-300),
                shrink = 1 / range;
        each_row(origin, [&](const V& x, const V& w) OCKHAM_INLINE_LAMBDA {
            const V z = (x - origin - offset) * shrink;
            squares += w * z * z;
        });
        for (int k = 0; k < Lanes; ++k) {
            const auto seen = static_cast<Index>(present[k]);
            const bool varied = high[k] > low[k];
            out[k] = {low[k],
                      high[k],
                      total[k],
                      origin[k],
                      varied ? offset[k] : 0,
                      varied ? squares[k] : 0,
                      range[k],
                      seen,
                      rows - seen};
        }
    }
};

/// The summary of `count` values that are `stride` apart. `weights` may be null.
template <Real T>
ColumnSummary summarize_column(const T* values, Index count, Index stride, const T* weights) {
    Moments moments;
    run_baseline<TwoPassMomentsKernel<1>>(values, count, stride, weights, &moments);
    return moments.summary();
}

}  // namespace ockham::detail
