#pragma once

#include <ockham/core/random.hpp>

#include <algorithm>
#include <bit>

namespace ockham::detail {

/// A random order of rows that memory can keep up with.
///
/// A row fetched at random costs a cache miss, which is many times its update. So a large table is
/// shuffled in short blocks of consecutive rows, and four blocks are read in turn.
class RowOrder {
public:
    static constexpr Index streams = 4;

    /// Blocks have at most `block` rows, and there are thousands of them or else one for each row.
    RowOrder(Index rows, Index block) : rows_(rows) {
        const Index longest = std::min(rows / 2048, block);
        bits_ = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(longest | 1))) - 1;
        starts_.resize(rows >> bits_);
        spare_ = rows - (starts_.size() << bits_);
        for (Index b = 0; b < starts_.size(); ++b) starts_[b] = spare_ + (b << bits_);
        head_ = spare_ + (starts_.size() % streams << bits_);
    }

    void shuffle(Random& generator) { generator.shuffle(starts_); }

    Index size() const { return rows_; }
    /// The first positions, which are left over from whole groups of four blocks.
    Index head() const { return head_; }

    /// The row at a position.
    [[gnu::always_inline]] Index operator[](Index position) const {
        if (position < spare_) return position;
        if (position < head_) {
            const Index offset = position - spare_;
            return starts_[starts_.size() - 1 - (offset >> bits_)] + (offset & ((1 << bits_) - 1));
        }
        return in_turn((position - head_) / streams, (position - head_) % streams);
    }

    /// The row at position `head() + 4 turn + stream`.
    [[gnu::always_inline]] Index in_turn(Index turn, Index stream) const {
        return starts_[(turn >> bits_) * streams + stream] + (turn & ((1 << bits_) - 1));
    }

private:
    Index rows_;
    int bits_;
    Index spare_;  // rows in no block
    Index head_;
    List<Index> starts_;
};

}  // namespace ockham::detail
