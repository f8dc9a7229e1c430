#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/stats/distributions.hpp>
#include <ockham/validate/held_out.hpp>

namespace ockham::detail {

/// An estimated variance, with its degrees of freedom.
struct Variance {
    double value = 0;
    double freedom = 1;

    /// Half the width of a 95% interval.
    double margin() const { return t_critical(0.95, freedom) * std::sqrt(value); }
};

/// How held-out rows resemble each other: by sharing a group, or by lying close in time. Such
/// rows err alike, so they say less than their number suggests.
class Dependence {
public:
    template <Real T>
    explicit Dependence(const HeldOut<T>& held_out) : rows_(std::ssize(held_out.rows)) {
        const Dataset<T>& data = held_out.data;
        if (!data.groups().empty()) {
            std::unordered_map<Index, Index> numbers;
            for (const Index row : held_out.rows) {
                const Index group = data.groups().data()[row];
                groups_.push_back(numbers.try_emplace(group, std::ssize(numbers)).first->second);
            }
            group_count_ = std::ssize(numbers);
        }
        if (!data.times().empty()) {
            by_time_ = first_indices(rows_);
            sort_by(by_time_,
                    [&](Index i) { return data.times().data()[held_out.rows.data()[i]]; });
        }
    }

    /// True also where groups only tie a few rows to their copies.
    bool nearly_independent() const {
        return by_time_.empty() && (groups_.empty() || 4 * group_count_ > 3 * rows_);
    }

    /// The variance of the sum of `terms`, one a row, each of expectation 0. It is estimated from
    /// single rows, from groups and from stretches of time, and the most cautious is returned.
    Variance of_sum(const Eigen::ArrayXd& terms) const {
        Variance widest = between(terms);
        const auto consider = [&](const Variance& other) {
            if (other.margin() > widest.margin()) widest = other;
        };
        if (group_count_ > 0) {
            Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(group_count_);
            for (Index i = 0; i < rows_; ++i) sums[groups_[i]] += terms[i];
            consider(between(sums));
        }
        if (by_time_.size() >= 2) consider(between_stretches(terms));
        return widest;
    }

    /// How many times larger that variance is than for independent rows (Kish, 1965); at least 1.
    double design_effect(const Eigen::ArrayXd& terms) const {
        return std::fmax(1, of_sum(terms).value / between(terms).value);
    }

    /// Deals the rows into `count` parts that keep groups, or else stretches of time, together.
    List<Index> parts(Index count) const {
        List<Index> part(rows_);
        for (Index i = 0; i < rows_; ++i) part[i] = (groups_.empty() ? i : groups_[i]) % count;
        for (Index k = 0; k < by_time_.size(); ++k) part[by_time_[k]] = k * count / rows_;
        return part;
    }

private:
    static Variance between(const Eigen::ArrayXd& sums) {
        const auto count = static_cast<double>(sums.size());
        const double freedom = std::max(count - 1, 1.0);
        return {sums.square().sum() * count / freedom, freedom};
    }

    /// Overlapping batch means (Meketon and Schmeiser, 1984), on stretches of an eighth of the
    /// rows. With b batches' worth of rows they have 1.5 (b - 1) degrees of freedom.
    Variance between_stretches(const Eigen::ArrayXd& terms) const {
        const Index length = std::max<Index>(rows_ / 8, 1);
        double sum = 0, squares = 0;
        for (Index k = 0; k < rows_; ++k) {
            sum += terms[by_time_[k]] - (k >= length ? terms[by_time_[k - length]] : 0);
            if (k >= length - 1) squares += sum * sum;
        }
        const double batches = static_cast<double>(rows_) / static_cast<double>(length);
        const double mean_square = squares / static_cast<double>(rows_ - length + 1);
        return {mean_square * batches * batches / (batches - 1), 1.5 * (batches - 1)};
    }

    Index rows_;
    List<Index> groups_;  // numbered from 0
    Index group_count_ = 0;
    List<Index> by_time_;
};

}  // namespace ockham::detail
