#pragma once

#include <ockham/core/error.hpp>
#include <ockham/core/types.hpp>

#include <algorithm>
#include <span>

namespace ockham {

/// Which rows each fold tests and trains on, in memory that is linear in the rows.
///
/// Out-of-fold predictions are laid out repeat by repeat, each in ascending order of the rows that
/// it tests. For plain k-fold and leave-one-out, that is simply one prediction a row.
class Folds {
public:
    /// The label of a row that no fold tests.
    static constexpr Index untested = -1;

    /// Fold i tests row i, and trains on all other rows.
    static Folds one_for_each_row(Index count);

    /// Adds a repeat in which fold `labels[i]`, from 0, tests row i, and trains on all other rows.
    template <std::integral Label = Index>
    void add_repeat(const std::vector<Label>& labels) {
        detail::require(repeats() == 0 || std::ssize(labels) == rows_, "a repeat labels ",
                        labels.size(), " rows, but the first labelled ", rows_);
        rows_ = std::ssize(labels);
        if (starts_.empty()) starts_ = detail::first_indices(rows_ + 1);

        // A counting sort, which keeps each fold's rows ascending.
        detail::List<Index> next;
        for (const Index label : labels) {
            if (label < 0 || label >= next.size()) {
                if (label == untested) continue;
                detail::require(label >= 0 && label < rows_, "a fold label is ", label,
                                ", but must be from -1 to ", rows_ - 1);
                next.resize(label + 1);
            }
            ++next[label];
        }
        detail::require(!next.empty(), "no row is tested");
        for (Index fold = 0; fold < next.size(); ++fold) {
            detail::require(next[fold] > 0 && next[fold] < rows_, "fold ", fold, " tests ",
                            next[fold], " of ", rows_,
                            " rows, but needs some to test and some to train on");
            starts_.push_back(starts_.back() + std::exchange(next[fold], starts_.back()));
        }
        const bool in_row_order = repeats() == 0 && starts_.back() == rows_;
        if (!in_row_order && slots_.empty()) slots_ = tests_;
        Index slot = tests_.size();
        tests_.resize(starts_.back());
        if (!in_row_order) slots_.resize(starts_.back());
        for (Index row = 0; const Index label : labels) {
            if (label != untested) {
                if (!in_row_order) slots_[next[label]] = slot++;
                tests_[next[label]++] = row;
            }
            ++row;
        }
        repeat_starts_.push_back(starts_.size() - 1);
    }

    /// Lets fold f train only on the rows i with `ends[i] < cutoffs[f]`, for data in time order.
    void train_on_past(std::vector<double> ends, std::vector<double> cutoffs);

    /// The `chosen` folds alone, given in ascending order. Each trains and tests as it does here.
    Folds select(std::span<const Index> chosen) const;

    /// The number of folds, over all repeats.
    Index size() const { return repeat_starts_.back(); }
    /// The number of rows in the data.
    Index rows() const { return rows_; }
    /// How often the rows were cut into folds.
    Index repeats() const { return repeat_starts_.size() - 1; }
    /// Repeat r has the folds from `first_fold(r)` up to `first_fold(r + 1)`.
    Index first_fold(Index repeat) const { return repeat_starts_[repeat]; }
    /// The number of out-of-fold predictions.
    Index predictions() const { return tests_.size(); }

    /// Whether each fold trains on every row that it does not test.
    bool trains_on_rest() const { return cutoffs_.empty(); }
    /// Whether the predictions are simply one a row.
    bool tests_each_row_once() const { return slots_.empty(); }
    /// Whether each fold tests one row and trains on the rest, and each row is tested once.
    bool is_leave_one_out() const { return trains_on_rest() && repeats() == 1 && size() == rows_; }

    /// The rows that a fold tests, ascending.
    std::span<const Index> test(Index fold) const { return part(tests_, fold); }
    /// Where the prediction for each of `test(fold)` goes.
    std::span<const Index> slots(Index fold) const {
        return part(tests_each_row_once() ? tests_ : slots_, fold);
    }

    /// The rows that a fold trains on, ascending.
    std::vector<Index> train(Index fold) const;

    /// The row of each out-of-fold prediction.
    std::vector<Index> tested_rows() const;

private:
    std::span<const Index> part(const detail::List<Index>& all, Index fold) const {
        if (starts_.empty()) return {all.data() + fold, 1};
        return {all.data() + starts_[fold], all.data() + starts_[fold + 1]};
    }

    Index rows_ = 0;
    detail::List<Index> tests_;
    detail::List<Index> slots_;                               // empty if the same as the tests
    detail::List<Index> starts_ = detail::List<Index>(1, 0);  // empty for one row a fold
    detail::List<Index> repeat_starts_ = detail::List<Index>(1, 0);
    detail::List<double> ends_;
    detail::List<double> cutoffs_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/core/detail/fold_rows.hpp>
#endif
