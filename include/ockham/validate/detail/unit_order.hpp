#pragma once

#include <ockham/validate/detail/units.hpp>

namespace ockham::detail {

OCKHAM_INLINE Units::Units(Index rows, const List<Index>& groups, const List<double>& times)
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

OCKHAM_INLINE List<Index> Units::order(Random generator) const {
    List<Index> units = first_indices(size());
    if (!timed_) generator.shuffle(units);
    return units;
}

OCKHAM_INLINE List<Index> Units::cut(const List<Index>& units, const List<double>& shares) const {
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

OCKHAM_INLINE void Units::add_repeat(Folds& folds, List<Index> labels) const {
    const List<double> cutoffs = timed_ ? drop_folds_without_past(labels) : List<double>();
    folds.add_repeat(by_row(labels));
    if (timed_) folds.train_on_past(by_row(ends_), cutoffs);
}

OCKHAM_INLINE List<double> Units::drop_folds_without_past(List<Index>& labels) const {
    const double first_end = std::ranges::min(ends_);
    List<double> cutoffs;
    Index current = Folds::untested;
    for (Index unit = 0; unit < size(); ++unit) {
        if (labels[unit] != current && starts_[unit] > first_end) cutoffs.push_back(starts_[unit]);
        current = std::exchange(labels[unit], cutoffs.size() - 1);
    }
    require(!cutoffs.empty(), "no group ends before the test groups begin, so no split can ",
            "both keep groups whole and test only on later rows: use groups or times, not both");
    return cutoffs;
}

}  // namespace ockham::detail
