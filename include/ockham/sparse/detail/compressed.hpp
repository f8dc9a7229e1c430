#pragma once

#include <ockham/core/detail/inputs.hpp>

#include <Eigen/SparseCore>

namespace ockham::detail {

/// A compressed sparse matrix. Line i, which is a row if `by_rows` and otherwise a column, has the
/// entries from `starts[i]` to `starts[i + 1]`.
template <Real T>
struct CompressedView {
    Index rows;
    Index cols;
    bool by_rows;
    const int* starts;
    const int* indices;
    const T* values;

    Index lines() const { return by_rows ? rows : cols; }
    Index entries() const { return starts[lines()]; }
};

/// Refuses an index that is out of range, or a value that is not finite.
template <Real T>
void require_valid_entries(const CompressedView<T>& matrix);

/// Any sparse expression as compressed lines of `T`, copied only if it is not that already.
template <Real T>
class AsCompressed {
public:
    template <class X>
    explicit AsCompressed(const Eigen::SparseMatrixBase<X>& given) {
        require(std::max(given.rows(), given.cols()) <= INT32_MAX, "a sparse matrix is ",
                given.rows(), " by ", given.cols(), ", but may have at most ", INT32_MAX,
                " rows and columns");
        view_ = {given.rows(), given.cols(), X::IsRowMajor != 0, nullptr, nullptr, nullptr};
        if constexpr ((X::Flags & Eigen::CompressedAccessBit) == 0) {
            copy(given.eval());
        } else if (!borrow(given.derived())) {
            copy(given.derived());
        }
        require_valid_entries(view_);
    }
    AsCompressed(const AsCompressed&) = delete;
    AsCompressed& operator=(const AsCompressed&) = delete;

    const CompressedView<T>& view() const { return view_; }

private:
    template <class X>
    bool borrow(const X& stored) {
        if constexpr (std::same_as<typename X::Scalar, T> &&
                      std::same_as<typename X::StorageIndex, int> && !X::IsVectorAtCompileTime) {
            if (!stored.isCompressed() || stored.outerIndexPtr() == nullptr ||
                stored.outerIndexPtr()[0] != 0)
                return false;
            view_.starts = stored.outerIndexPtr();
            view_.indices = stored.innerIndexPtr();
            view_.values = stored.valuePtr();
        }
        return view_.starts != nullptr;
    }

    template <class X>
    void copy(const X& stored) {
        starts_.push_back(0);
        for (Index line = 0; line < stored.outerSize(); ++line) {
            for (Eigen::InnerIterator<X> at(stored, line); at; ++at) {
                indices_.push_back(static_cast<int>(at.index()));
                values_.push_back(static_cast<T>(at.value()));
            }
            require(values_.size() <= INT32_MAX, "a sparse matrix may have at most ", INT32_MAX,
                    " stored values");
            starts_.push_back(static_cast<int>(values_.size()));
        }
        view_.starts = starts_.data();
        view_.indices = indices_.data();
        view_.values = values_.data();
    }

    CompressedView<T> view_ = {};
    List<int> starts_;
    List<int> indices_;
    List<T> values_;
};

}  // namespace ockham::detail
