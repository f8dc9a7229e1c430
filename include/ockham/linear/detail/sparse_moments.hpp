#pragma once

#include <ockham/core/types.hpp>

#include <algorithm>
#include <cmath>

namespace ockham::detail {

/// The weighted moments of a sparse column, from its stored values alone.
///
/// They are summed for d = x / unit - 1, where the unit is the first value that is not 0. So no
/// square overflows in any units, and a large offset cancels no digits.
class SparseMoments {
public:
    SparseMoments() = default;

    [[OCKHAM_ALWAYS_INLINE]] void add(double x, double w) {
        double d = x / unit_ - 1;
        if (!(std::abs(d) < 1e30)) {
            // Beside this value the earlier ones, if any, are as good as 0.
            *this = {x, weight_};
            d = 0;
        }
        weight_ += w;
        sum_ += w * d;
        squares_ += w * d * d;
        low_ = std::min(low_, static_cast<float>(d));
        high_ = std::max(high_, static_cast<float>(d));
    }

    /// Asks the cache for what `add` will read, which may lie in two lines.
    void prefetch_sums() const {
        prefetch(&unit_);
        prefetch(&high_);
    }

    /// That of the rows with a stored value.
    double weight() const { return weight_; }
    /// What the lengths below are measured in; 0 if every value is.
    double unit() const { return std::abs(unit_); }

    /// The mean over rows whose weights sum to `total`.
    double mean(double total) const { return unit_ * ((weight_ + sum_) / total); }

    /// Σ w (x - mean)² over those rows.
    double centred_squares(double total) const {
        const double stored_mean = 1 + sum_ / weight_;
        return std::max(squares_ - sum_ * sum_ / weight_, 0.0) +
               stored_mean * stored_mean * weight_ * std::max(1 - weight_ / total, 0.0);
    }

    /// Σ w x².
    double squares() const { return squares_ + 2 * sum_ + weight_; }

    /// The greatest |x - mean| over all rows.
    double centred_peak(double total) const {
        const double centre = (sum_ - (total - weight_)) / total;  // as a value of d
        return std::max(
            {high_ - centre, centre - low_, weight_ < total ? std::abs(centre + 1) : 0});
    }

    /// The greatest |x|.
    double peak() const { return std::max(1.0 + high_, -1.0 - low_); }

private:
    /// After zeros whose weights sum to `zeros`.
    SparseMoments(double unit, double zeros)
        : unit_(unit), weight_(zeros), sum_(-zeros), squares_(zeros), low_(zeros > 0 ? -1 : 0) {}

    double unit_ = 0;
    double weight_ = 0;
    double sum_ = 0;
    double squares_ = 0;
    float low_ = 0;
    float high_ = 0;
};

}  // namespace ockham::detail
