#pragma once

// Finds rows that were copied and then jittered, as augmenting a table or rounding it twice does.

#include <ockham/compare/grouping.hpp>
#include <ockham/core/detail/equal_rows.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/core/random.hpp>

namespace ockham::detail {

/// Two rows with the same continuous target and nearly the same features are copies. But a target
/// that is rounded also repeats by chance, and in similar rows. So rows with the *next* value of
/// the target serve as a control: they are as similar, and are not copies.
template <Real T>
class NearCopies {
public:
    /// Among `rows` of `data`, of which no two are equal.
    NearCopies(const Dataset<T>& data, List<Index> rows)
        : data_(data), rows_(rows.size()), scales_(data.cols()) {
        for (Index j = 0; j < data.cols(); ++j) {
            const double deviation = data.schema().summary(j).deviation;
            scales_[j] = data.schema().column(j).categorical() || !(deviation > 0) ? infinity
                                                                                   : 1 / deviation;
        }
        sort_by(rows, [&](Index i) { return data.target()[i]; });
        List<std::span<const Index>> ties;
        for (Index begin = 0, end = 0; begin < rows.size(); begin = end) {
            while (end < rows.size() && data.target()[rows[end]] == data.target()[rows[begin]])
                ++end;
            ties.emplace_back(rows.data() + begin, rows.data() + end);
        }
        if (ties.size() < least_values) return;
        for (Index t = 0; t < ties.size(); ++t) {
            const std::span<const Index> tied = ties[t], next = ties[t > 0 ? t - 1 : 1];
            for (std::size_t k = 1; k < tied.size() && std::ssize(tied) <= most_ties; ++k) {
                pairs_.push_back(nearest(tied[k], tied.first(k)));
                controls_.push_back(nearest(tied[k], next.first(std::min(k, next.size()))));
            }
        }
    }

    /// A row and the nearest of some others, by the root mean square of their differences in
    /// standard deviations.
    struct Pair {
        Index row = 0;
        Index other = 0;
        double distance = infinity;
    };

    /// The pairs within the widest radius at which they outnumber the controls five to one, and
    /// beyond which there is a gap: three times the radius adds few. Under 1% of the rows are
    /// passed over, since they cannot sway a score.
    List<Pair> copies() const {
        for (int step = 0; step < 18; ++step) {
            const double radius = 0.3 / std::pow(3, step);
            const Index found = within(pairs_, radius);
            const Index beyond = within(pairs_, 3 * radius) - found;
            if (found < 5 * (within(controls_, radius) + 1) || 100 * found < rows_) continue;
            if (4 * beyond > found) continue;
            // Where the features all but fix the target, equal targets mean close rows anyway.
            if (2 * within(controls_, std::min(0.5, 100 * radius)) > controls_.size()) continue;
            List<Pair> close = pairs_;
            std::erase_if(close, [&](const Pair& pair) { return pair.distance > radius; });
            return close;
        }
        return {};
    }

private:
    /// A continuous target has at least so many values, and at most so many rows share one.
    static constexpr Index least_values = 20, most_ties = 64;

    static Index within(const List<Pair>& pairs, double radius) {
        return std::ranges::count_if(pairs,
                                     [&](const Pair& pair) { return pair.distance <= radius; });
    }

    Pair nearest(Index row, std::span<const Index> others) const {
        Pair best{row};
        for (const Index other : others) {
            double sum = 0;
            for (Index j = 0; j < data_.cols(); ++j) {
                const double a = data_.features()(row, j), b = data_.features()(other, j);
                if (cell_bits(a) == cell_bits(b)) continue;
                // Two labels, or a number and a missing cell, count as three deviations apart.
                const double apart = std::fmin(std::abs(a - b) * scales_[j], 3);
                sum += apart * apart;
            }
            const double distance = std::sqrt(sum / static_cast<double>(data_.cols()));
            if (distance < best.distance) best = {row, other, distance};
        }
        return best;
    }

    const Dataset<T>& data_;
    Index rows_;
    List<double> scales_;
    List<Pair> pairs_;
    List<Pair> controls_;
};

/// Joins the sets of equal rows that are near copies of each other.
template <Real T>
EqualRows with_near_copies(const Dataset<T>& data, EqualRows equal) {
    List<Index> distinct, sample;
    for (Index i = 0; i < data.rows(); ++i) {
        if (equal.numbers[i] < distinct.size()) continue;
        distinct.push_back(i);
        // Sampling by the target keeps copies together, and spares most long tables the sort.
        if (Random(cell_bits(data.target()[i])).below(equal.count) < 4000) sample.push_back(i);
    }
    auto pairs = NearCopies(data, sample).copies();
    if (!pairs.empty() && sample.size() < distinct.size())
        pairs = NearCopies(data, distinct).copies();
    if (pairs.empty()) return equal;

    // A pair's other row is the earlier, so its set has been joined to all that it will be.
    List<Index> joined(equal.count, -1);
    for (const auto& pair : pairs) joined[equal.numbers[pair.row]] = equal.numbers[pair.other];
    equal.count = 0;
    for (Index& set : joined) set = set < 0 ? equal.count++ : joined[set];
    for (Index& number : equal.numbers) number = joined[number];
    return equal;
}

}  // namespace ockham::detail
