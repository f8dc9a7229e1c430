#pragma once

#include <ockham/core/folds.hpp>

namespace ockham {

OCKHAM_INLINE Folds Folds::one_for_each_row(Index count) {
    detail::require(count >= 2, "leaving one out needs at least 2 rows, but there are ", count);
    Folds folds;
    folds.rows_ = count;
    folds.tests_ = detail::first_indices(count);
    folds.starts_.clear();
    folds.repeat_starts_.push_back(count);
    return folds;
}

OCKHAM_INLINE void Folds::train_on_past(std::vector<double> ends, std::vector<double> cutoffs) {
    detail::require(std::ssize(ends) == rows_ && std::ssize(cutoffs) == size(),
                    "train_on_past needs one end a row and one cutoff a fold");
    ends_ = std::move(ends);
    cutoffs_ = std::move(cutoffs);
}

OCKHAM_INLINE Folds Folds::select(std::span<const Index> chosen) const {
    Folds some;
    some.rows_ = rows_;
    some.ends_ = ends_;
    auto next = chosen.begin();
    for (Index repeat = 0; repeat < repeats(); ++repeat) {
        detail::List<Index> labels(rows_, untested);
        Index label = 0;
        for (; next != chosen.end() && *next < first_fold(repeat + 1); ++next, ++label) {
            detail::require(*next >= first_fold(repeat), "the chosen folds must ascend from 0");
            for (const Index row : test(*next)) labels[row] = label;
            if (!trains_on_rest()) some.cutoffs_.push_back(cutoffs_[*next]);
        }
        if (label > 0) some.add_repeat(labels);
    }
    detail::require(next == chosen.end(), "a chosen fold is past the last, ", size() - 1);
    return some;
}

OCKHAM_INLINE std::vector<Index> Folds::train(Index fold) const {
    const std::span<const Index> tested = test(fold);
    detail::List<Index> training;
    training.reserve(rows_ - std::ssize(tested));
    auto next_tested = tested.begin();
    for (Index row = 0; row < rows_; ++row) {
        if (next_tested != tested.end() && *next_tested == row) {
            ++next_tested;
        } else if (trains_on_rest() || ends_[row] < cutoffs_[fold]) {
            training.push_back(row);
        }
    }
    return training;
}

OCKHAM_INLINE std::vector<Index> Folds::tested_rows() const {
    if (tests_each_row_once()) return detail::first_indices(predictions());
    detail::List<Index> tested(predictions());
    for (Index i = 0; i < predictions(); ++i) tested[slots_[i]] = tests_[i];
    return tested;
}

}  // namespace ockham
