#pragma once

// Any Eigen expression as contiguous rows.

#include <ockham/core/detail/memory.hpp>

namespace ockham::detail {

/// Whether an Eigen expression's values lie in memory, at fixed strides. Eigen 3.4 sets the flag on
/// slices by `seq` too, which have no `data()`.
template <class Expression>
concept Stored = (Expression::Flags & Eigen::DirectAccessBit) != 0 &&
                 requires(const Expression& values) { values.data(); };

/// Writes column-major values by rows, four by four, while that many rows and columns remain.
template <Real From, Real To>
void transpose_tiles(const From* from, Index stride, Index rows, Index cols, To* to);

/// Values at fixed strides: what all stored Eigen expressions of one scalar type come down to.
template <class Scalar>
struct Strided {
    template <Stored Expression>
    explicit Strided(const Expression& values)
        : data(values.data()),
          cols(values.cols()),
          down(cols > 0 ? values.rowStride() : 0),
          across(values.colStride()) {}

    /// Writes rows [begin, end) one after another.
    template <Real T>
    void copy_rows(Index begin, Index end, T* to) const {
        const Scalar* from = data + begin * down;
        const Index rows = end - begin;
        Index tiled_rows = 0;
        if constexpr (std::same_as<Scalar, T>) {
            if (across == 1 && down == cols)
                return static_cast<void>(std::copy_n(from, rows * cols, to));
        }
        if (cols == 1) {
            for (Index i = 0; i < rows; ++i) to[i] = static_cast<T>(from[i * down]);
            return;
        }
        if constexpr (Real<Scalar>) {
            if (down == 1 && rows >= 4 && cols >= 4) {
                transpose_tiles(from, across, rows, cols, to);
                tiled_rows = rows - rows % 4;
            }
        }
        for (Index i = cols % 4 == 0 ? tiled_rows : 0; i < rows; ++i) {
            for (Index j = i < tiled_rows ? cols - cols % 4 : 0; j < cols; ++j)
                to[i * cols + j] = static_cast<T>(from[i * down + j * across]);
        }
    }

    template <Real T>
    void copy_rows_on_threads(Index begin, Index end, T* to) const {
        parallel_chunks(end - begin, rows_per_chunk(cols), [&](Index first, Index last) {
            copy_rows(begin + first, begin + last, to + first * cols);
        });
    }

    const Scalar* data;
    Index cols;
    Index down;
    Index across;
};

template <Real T, class Scalar>
RowMatrix<T> to_rows(const Strided<Scalar>& values, Index begin, Index end) {
    RowMatrix<T> matrix = allocate_rows<T>(end - begin, values.cols);
    values.copy_rows_on_threads(begin, end, matrix.data());
    return matrix;
}

/// Evaluates any dense expression as a `RowMatrix<T>`.
template <Real T, class Expression>
RowMatrix<T> to_rows(const Eigen::DenseBase<Expression>& values) {
    if constexpr (Stored<Expression>) {
        return to_rows<T>(Strided<typename Expression::Scalar>(values.derived()), 0, values.rows());
    } else {
        RowMatrix<T> matrix = allocate_rows<T>(values.rows(), values.cols());
        // Through a map, since GCC 12 wrongly warns about the resizing in a plain assignment.
        RowMatrix<T>::Map(matrix.data(), matrix.rows(), matrix.cols()) =
            values.derived().matrix().template cast<T>();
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

}  // namespace ockham::detail

#ifndef OCKHAM_COMPILED
#include <ockham/core/detail/transpose.hpp>
#endif
