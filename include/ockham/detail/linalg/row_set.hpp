#pragma once

#include <ockham/core/types.hpp>

#include <span>

namespace ockham::detail {

/// Some of a table's rows: a range, or a list.
class RowSet {
public:
    RowSet(Index begin, Index end) : first_(begin), count_(end - begin) {}
    RowSet(std::span<const Index> listed) : list_(listed.data()), count_(std::ssize(listed)) {}

    Index size() const { return count_; }
    bool listed() const { return list_ != nullptr; }
    Index operator[](Index i) const { return listed() ? list_[first_ + i] : first_ + i; }

    /// Up to `count` rows from position `begin`.
    RowSet part(Index begin, Index count) const {
        RowSet rows = *this;
        rows.first_ += begin;
        rows.count_ = std::min(count, count_ - begin);
        return rows;
    }

private:
    const Index* list_ = nullptr;
    Index first_ = 0;
    Index count_;
};

}  // namespace ockham::detail
