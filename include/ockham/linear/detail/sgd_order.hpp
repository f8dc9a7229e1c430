#pragma once

#include <ockham/core/dataset.hpp>
#include <ockham/numeric/detail/row_order.hpp>

namespace ockham::detail {

/// The order in which to visit `rows` rows of a table. Where neighbouring rows are alike, as in a
/// sorted file, the rows of a block would all push the same way: blocks are then no longer than
/// memory needs, and a table that fits in the cache has none.
template <Real T>
RowOrder row_order(const Dataset<T>& data, Index rows, Index row_bytes) {
    const ColumnSummary& y = data.target_summary();
    double apart = 0, spread = 0;
    for (Index i = 1; i < data.rows(); i += 1 + data.rows() / 512) {
        apart += std::abs(data.target()[i] - data.target()[i - 1]);
        spread += std::abs(data.target()[i] - y.mean);
    }
    // For independent normal rows, the first sum is √2 times the second.
    if (apart > spread) return {rows, std::min<Index>(4096 / row_bytes, 64)};
    return {rows, rows < divide_up(1 << 23, row_bytes) ? 1 : std::min<Index>(512 / row_bytes, 4)};
}

template <Real T>
RowOrder row_order(const Dataset<T>& data) {
    return row_order(data, data.rows(), std::max<Index>(data.cols(), 1) * Index{sizeof(T)});
}

}  // namespace ockham::detail
