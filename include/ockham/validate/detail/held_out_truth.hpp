#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/validate/cross_validation.hpp>

namespace ockham::detail {

template <Real T>
HeldOutTruth::HeldOutTruth(const Dataset<T>& data, Folds given, List<Index> positions)
    : folds(std::move(given)), positions_(std::move(positions)) {
    require(folds.rows() == data.rows(), "the folds cover ", folds.rows(),
            " rows, but the data has ", data.rows());
    require_scorable(data.target_summary(), data.target_name());
    if (folds.tests_each_row_once()) {
        truth = to_vector<double>(data.target(), "the target");
        weights = data.weights().template cast<double>();
        origin = data.target_summary().mean;
        return;
    }
    const Dataset<T> tested = data.select_columns(List<Index>()).select_rows(folds.tested_rows());
    truth = tested.target().template cast<double>();
    weights = tested.weights().template cast<double>();
    origin = tested.target_summary().mean;
    groups_ = tested.groups();
}

OCKHAM_INLINE List<Index> HeldOutTruth::rows() const {
    List<Index> tested = folds.tested_rows();
    for (Index& row : tested) row = positions_.empty() ? row : positions_[row];
    return tested;
}

OCKHAM_INLINE void HeldOutTruth::for_each_part(
    Index repeat, const std::function<void(std::span<const Index>)>& visit) const {
    const Index first = folds.first_fold(repeat), last = folds.first_fold(repeat + 1);
    if (last - first > 1) {
        for (Index fold = first; fold < last; ++fold) visit(folds.slots(fold));
        return;
    }
    const auto part = [&](Index slot) { return groups_.empty() ? slot : groups_[slot]; };
    List<Index> slots(folds.slots(first).begin(), folds.slots(first).end());
    if (!groups_.empty()) sort_by(slots, part);
    for (Index begin = 0, end = 0; begin < slots.size(); begin = end) {
        while (end < slots.size() && part(slots[end]) == part(slots[begin])) ++end;
        visit({slots.data() + begin, slots.data() + end});
    }
}

}  // namespace ockham::detail
