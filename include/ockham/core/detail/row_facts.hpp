#pragma once

#include <ockham/core/column.hpp>
#include <ockham/core/detail/rows.hpp>
#include <ockham/core/error.hpp>

#include <span>
#include <string>

namespace ockham::detail {

/// A dataset's values for each row, other than the features. Those that were not given are empty.
template <Real T>
struct RowFacts {
    Eigen::VectorX<T> target = {};
    Eigen::VectorX<T> weights = {};
    List<Index> groups = {};
    List<double> times = {};
    List<Index> numbers = {};  // each row's position before any selection
    std::string target_name = "y";
    ColumnSummary target_summary = {};

    Index number(Index row) const { return numbers.empty() ? row : numbers[row]; }
    /// Null if every weight is 1, so that such rows are summarized as unweighted ones, bit for bit.
    const T* weights_or_null() const {
        const T* first = weights.data();
        return std::count(first, first + weights.size(), T{1}) == weights.size() ? nullptr : first;
    }

    void summarize_target();

    RowFacts select(const List<Index>& rows) const;
};

/// Any Eigen row or column vector as a `VectorX<T>`.
template <Real T, class Expression>
Eigen::VectorX<T> to_vector(const Eigen::DenseBase<Expression>& values, const char* what) {
    require(values.rows() == 1 || values.cols() == 1 || values.size() == 0, what, " is ",
            values.rows(), " by ", values.cols(), ", but must be a vector");
    if constexpr (Stored<Expression> && Expression::IsVectorAtCompileTime != 0) {
        Strided<typename Expression::Scalar> column(values.derived());
        if (values.rows() == 1) column.down = column.across;
        column.cols = column.across = 1;
        auto vector = allocate<Eigen::VectorX<T>>(values.size());
        column.copy_rows_on_threads(0, vector.size(), vector.data());
        return vector;
    } else if constexpr (Expression::IsVectorAtCompileTime) {
        auto vector = allocate<Eigen::VectorX<T>>(values.size());
        // Through a map, since GCC 12 wrongly warns about the resizing in a plain assignment.
        Eigen::VectorX<T>::Map(vector.data(), vector.size()) =
            values.derived().matrix().template cast<T>();
        return vector;
    } else {
        const Eigen::MatrixX<T> matrix = values.derived().matrix().template cast<T>();
        return Eigen::Map<const Eigen::VectorX<T>>(matrix.data(), matrix.size());
    }
}

}  // namespace ockham::detail
