#pragma once

#include <ockham/linear/detail/column_ids.hpp>
#include <ockham/linear/sgd.hpp>
#include <ockham/sparse/dataset.hpp>

namespace ockham {

/// intercept + Σ coefficient × feature, for sparse rows. It holds only the coefficients that are
/// not 0, and is evaluated in double.
template <Real T = double>
class SparseLinearModel {
public:
    using Scalar = T;

    /// Checks that all are finite.
    SparseLinearModel(const Eigen::SparseVector<double>& slopes, double constant);

    /// The prediction where every feature is 0.
    double intercept() const { return intercept_; }
    /// One for each column, in the user's units. A column that training never saw has 0.
    const Eigen::SparseVector<double>& coefficients() const { return coefficients_; }
    /// That of one column.
    double coefficient(Index column) const;
    /// The coefficients that are not 0, and the intercept.
    Index parameter_count() const { return ids_.size() + 1; }

    /// One prediction for each row of any sparse expression.
    template <class X>
    Eigen::VectorX<T> predict(const Eigen::SparseMatrixBase<X>& features) const {
        return predict_rows(detail::AsCompressed<T>(features).view());
    }
    template <Real U>
    Eigen::VectorX<T> predict(const SparseDataset<U>& data) const {
        return predict(data.features());
    }

    /// The prediction for one sparse row or column vector.
    template <class X>
    T predict_one(const Eigen::SparseMatrixBase<X>& row) const {
        detail::require(row.rows() == 1 || row.cols() == 1, "predict_one takes a vector, not ",
                        row.rows(), " by ", row.cols(), " values");
        const detail::AsCompressed<T> values(row);
        detail::CompressedView<T> view = values.view();
        // The same arrays, read the other way, are the transpose.
        if (view.rows != 1)
            view = {1, view.rows, !view.by_rows, view.starts, view.indices, view.values};
        return predict_rows(view)[0];
    }

private:
    Eigen::VectorX<T> predict_rows(const detail::CompressedView<T>& features) const;

    double slope(std::int32_t column) const {
        const std::int32_t id = ids_.find(column);
        return id != detail::ColumnIds::none ? coefficients_.valuePtr()[id] : 0;
    }

    Eigen::SparseVector<double> coefficients_;
    double intercept_;
    detail::ColumnIds ids_;  // of the stored coefficients
};

/// A sparse linear model with the record of its descent.
template <Real T>
class SparseSgdModel : public SparseLinearModel<T>, public DescentRecord {
public:
    SparseSgdModel(SparseLinearModel<T> line, std::vector<double> epoch_losses, StopReason reason)
        : SparseLinearModel<T>(std::move(line)), DescentRecord(std::move(epoch_losses), reason) {}
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/sparse/detail/fit.hpp>
#endif
