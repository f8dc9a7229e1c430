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

    /// The root mean square of the stored values, in the user's units.
    double magnitude() const { return unit() * std::sqrt(squares() / weight_); }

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

/// The magnitude that a table's rare columns share, if they do.
///
/// A rare column's few values may be near 0 by chance. A step scaled to them would give it a huge
/// coefficient, which an ordinary value in a later row would turn into a wild prediction. So such a
/// column is scaled as if it also had one ordinary value. That changes the path, not the optimum.
class CommonMagnitude {
public:
    /// `total` is the weight of all rows.
    CommonMagnitude(const List<SparseMoments>& columns, double total)
        : least_chance_(0.01 / static_cast<double>(columns.size() + 1)) {
        List<double> sample;
        for (Index j = 0; j < columns.size(); j += 1 + columns.size() / 1024) {
            if (columns[j].unit() > 0 && columns[j].weight() <= total / 2)
                sample.push_back(columns[j].magnitude());
        }
        if (sample.size() < 50) return;
        std::sort(sample.begin(), sample.end());
        // Single normal values have quartiles in the ratio 3.6. Far more means different units.
        if (sample[sample.size() * 3 / 4] < 8 * sample[sample.size() / 4])
            median_ = sample[sample.size() / 2];
    }

    /// What to add to a column's `squares()`. The chance that m ordinary values all stay within a
    /// share r of the median is about r^m; where no column would be so unlucky, it has its own
    /// units.
    double extra_squares(const SparseMoments& column) const {
        if (median_ == 0 || column.weight() > 16) return 0;
        const double share = column.magnitude() / median_, ordinary = median_ / column.unit();
        if (share >= 1 || std::pow(share, column.weight()) < least_chance_) return 0;
        return (1 - share * share) * ordinary * ordinary;
    }

private:
    double least_chance_;
    double median_ = 0;  // 0 if the columns share none
};

}  // namespace ockham::detail
