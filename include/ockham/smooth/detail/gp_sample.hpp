#pragma once

// The distinct rows that a process is fitted to, and the axes that they span.

#include <ockham/core/detail/equal_rows.hpp>
#include <ockham/smooth/detail/gp_prior.hpp>
#include <ockham/smooth/detail/gp_rows.hpp>

#include <numbers>
#include <numeric>

namespace ockham::detail::kriging {

/// Visits each row once, in steps of the golden section. Any stretch of that order is spread evenly
/// over the table, however it is sorted, and it needs neither a seed nor memory.
class ScatteredOrder {
public:
    explicit ScatteredOrder(Index count)
        : count_(count), step_(static_cast<Index>(static_cast<double>(count) / std::numbers::phi)) {
        while (std::gcd(step_, count_) != 1) ++step_;
    }

    Index operator[](Index turn) const {
        return static_cast<Index>(std::int64_t{turn} * step_ % count_);
    }

private:
    Index count_;
    Index step_;
};

/// Rows with equal features are one observation of their mean, with the sum of their weights. That
/// gives the same posterior, and keeps the covariance matrix regular without noise.
struct Sample {
    /// For each point: one of its rows, its mean target in the prior's units, and its weight.
    List<Index> rows = {};
    List<double> targets = {};
    List<double> weights = {};
    /// The point of each of the first rows in the scattered order.
    List<Index> first_points = {};
    /// Σ w (y − mean)² within points, and its degrees of freedom. Rows that all agree in their
    /// target as well are taken for copies of one record, which say nothing of the noise.
    double scatter = 0;
    Index replicates = 0;
    /// Whether it holds every row.
    bool complete = true;

    Index size() const { return rows.size(); }
};

/// This many rows calibrate the intervals.
inline constexpr Index calibration_rows = 800;

inline double target_of(const Prior& prior, const Rows& rows, Index i) {
    return (rows.targets[i] - prior.mean) / prior.unit;
}

/// Tells cells apart by seven digits of their distance from a typical one. Rows that are nearer to
/// each other than that have a correlation of 1 to rounding, and must count as one point.
class CellKeys {
public:
    explicit CellKeys(const Rows& rows) : rows_(rows) {
        const ScatteredOrder order(rows.count);
        for (Index j = 0; j < rows.width; ++j) {
            double some[9];
            for (Index k = 0; k < 9; ++k) some[k] = rows(order[k], j);
            std::sort(some, some + 9);
            typical_.push_back(some[4]);
        }
    }

    std::uint64_t operator()(Index i, Index j) const {
        constexpr int dropped = 29;
        const std::uint64_t bits = cell_bits(rows_(i, j) - typical_[j]);
        return (bits + (std::uint64_t{1} << (dropped - 1))) >> dropped;
    }

private:
    const Rows& rows_;
    List<double> typical_;
};

/// Takes rows in the scattered order until they would make more than `most` points.
inline Sample distinct_rows(const Rows& rows, const Prior& prior, Index most) {
    Sample sample;
    List<Index> counts;
    List<double> scatters;
    List<Index> slots(2 * std::min(most, rows.count) + 1, -1);  // a hash table of points
    const ScatteredOrder order(rows.count);
    const CellKeys key(rows);
    for (Index turn = 0; turn < rows.count; ++turn) {
        const Index i = order[turn];
        const auto same = [&](Index other) {
            Index j = 0;
            while (j < rows.width && key(i, j) == key(other, j)) ++j;
            return j == rows.width;
        };
        std::uint64_t hash = 0;
        for (Index j = 0; j < rows.width; ++j) hash = extend_hash(hash, key(i, j));
        Index at = Random(hash).below(slots.size());
        while (slots[at] >= 0 && !same(sample.rows[slots[at]])) at = (at + 1) % slots.size();

        const double y = target_of(prior, rows, i), weight = rows.weight(i, prior.weight_unit);
        if (slots[at] < 0) {
            sample.complete = sample.size() < most;
            if (!sample.complete) break;
            slots[at] = sample.size();
            sample.rows.push_back(i);
            sample.targets.push_back(y);
            sample.weights.push_back(0);
            counts.push_back(0);
            scatters.push_back(0);
        }
        const Index point = slots[at];
        const double gap = y - sample.targets[point], before = sample.weights[point];
        sample.weights[point] += weight;
        sample.targets[point] += gap * weight / sample.weights[point];
        scatters[point] += gap * gap * weight * before / sample.weights[point];
        ++counts[point];
        if (turn < calibration_rows) sample.first_points.push_back(point);
    }
    for (Index point = 0; point < sample.size(); ++point) {
        if (scatters[point] <= 1e-12 * sample.weights[point]) continue;  // copies, to rounding
        sample.scatter += scatters[point];
        sample.replicates += counts[point] - 1;
    }
    return sample;
}

/// The standard deviation and the kurtosis of an axis at some values.
inline std::pair<double, double> spread_and_kurtosis(const Axis& axis, List<double> values) {
    const auto count = static_cast<double>(values.size());
    double mean = 0, second = 0, fourth = 0;
    for (double& value : values) mean += (value = axis.standardized(value)) / count;
    for (const double value : values) {
        const double square = (value - mean) * (value - mean);
        second += square / count;
        fourth += square * square / count;
    }
    return {std::sqrt(second), fourth / (second * second)};
}

/// Centres ascending values on their median, and scales them to a deviation of 1. Heavy tails are
/// drawn in first, from three median deviations on, or a few far rows would leave all the others in
/// one spot.
inline Axis numeric_axis(Index column, const List<double>& sorted) {
    const double median = sorted[sorted.size() / 2];
    Axis axis{column, median, std::max(sorted.back() - median, median - sorted.front())};
    if (spread_and_kurtosis(axis, sorted).second > 5) {
        List<double> gaps;
        for (const double value : sorted) {
            if (value != median) gaps.push_back(std::abs(value - median));
        }
        std::sort(gaps.begin(), gaps.end());
        axis.spread = 3 * gaps[gaps.size() / 2];
        axis.tail = 1;
    }
    // A rare value of an indicator would otherwise be many deviations away.
    const double range = axis.standardized(sorted.back()) - axis.standardized(sorted.front());
    const double deviation = std::max(spread_and_kurtosis(axis, sorted).first, range / 6);
    axis.spread *= deviation;
    axis.tail *= deviation;
    return axis;
}

/// Gives the prior an axis for each column that varies in the sample.
inline void choose_axes(const Schema& schema, const Rows& rows, const Sample& sample,
                        Prior& prior) {
    List<Axis> labels;
    List<double> values(sample.size());
    for (Index j = 0; j < rows.width; ++j) {
        for (Index i = 0; i < sample.size(); ++i) values[i] = rows(sample.rows[i], j);
        std::sort(values.begin(), values.end());
        if (values.front() == values.back()) continue;
        if (schema.column(j).categorical()) {
            labels.push_back({j});
        } else {
            prior.axes.push_back(numeric_axis(j, values));
        }
    }
    prior.numeric = prior.size();
    prior.axes.insert(prior.axes.end(), labels.begin(), labels.end());
}

/// The coordinates t of a row.
inline void standardize(const Prior& prior, const Rows& rows, Index i, double* t) {
    for (const Axis& axis : prior.axes) *t++ = axis.standardized(rows(i, axis.column));
}

}  // namespace ockham::detail::kriging
