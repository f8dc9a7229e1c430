#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/sparse/detail/compressed.hpp>

namespace ockham {

/// An immutable table of sparse features with a numeric target. Copies share their storage. Its
/// memory follows the rows and the stored values, however many columns there are.
template <Real T = double>
class SparseDataset {
public:
    using Scalar = T;
    using Features = Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>>;

    /// Copies any sparse Eigen expression, whose values must be finite, and a dense target.
    template <class X, class Y>
    SparseDataset(const Eigen::SparseMatrixBase<X>& features, const Eigen::DenseBase<Y>& target)
        : SparseDataset(detail::AsCompressed<T>(features).view(),
                        detail::to_vector<T>(target, "the target")) {}

    /// The number of rows, with those of weight 0.
    Index rows() const { return facts_.rows(); }
    /// The number of features.
    Index cols() const { return cols_; }
    /// A view, which lasts as long as any copy of the dataset.
    Features features() const {
        return {rows(),
                cols(),
                entries_->values.size(),
                entries_->starts.data(),
                entries_->columns.data(),
                entries_->values.data()};
    }
    /// One value for each row.
    const Eigen::VectorX<T>& target() const { return facts_.target(); }
    /// Empty if the rows are unweighted.
    const Eigen::VectorX<T>& weights() const { return facts_.weights(); }
    /// Each row's group number; empty without groups.
    const std::vector<Index>& groups() const { return facts_.groups(); }
    /// The same rows with no columns, which is all that a resampler needs to cut them into folds.
    const Dataset<T>& without_features() const { return facts_; }

    /// Weights are relative precisions. A row of weight 0 is absent.
    template <class W>
    SparseDataset with_weights(const Eigen::DenseBase<W>& row_weights) const {
        return {facts_.with_weights(row_weights), cols_, entries_};
    }

    /// Rows with equal labels, numbers or text, stay on one side of every split.
    template <std::ranges::input_range Labels>
    SparseDataset with_groups(const Labels& labels) const {
        return {facts_.with_groups(labels), cols_, entries_};
    }

    /// The given rows in the given order, with their weights and groups. Rows may repeat.
    template <detail::IndexRange Rows>
    SparseDataset select_rows(const Rows& indices) const {
        detail::List<Index> listed;
        for (const auto index : indices) listed.push_back(static_cast<Index>(index));
        return gather_rows(listed);
    }
    SparseDataset select_rows(std::initializer_list<Index> indices) const {
        return gather_rows({indices.begin(), indices.end()});
    }

private:
    struct Entries {
        Eigen::VectorXi starts;
        Eigen::VectorXi columns;
        Eigen::VectorX<T> values;

        Entries(Index rows, Index count);
        void transpose_from(const detail::CompressedView<T>& by_columns);
    };

    SparseDataset(const detail::CompressedView<T>& features, Eigen::VectorX<T> target);
    SparseDataset(Dataset<T> facts, Index width, std::shared_ptr<const Entries> entries)
        : facts_(std::move(facts)), cols_(width), entries_(std::move(entries)) {}

    SparseDataset gather_rows(const detail::List<Index>& indices) const;

    Dataset<T> facts_;
    Index cols_;
    std::shared_ptr<const Entries> entries_;
};

template <class X, class Y>
SparseDataset(const Eigen::SparseMatrixBase<X>&, const Eigen::DenseBase<Y>&)
    -> SparseDataset<detail::RealOf<X>>;

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/sparse/detail/storage.hpp>
#endif
