#pragma once

#include <ockham/core/random.hpp>

#include <algorithm>
#include <bit>

namespace ockham::detail {

/// A random order of rows that causes few cache misses.
///
/// Fetching a row at random costs many times its update. So a large table is shuffled in short
/// blocks of consecutive rows, and four blocks at a time are interleaved.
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
    Index operator[](Index position) const {
        if (position < spare_) return position;
        if (position < head_) {
            const Index offset = position - spare_;
            return starts_[starts_.size() - 1 - (offset >> bits_)] + (offset & last_in_block());
        }
        const Index turn = (position - head_) / streams, stream = (position - head_) % streams;
        return starts_[(turn >> bits_) * streams + stream] + (turn & last_in_block());
    }

    /// Calls `visit(position - begin, row)` for the positions [begin, end), in order.
    template <std::invocable<Index, Index> Visit>
    [[OCKHAM_ALWAYS_INLINE]] void for_each(Index begin, Index end, const Visit& visit) const {
        Index at = begin;
        for (; at < end && (at < head_ || (at - head_) % streams != 0); ++at)
            visit(at - begin, (*this)[at]);
        const Index* starts = starts_.data();
        const Index bits = bits_, mask = last_in_block();
        for (Index turn = (at - head_) / streams; at + streams <= end; at += streams, ++turn) {
            const Index* group = starts + (turn >> bits) * streams;
            OCKHAM_UNROLL
            for (Index i = 0; i < streams; ++i) visit(at - begin + i, group[i] + (turn & mask));
        }
        for (; at < end; ++at) visit(at - begin, (*this)[at]);
    }

private:
    Index last_in_block() const { return (Index{1} << bits_) - 1; }

    Index rows_;
    int bits_;
    Index spare_;  // rows in no block
    Index head_;
    List<Index> starts_;
};

}  // namespace ockham::detail
