#pragma once

#include <ockham/validate/error_size.hpp>

#include <numbers>

namespace ockham {

/// A sample's quantiles in little room. Of a large sample it keeps `max_kept` values, whose ranks
/// are spaced as a cosine, and so lie densest in the tails.
struct QuantileTable {
    static constexpr Index max_kept = 129;

    /// The size of the sample.
    Index count = 0;
    /// Ascending, from the sample's least to its greatest.
    detail::List<double> values = {};

    /// Summarizes a sample, in any order.
    static QuantileTable of(detail::List<double> sample);

    /// The value of rank (count + 1) × `chance`, below which a new one falls with that chance.
    double at(double chance) const {
        const auto last = static_cast<double>(count - 1);
        const double rank = std::clamp((last + 2) * chance - 1, 0.0, last);
        if (count <= max_kept) return detail::value_at(values.data(), rank);
        const double angle = std::acos(1 - 2 * rank / last) / std::numbers::pi;
        return detail::value_at(values.data(), std::min(angle, 1.0) * (max_kept - 1));
    }

    /// The chance that a new value is below `value`: the inverse of `at`.
    double chance_below(double value) const {
        const auto last = static_cast<double>(count - 1);
        double rank = detail::position_among(values, value);
        if (count > max_kept)
            rank = last * (1 - std::cos(std::numbers::pi * rank / (max_kept - 1))) / 2;
        return (rank + 1) / (last + 2);
    }

    /// Refuses parts that do not fit together.
    void require_valid() const {
        detail::require(
            count >= 1 && values.size() == std::min(count, max_kept) &&
                detail::all_finite(values.data(), values.size()) && std::ranges::is_sorted(values),
            "a table of quantiles needs ", std::min(count, max_kept), " finite, ascending values");
    }
};

}  // namespace ockham
