#pragma once

#include <ockham/core/types.hpp>

#include <cstdint>

namespace ockham::detail {

/// Numbers some of a wide table's columns 0, 1, 2, ... in the order in which they are met. Its
/// memory follows the values that it is made for, and not the width, which may be 2³¹.
class ColumnIds {
public:
    static constexpr std::int32_t none = -1;

    /// A slot for each of `cols` columns if that is affordable for so many `values`, and otherwise
    /// a hash table with linear probing.
    ColumnIds(Index cols, Index values)
        : hashed_(cols > 1 << 16 && cols / 16 > values), slots_(hashed_ ? 16 : cols, none) {}

    Index size() const { return columns_.size(); }
    /// The column of each id.
    const List<std::int32_t>& columns() const { return columns_; }

    /// A column's id, or `none`.
    std::int32_t find(std::int32_t column) const { return slots_[slot_of(column)]; }

    /// A column's id, which is new if it had none.
    std::int32_t insert(std::int32_t column) {
        const std::int32_t id = find(column);
        return id != none ? id : append(column);
    }

    /// Asks the cache for what `find` will read.
    void prefetch_slot(std::int32_t column) const {
        if (!hashed_) prefetch(&slots_[column]);
    }

private:
    Index slot_of(std::int32_t column) const {
        if (!hashed_) return column;
        // Fibonacci hashing: the high bits of the product with 2⁶⁴ over the golden ratio.
        const std::uint64_t hash = static_cast<std::uint64_t>(column) * 0x9e3779b97f4a7c15;
        auto slot =
            static_cast<Index>(high_product(hash, static_cast<std::uint64_t>(slots_.size())));
        while (slots_[slot] != none && columns_[slots_[slot]] != column)
            slot = slot + 1 < slots_.size() ? slot + 1 : 0;
        return slot;
    }

    [[OCKHAM_NEVER_INLINE]] std::int32_t append(std::int32_t column) {
        if (hashed_ && 4 * size() >= slots_.size()) {
            slots_ = List<std::int32_t>(2 * slots_.size(), none);
            for (std::int32_t id = 0; id < size(); ++id) slots_[slot_of(columns_[id])] = id;
        }
        const auto id = static_cast<std::int32_t>(size());
        slots_[slot_of(column)] = id;
        columns_.push_back(column);
        return id;
    }

    bool hashed_;
    List<std::int32_t> slots_;
    List<std::int32_t> columns_;
};

}  // namespace ockham::detail
