#pragma once

#include <ockham/core/parallel.hpp>
#include <ockham/detail/platform/memory.hpp>

#include <cstdint>
#include <cstring>

namespace ockham::detail {

/// An uninitialised Eigen matrix or array of the given size, which is quick to fill.
template <class Dense, class... Sizes>
Dense allocate(Sizes... sizes) {
    Dense values(sizes...);
    prefer_huge_pages(values.data(), values.size());
    return values;
}

/// An uninitialised matrix that is quick to fill.
template <class T>
RowMatrix<T> allocate_rows(Index rows, Index cols) {
    return allocate<RowMatrix<T>>(rows, cols);
}

/// Asks for the cache lines of a row that will be read soon.
template <class T>
void prefetch_row(const T* cells, Index count) {
    for (Index j = 0; j < count; j += 64 / Index{sizeof(T)}) prefetch_to_l2(cells + j);
    prefetch_to_l2(cells + count);
}

/// An uninitialised array that starts on a cache line, so that vector loads never straddle two.
template <class T>
class AlignedArray {
public:
    explicit AlignedArray(Index count = 0)
        : storage_(allocate_rows<T>(count > 0 ? count + line / Index{sizeof(T)} : 0, 1)) {}
    AlignedArray(AlignedArray&&) noexcept = default;
    AlignedArray& operator=(AlignedArray&&) noexcept = default;

    T* data() { return storage_.data() + skipped(); }
    const T* data() const { return storage_.data() + skipped(); }

private:
    static constexpr Index line = 64;
    std::size_t skipped() const {
        return -reinterpret_cast<std::uintptr_t>(storage_.data()) % line / sizeof(T);
    }

    RowMatrix<T> storage_;
};

/// Room for one row, on the stack unless it is very wide.
template <Real T>
class RowBuffer {
public:
    explicit RowBuffer(Index width) : width_(width), many_(width > most_on_stack ? width : 0) {}

    /// Holds `cell(0)` to `cell(width - 1)`.
    template <std::invocable<Index> Cell>
    RowBuffer(Index width, const Cell& cell) : RowBuffer(width) {
        for (Index j = 0; j < width; ++j) data()[j] = cell(j);
    }

    T* data() { return many_.size() > 0 ? many_.data() : few_; }
    RowsView<T> view() { return {data(), 1, width_}; }

private:
    static constexpr Index most_on_stack = 256;

    Index width_;
    Eigen::VectorX<T> many_;
    T few_[most_on_stack];
};

}  // namespace ockham::detail
