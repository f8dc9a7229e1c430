#pragma once

#include <ockham/neighbors/neighbor.hpp>

#include <algorithm>
#include <memory>

namespace ockham::detail {

/// An uninitialised array that allocates only past `Local` items. The default is what a search for
/// 64 neighbours needs.
template <class Item, Index Local = 224>
class Scratch {
public:
    Scratch() {}  // NOLINT(modernize-use-equals-default): that would let the array be zeroed

    Item* get() { return heap_ ? heap_.get() : local_; }

    /// Makes room for `size` items, keeping the first `kept`.
    void grow(Index kept, Index size) {
        if (size > capacity_) reallocate(kept, std::max(size, 2 * capacity_));
    }

private:
    [[OCKHAM_NEVER_INLINE]] void reallocate(Index kept, Index size) {
        auto larger = std::make_unique_for_overwrite<Item[]>(static_cast<std::size_t>(size));
        std::copy_n(get(), kept, larger.get());
        heap_ = std::move(larger);
        capacity_ = size;
    }

    std::unique_ptr<Item[]> heap_;
    Index capacity_ = Local;
    Item local_[Local];
};

/// An answer that is put together from several lists.
class NeighborList {
public:
    Index size() const { return size_; }
    std::span<Neighbor> items() { return {items_.get(), items_.get() + size_}; }

    void clear() { size_ = 0; }

    void append(std::span<const Neighbor> more) {
        items_.grow(size_, size_ + std::ssize(more));
        for (Neighbor* to = items_.get() + size_; const Neighbor& point : more) *to++ = point;
        size_ += std::ssize(more);
    }

    /// Puts the nearest first, and drops all but k.
    void keep_nearest(Index k, double tolerance) {
        order_neighbors(items(), tolerance);
        truncate(k);
    }
    void truncate(Index k) { size_ = std::min(size_, k); }

private:
    Index size_ = 0;
    Scratch<Neighbor> items_;
};

}  // namespace ockham::detail
