#pragma once

#include <ockham/core/parallel.hpp>

#include <cstdint>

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

/// Evaluates any dense expression as a `RowMatrix<T>`.
template <Real T, class Expression>
RowMatrix<T> to_rows(const Eigen::DenseBase<Expression>& values) {
    RowMatrix<T> matrix = allocate_rows<T>(values.rows(), values.cols());
    const auto converted = values.derived().matrix().template cast<T>();
    if constexpr ((Expression::Flags & Eigen::DirectAccessBit) != 0) {
        // In blocks of rows, a column-major source is transposed within the cache.
        parallel_chunks(values.rows(), rows_per_chunk(values.cols()), [&](Index begin, Index end) {
            matrix.middleRows(begin, end - begin) = converted.middleRows(begin, end - begin);
        });
    } else {
        matrix = converted;
    }
    return matrix;
}

/// Any dense expression as contiguous rows of `T`, copied only if it is not that already.
template <Real T>
class AsRows {
public:
    template <class Expression>
    explicit AsRows(const Eigen::DenseBase<Expression>& values)
        : rows_(values.rows()), cols_(values.cols()) {
        if constexpr (std::same_as<typename Expression::Scalar, T> &&
                      (Expression::Flags & Eigen::DirectAccessBit) != 0) {
            const Expression& stored = values.derived();
            if ((cols_ <= 1 || stored.colStride() == 1) &&
                (rows_ <= 1 || stored.rowStride() == cols_)) {
                borrowed_ = stored.data();
                return;
            }
        }
        copy_ = to_rows<T>(values);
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

}  // namespace ockham::detail
