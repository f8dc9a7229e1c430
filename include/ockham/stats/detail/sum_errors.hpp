#pragma once

#include <ockham/stats/metrics.hpp>

#include <numeric>

namespace ockham {

namespace detail {

template <Real T>
ErrorSums error_sums(const Metric& metric, const double* truth, const T* predicted,
                     const double* weights, Index count, double origin) {
    constexpr Index chunk = rows_per_chunk(2);
    List<ErrorSums> parts(divide_up(count, chunk));
    parallel_chunks(count, chunk, [&](Index begin, Index end) {
        ErrorSums sums;
        for (Index i = begin; i < end; ++i) {
            const double weight = weights != nullptr ? weights[i] : 1;
            if (weight != 0)
                sums.add(metric.error(truth[i], predicted[i]), truth[i] - origin, weight);
        }
        parts[begin / chunk] = sums;
    });
    ErrorSums all;
    for (const ErrorSums& part : parts) all.merge(part);
    return all;
}

OCKHAM_INLINE void require_scorable(const ColumnSummary& target, const std::string& name) {
    const double span = target.high - target.low;
    require(!(span > 0) || (span >= 1e-70 && span <= 1e70), "the target '", name, "' runs from ",
            target.low, " to ", target.high, ", but must span between 1e-70 and 1e70 for errors ",
            "to be measured: give it in other units");
}

OCKHAM_INLINE double jackknife_variance(const List<double>& scores) {
    if (scores.size() < 2) return not_a_number;
    const auto count = static_cast<double>(scores.size());
    const double mean = std::accumulate(scores.begin(), scores.end(), 0.0) / count;
    double squares = 0;
    for (const double score : scores) squares += (score - mean) * (score - mean);
    return squares * (count - 1) / count;
}

}  // namespace detail

OCKHAM_INLINE double Metric::of(const detail::AsDoubles& truth, const detail::AsDoubles& predicted,
                                const detail::AsDoubles& weights) const {
    detail::require(truth.size() == predicted.size(), name, " got ", truth.size(),
                    " true values and ", predicted.size(), " predictions");
    const double origin = detail::describe_values(truth, weights).mean;
    return from_sums(detail::error_sums(*this, truth.data(), predicted.data(), weights.data(),
                                        truth.size(), origin));
}

}  // namespace ockham
