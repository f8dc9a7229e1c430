#pragma once

#include <ockham/core/parallel.hpp>

#include <cstdint>
#include <cstring>

namespace ockham::detail {

/// An uninitialised matrix that is quick to fill.
template <class T>
RowMatrix<T> allocate_rows(Index rows, Index cols) {
    return allocate<RowMatrix<T>>(rows, cols);
}

/// Asks for the cache lines of a row that will be read soon.
template <class T>
void prefetch_row(const T* cells, Index count) {
    for (Index j = 0; j < count; j += 64 / Index{sizeof(T)}) __builtin_prefetch(cells + j, 0, 2);
    __builtin_prefetch(cells + count, 0, 2);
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

/// Whether an Eigen expression's values lie in memory, at fixed strides.
template <class Expression>
concept Stored = (Expression::Flags & Eigen::DirectAccessBit) != 0;

/// Values at fixed strides: what all stored Eigen expressions of one scalar type come down to.
template <class Scalar>
struct Strided {
    template <Stored Expression>
    explicit Strided(const Expression& values)
        : data(values.data()),
          cols(values.cols()),
          down(values.rowStride()),
          across(values.colStride()) {}

    /// Writes rows [begin, end) one after another.
    template <Real T>
    void copy_rows(Index begin, Index end, T* to) const {
        // A column-major source is read in runs, while the rows that they go to stay in the cache.
        const Index run = across == 1 ? 1 : 32;
        for (Index first = begin; first < end; first += run, to += run * cols) {
            const Index count = std::min(run, end - first);
            const Scalar* from = data + first * down;
            if (run == 1) {
                for (Index j = 0; j < cols; ++j) to[j] = static_cast<T>(from[j]);
                continue;
            }
            for (Index j = 0; j < cols; ++j, from += across) {
#pragma GCC unroll 4
                for (Index i = 0; i < count; ++i) to[i * cols + j] = static_cast<T>(from[i * down]);
            }
        }
    }

    const Scalar* data;
    Index cols;
    Index down;
    Index across;
};

template <Real T, class Scalar>
RowMatrix<T> to_rows(const Strided<Scalar>& values, Index begin, Index end) {
    RowMatrix<T> matrix = allocate_rows<T>(end - begin, values.cols);
    const bool plain = std::same_as<T, Scalar> && values.across == 1 && values.down == values.cols;
    parallel_chunks(end - begin, rows_per_chunk(values.cols), [&](Index first, Index last) {
        T* to = matrix.data() + first * values.cols;
        if (!plain || values.cols == 0) return values.copy_rows(begin + first, begin + last, to);
        std::memcpy(to, values.data + (begin + first) * values.cols,
                    static_cast<std::size_t>((last - first) * values.cols) * sizeof(T));
    });
    return matrix;
}

/// Evaluates any dense expression as a `RowMatrix<T>`.
template <Real T, class Expression>
RowMatrix<T> to_rows(const Eigen::DenseBase<Expression>& values) {
    if constexpr (Stored<Expression>) {
        return to_rows<T>(Strided<typename Expression::Scalar>(values.derived()), 0, values.rows());
    } else {
        RowMatrix<T> matrix = allocate_rows<T>(values.rows(), values.cols());
        matrix = values.derived().matrix().template cast<T>();
        return matrix;
    }
}

/// Any dense expression as contiguous rows of `T`, copied only if it is not that already.
template <Real T>
class AsRows {
public:
    template <class Expression>
    explicit AsRows(const Eigen::DenseBase<Expression>& values) : AsRows(to_rows<T>(values)) {}

    template <Stored Expression>
    explicit AsRows(const Eigen::DenseBase<Expression>& values)
        : AsRows(Strided<typename Expression::Scalar>(values.derived()), 0, values.rows()) {}

    /// Rows [begin, end) of `values`.
    template <class Scalar>
    AsRows(const Strided<Scalar>& values, Index begin, Index end)
        : rows_(end - begin), cols_(values.cols) {
        if constexpr (std::same_as<Scalar, T>) {
            if ((cols_ <= 1 || values.across == 1) && (rows_ <= 1 || values.down == cols_)) {
                borrowed_ = values.data + begin * values.down;
                return;
            }
        }
        copy_ = to_rows<T>(values, begin, end);
    }

    explicit AsRows(RowMatrix<T>&& values)
        : rows_(values.rows()), cols_(values.cols()), copy_(std::move(values)) {}

    RowsView<T> view() const {
        return {borrowed_ != nullptr ? borrowed_ : copy_.data(), rows_, cols_};
    }

private:
    Index rows_;
    Index cols_;
    const T* borrowed_ = nullptr;
    RowMatrix<T> copy_;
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
