#pragma once

#include <ockham/core/column.hpp>
#include <ockham/core/simd.hpp>

#include <algorithm>
#include <cmath>

namespace ockham::detail {

/// Moments the careful way: with weights, and values whose squares would overflow or vanish.
struct CarefulMoments {
    double low = infinity;
    double high = -infinity;
    double weight = 0;
    double origin = 0;
    double offset = 0;
    double spread = 0;  // the root of the mean square about the mean
    Index present = 0;
    Index missing = 0;

    void merge(const CarefulMoments& other) {
        missing += other.missing;
        if (other.present == 0) return;
        if (present == 0) origin = other.origin;
        const double total = weight + other.weight, kept = weight / total,
                     share = other.weight / total;
        const double gap = (other.origin - origin) + (other.offset - offset);
        spread = std::hypot(std::sqrt(kept) * spread, std::sqrt(share) * other.spread,
                            std::sqrt(kept * share) * gap);
        offset += gap * share;
        low = std::min(low, other.low);
        high = std::max(high, other.high);
        weight = total;
        present += other.present;
    }

    ColumnSummary summary() const {
        if (present == 0) return {.missing = missing};
        const auto count = static_cast<double>(present);
        return {.low = low,
                .high = high,
                .mean = origin + offset,
                .deviation = high > low ? spread * std::sqrt(count / (count - 1)) : 0,
                .missing = missing};
    }
};

/// Two passes over `count` rows of `Lanes` adjacent columns. An infinite value shows in the range.
template <int Lanes>
struct CarefulMomentsKernel {
    template <int Bytes, Real T>
    [[gnu::always_inline]] static void run(const T* values, Index count, Index stride,
                                           const T* weights, CarefulMoments* out) {
        using V = Pack<double, std::max(Lanes, 2)>;  // GCC keeps a vector of one in memory
        // A gap counts as a repeat of `origin` at weight 0.
        const auto each_row = [&](const V& origin, auto&& visit) __attribute__((always_inline)) {
            for (Index i = 0; i < count; ++i) {
                const double weight = weights != nullptr ? weights[i] : 1;
                if (weight == 0) continue;
                V x = {values[i * stride]};
                if constexpr (Lanes > 1) load(x, values + i * stride);
                const auto present = x == x;  // NOLINT(misc-redundant-expression): false for NaN
                visit(present ? x : origin, present ? V{} + weight : V{});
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
        each_row(origin, [&](const V& x, const V& w) __attribute__((always_inline)) {
            low = low < x ? low : x;
            high = high > x ? high : x;
            total += w;
            sum += w * (x - origin);
            present += w > 0 ? V{} + 1 : V{};
            ++rows;
        });
        const V offset = sum / total, range = high - low > 1e-300 ? high - low : V{} + 1e-300,
                shrink = 1 / range;
        each_row(origin, [&](const V& x, const V& w) __attribute__((always_inline)) {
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
                      varied ? range[k] * std::sqrt(squares[k] / total[k]) : 0,
                      seen,
                      rows - seen};
        }
    }
};

/// The summary of `count` values that are `stride` apart. `weights` may be null.
template <Real T>
ColumnSummary summarize_column(const T* values, Index count, Index stride, const T* weights) {
    CarefulMoments moments;
    run_baseline<CarefulMomentsKernel<1>>(values, count, stride, weights, &moments);
    return moments.summary();
}

}  // namespace ockham::detail
