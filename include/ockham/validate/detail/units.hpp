#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/core/folds.hpp>
#include <ockham/core/random.hpp>

#include <numeric>

namespace ockham::detail {

/// The sets of rows that no split may divide: a group, the rows of one instant, or else one row.
/// With a time order they are numbered by their earliest time, and otherwise by their first row.
class Units {
public:
    Units(Index rows, const List<Index>& groups, const List<double>& times)
        : of_row_(rows), timed_(!times.empty()), kind_(groups.empty() ? "rows" : "groups") {
        List<Index> order = first_indices(rows);
        if (timed_) sort_by(order, [&](Index row) { return times[row]; });
        if (timed_ && groups.empty()) kind_ = "distinct times";
        List<Index> of_group(groups.empty() ? 0 : std::ranges::max(groups) + 1, -1);
        for (const Index row : order) {
            Index unit = size();
            if (!groups.empty()) {
                if (of_group[groups[row]] < 0) of_group[groups[row]] = unit;
                unit = of_group[groups[row]];
            } else if (timed_ && unit > 0 && times[row] == starts_.back()) {
                --unit;
            }
            if (unit == size()) {
                sizes_.push_back(0);
                if (timed_) starts_.push_back(times[row]);
                if (timed_) ends_.push_back(times[row]);
            }
            of_row_[row] = unit;
            ++sizes_[unit];
            if (timed_) ends_[unit] = times[row];
        }
    }

    template <Real T>
    explicit Units(const Dataset<T>& data) : Units(data.rows(), data.groups(), data.times()) {}

    Index size() const { return sizes_.size(); }
    Index rows() const { return of_row_.size(); }
    Index rows_in(Index unit) const { return sizes_[unit]; }
    bool timed() const { return timed_; }

    void require_at_least(Index needed, const char* resampler) const {
        require(size() >= needed, resampler, " needs at least ", needed, " ", kind_,
                ", but the data has ", size());
    }

    /// The units in time order if there is one, and shuffled otherwise.
    List<Index> order(Random generator) const {
        List<Index> units = first_indices(size());
        if (!timed_) generator.shuffle(units);
        return units;
    }

    /// Cuts `units` into consecutive, non-empty blocks whose shares of the rows come closest to
    /// `shares`, and returns each unit's block.
    List<Index> cut(const List<Index>& units, const List<double>& shares) const {
        List<Index> blocks(size());
        Index next = 0;
        double taken = 0, goal = 0;
        for (Index block = 0; block < shares.size(); ++block) {
            goal += shares[block] * static_cast<double>(rows());
            const Index later = shares.size() - 1 - block;
            for (const Index first = next; next < size() - later; ++next) {
                const auto count = static_cast<double>(sizes_[units[next]]);
                if (next > first && later > 0 && taken + count / 2 >= goal) break;
                blocks[units[next]] = block;
                taken += count;
            }
        }
        return blocks;
    }

    /// Adds the repeat in which fold `labels[u]` tests unit u.
    void add_repeat(Folds& folds, List<Index> labels) const {
        const List<double> cutoffs = timed_ ? drop_folds_without_past(labels) : List<double>();
        folds.add_repeat(by_row(labels));
        if (timed_) folds.train_on_past(by_row(ends_), cutoffs);
    }

private:
    template <class Value>
    List<Value> by_row(const List<Value>& by_unit) const {
        List<Value> values(rows());
        for (Index row = 0; row < rows(); ++row) values[row] = by_unit[of_row_[row]];
        return values;
    }

    /// Returns when each fold's test rows start. A fold trains on the units that end before that;
    /// where groups overlap in time, the first folds may have none, and are left out.
    List<double> drop_folds_without_past(List<Index>& labels) const {
        const double first_end = std::ranges::min(ends_);
        List<double> cutoffs;
        Index current = Folds::untested;
        for (Index unit = 0; unit < size(); ++unit) {
            if (labels[unit] != current && starts_[unit] > first_end)
                cutoffs.push_back(starts_[unit]);
            current = std::exchange(labels[unit], cutoffs.size() - 1);
        }
        require(
            !cutoffs.empty(), "no group ends before the test groups begin, so no split can ",
            "both keep groups whole and test only on later rows: use groups or times, not both");
        return cutoffs;
    }

    List<Index> of_row_;
    List<Index> sizes_;
    List<double> starts_;
    List<double> ends_;
    bool timed_;
    const char* kind_;
};

/// Whether any row may be split from any other, and there are at least `needed` of them.
template <Real T>
bool rows_are_units(const Dataset<T>& data, Index needed) {
    return data.groups().empty() && data.times().empty() && data.rows() >= needed;
}

}  // namespace ockham::detail
