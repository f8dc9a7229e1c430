#pragma once

#include <ockham/core/detail/summarize.hpp>
#include <ockham/stats/descriptive.hpp>

namespace ockham::detail {

OCKHAM_INLINE void require_weights(const AsDoubles& weights, Index count) {
    require(weights.size() == 0 || weights.size() == count, "there are ", weights.size(),
            " weights for ", count, " values");
    for (Index i = 0; i < weights.size(); ++i) {
        require(weights[i] >= 0 && std::isfinite(weights[i]), "weight ", i, " is ", weights[i],
                ", but must be finite and at least 0");
    }
}

OCKHAM_INLINE ColumnSummary describe_values(const AsDoubles& x, const AsDoubles& weights) {
    require(x.size() > 0, "a statistic needs at least one value");
    require_weights(weights, x.size());
    ColumnSummary summary = summarize(RowsView<double>(x.data(), x.size(), 1), weights.data())[0];
    require(!std::isinf(summary.low) && !std::isinf(summary.high),
            "a value is infinite, but all must be finite");
    if (summary.missing > 0) return {};
    const Index present =
        x.size() - std::count(weights.data(), weights.data() + weights.size(), 0.0);
    if (present < 2) summary.deviation = not_a_number;
    return summary;
}

OCKHAM_INLINE Association associate(const AsDoubles& x, const AsDoubles& y,
                                    const AsDoubles& weights) {
    require(x.size() == y.size(), "the vectors have ", x.size(), " and ", y.size(),
            " values, but must have equally many");
    const ColumnSummary a = describe_values(x, weights), b = describe_values(y, weights);
    double xx = 0, xy = 0, yy = 0;
    for (Index i = 0; i < x.size(); ++i) {
        const double weight = weights.size() > 0 ? weights[i] : 1;
        if (weight == 0) continue;
        const double u = (x[i] - a.mean) / a.deviation, v = (y[i] - b.mean) / b.deviation;
        xx += weight * u * u;
        xy += weight * u * v;
        yy += weight * v * v;
    }
    return {std::clamp(xy / std::sqrt(xx) / std::sqrt(yy), -1.0, 1.0), a.deviation, b.deviation};
}

}  // namespace ockham::detail
