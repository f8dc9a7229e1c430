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
    Units(Index rows, const List<Index>& groups, const List<double>& times);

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
    List<Index> order(Random generator) const;

    /// Cuts `units` into consecutive, non-empty blocks whose shares of the rows come closest to
    /// `shares`, and returns each unit's block.
    List<Index> cut(const List<Index>& units, const List<double>& shares) const;

    /// Adds the repeat in which fold `labels[u]` tests unit u.
    void add_repeat(Folds& folds, List<Index> labels) const;

private:
    template <class Value>
    List<Value> by_row(const List<Value>& by_unit) const {
        List<Value> values(rows());
        for (Index row = 0; row < rows(); ++row) values[row] = by_unit[of_row_[row]];
        return values;
    }

    /// Returns when each fold's test rows start. A fold trains on the units that end before that;
    /// where groups overlap in time, the first folds may have none, and are left out.
    List<double> drop_folds_without_past(List<Index>& labels) const;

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

#ifndef OCKHAM_COMPILED
#include <ockham/validate/detail/unit_order.hpp>
#endif
