#pragma once

#include <ockham/core/column.hpp>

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

    /// Two passes over rows [begin, end) of a column. An infinite value shows in the range.
    template <Real T>
    static CarefulMoments of(const T* values, Index stride, const T* weights, Index begin,
                             Index end) {
        CarefulMoments part;
        const auto each_value = [&](auto&& visit) {
            Index gaps = 0;
            for (Index i = begin; i < end; ++i) {
                const double x = values[i * stride], w = weights != nullptr ? weights[i] : 1;
                if (w == 0) continue;
                if (std::isnan(x)) {
                    ++gaps;
                } else {
                    visit(x, w);
                }
            }
            return gaps;
        };
        double sum = 0, squares = 0;
        part.missing = each_value([&](double x, double w) {
            if (++part.present == 1) part.origin = x;
            part.low = std::min(part.low, x);
            part.high = std::max(part.high, x);
            part.weight += w;
            sum += w * (x - part.origin);
        });
        const double range = part.high - part.low;
        if (!(range > 0)) return part;
        part.offset = sum / part.weight;
        each_value([&](double x, double w) {
            const double z = (x - part.origin - part.offset) / range;
            squares += w * z * z;
        });
        part.spread = range * std::sqrt(squares / part.weight);
        return part;
    }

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

/// The summary of `count` values that are `stride` apart. `weights` may be null.
template <Real T>
ColumnSummary summarize_column(const T* values, Index count, Index stride, const T* weights) {
    return CarefulMoments::of(values, stride, weights, 0, count).summary();
}

}  // namespace ockham::detail
