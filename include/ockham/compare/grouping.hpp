#pragma once

#include <ockham/core/dataset.hpp>

#include <compare>

namespace ockham {
namespace detail {

/// Rows numbered so that equal ones share a number, from 0 to `count` - 1.
struct EqualRows {
    List<Index> numbers = {};
    Index count = 0;
};

/// Orders cells with the missing ones last, and equal to each other.
inline std::partial_ordering cell_order(double a, double b) {
    const std::partial_ordering order = a <=> b;
    return order == std::partial_ordering::unordered ? std::isnan(a) <=> std::isnan(b) : order;
}

template <Real T>
EqualRows equal_rows(const Dataset<T>& data, bool with_target) {
    const RowsView<T> x = data.features();
    const auto before = [&](Index a, Index b) {
        for (Index j = 0; j < x.cols(); ++j) {
            const std::partial_ordering order = cell_order(x(a, j), x(b, j));
            if (std::is_neq(order)) return std::is_lt(order);
        }
        return with_target && std::is_lt(cell_order(data.target()[a], data.target()[b]));
    };
    List<Index> order = first_indices(data.rows());
    std::sort(order.begin(), order.end(), before);
    EqualRows equal{List<Index>(data.rows())};
    for (Index i = 0; i < order.size(); ++i) {
        if (i == 0 || before(order[i - 1], order[i])) ++equal.count;
        equal.numbers[order[i]] = equal.count - 1;
    }
    return equal;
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
    const Index gaps = data.schema().summary(j).missing;
    detail::require(gaps == 0, "the time column '", column, "' is missing in ", gaps,
                    " of the rows, but needs a value in each");
    return data.with_times(Eigen::VectorX<T>(data.features().col(j)));
}

}  // namespace ockham
