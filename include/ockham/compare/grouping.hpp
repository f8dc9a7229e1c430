#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/equal_rows.hpp>

namespace ockham {
namespace detail {

/// Numbers the rows of `data` by their features and, if asked, their target.
template <Real T>
EqualRows equal_rows(const Dataset<T>& data, bool with_target) {
    const RowsView<T> x = data.features();
    return equal_rows(x.rows(), x.cols() + (with_target ? 1 : 0),
                      [&](Index i, Index j) { return j < x.cols() ? x(i, j) : data.target()[i]; });
}

}  // namespace detail

/// The same data, where rows that agree in the named columns form a group.
template <Real T>
Dataset<T> group_by(const Dataset<T>& data, const std::vector<std::string>& columns) {
    return data.with_groups(detail::equal_rows(data.select_columns(columns), false).numbers);
}

/// The same data, in the time order of the named column of numbers or dates.
template <Real T>
Dataset<T> order_by(const Dataset<T>& data, std::string_view column) {
    const Index j = data.schema().find(column);
    detail::require(!data.schema().column(j).categorical(), "the time column '", column,
                    "' holds text, but must hold numbers or dates");
    const Index missing = data.schema().summary(j).missing;
    detail::require(missing == 0, "the time column '", column, "' is missing in ", missing,
                    " of the rows, but needs a value in each");
    return data.with_times(Eigen::VectorX<T>(data.features().col(j)));
}

}  // namespace ockham
