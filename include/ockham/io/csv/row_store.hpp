#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/parallel.hpp>

namespace ockham::detail {

/// What the rows in a store are.
struct StoredRows {
    Index count = 0;
    /// The stored features that the dataset gets.
    List<Index> kept = {};
    std::string target_name = {};
    /// For each of those, its name and sorted labels, and the place there of each stored code.
    List<Column> columns = {};
    List<List<Index>> recodes = {};
};

/// Where rows collect. It hides the scalar type from the rest of the reader.
class RowStore {
public:
    virtual void make_room(Index rows, Index cols) = 0;
    /// Fills rows from features that are each followed by their target.
    virtual void fill(Index first, Index count, const double* from) = 0;

protected:
    ~RowStore() = default;
};

/// Builds datasets in little more memory than their matrices.
template <Real T>
class MatrixStore final : public RowStore {
public:
    /// Eigen grows a row-major matrix by realloc, which remaps large blocks without a copy, and the
    /// spare rows take no memory until they are written.
    void make_room(Index rows, Index cols) override {
        if (rows <= room_) return;
        room_ = std::max(rows + room_ / 4, last_rows_ + last_rows_ / 64) + 4;
        resize(values_, room_, cols);
        target_.conservativeResize(room_);
    }

    void fill(Index first, Index count, const double* from) override {
        const Index cols = values_.cols();
        T* out = values_.data() + first * cols;
        for (Index i = first; i < first + count; ++i) {
            if constexpr (std::same_as<T, double>) {
                out = std::copy_n(from, cols, out);
            } else {
                for (Index j = 0; j < cols; ++j) *out++ = static_cast<T>(from[j]);
            }
            target_[i] = static_cast<T>(from[cols]);
            from += cols + 1;
        }
    }

    /// Hands over the rows, with only the kept columns and the codes of their sorted labels.
    Dataset<T> take(StoredRows rows) {
        const Index cols = values_.cols(), width = rows.kept.size();
        T* const cells = values_.data();
        for (Index i = 0; i < rows.count && width < cols; ++i) {
            for (Index k = 0; k < width; ++k) cells[i * width + k] = cells[i * cols + rows.kept[k]];
        }
        List<Index> unsorted;
        for (Index k = 0; k < width; ++k) {
            if (!std::is_sorted(rows.recodes[k].begin(), rows.recodes[k].end()))
                unsorted.push_back(k);
        }
        parallel_chunks(unsorted.empty() ? 0 : rows.count, 8192, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                for (const Index k : unsorted) {
                    T& code = cells[i * width + k];
                    if (!std::isnan(code))
                        code = static_cast<T>(rows.recodes[k][static_cast<Index>(code)]);
                }
            }
        });
        resize(values_, rows.count, width);
        target_.conservativeResize(rows.count);
        last_rows_ = rows.count;
        room_ = 0;
        return {std::exchange(values_, {}), std::exchange(target_, {}), std::move(rows.columns),
                std::move(rows.target_name)};
    }

private:
    /// Keeps the cells in their order in memory. A resize to as many cells does, so only the middle
    /// step reallocates.
    static void resize(RowMatrix<T>& matrix, Index rows, Index cols) {
        matrix.resize(matrix.size(), 1);
        matrix.conservativeResize(rows * cols, 1);
        matrix.resize(rows, cols);
    }

    RowMatrix<T> values_;
    Eigen::VectorX<T> target_;
    Index room_ = 0;
    Index last_rows_ = 0;
};

}  // namespace ockham::detail
