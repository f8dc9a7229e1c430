#pragma once

// How a sparse dataset checks and copies its entries.

#include <ockham/sparse/dataset.hpp>

#include <numeric>

namespace ockham {

namespace detail {

template <Real T>
void require_valid_entries(const CompressedView<T>& matrix) {
    const auto length = static_cast<unsigned>(matrix.by_rows ? matrix.cols : matrix.rows);
    const Index count = matrix.entries();
    unsigned highest = 0;
    for (Index k = 0; k < count; ++k)
        highest = std::max(highest, static_cast<unsigned>(matrix.indices[k]));
    if (highest < length && all_finite(matrix.values, count)) return;
    for (Index line = 0; line < matrix.lines(); ++line) {
        for (Index k = matrix.starts[line]; k < matrix.starts[line + 1]; ++k) {
            const Index index = matrix.indices[k];
            const Index row = matrix.by_rows ? line : index, column = matrix.by_rows ? index : line;
            require(static_cast<unsigned>(index) < length, "a sparse matrix of ", matrix.rows,
                    " by ", matrix.cols, " has a value in row ", row, " and column ", column);
            require(std::isfinite(matrix.values[k]), "row ", row, " has ", matrix.values[k],
                    " in column ", column, ", but sparse values must be finite");
        }
    }
}

}  // namespace detail

template <Real T>
SparseDataset<T>::Entries::Entries(Index rows, Index count)
    : starts(Eigen::VectorXi::Zero(rows + 1)),
      columns(detail::allocate<Eigen::VectorXi>(count)),
      values(detail::allocate<Eigen::VectorX<T>>(count)) {}

/// A counting sort by row, in two rounds: into bands of consecutive rows, and then within each
/// band. In one round, every entry would miss the cache.
template <Real T>
void SparseDataset<T>::Entries::transpose_from(const detail::CompressedView<T>& by_columns) {
    const Index rows = by_columns.rows, count = values.size();
    for (Index k = 0; k < count; ++k) ++starts[by_columns.indices[k] + 1];
    std::partial_sum(starts.data(), starts.data() + rows + 1, starts.data());

    int shift = 0;
    while (rows >> shift > std::clamp<Index>(count >> 14, 1, 256)) ++shift;
    detail::List<int> next((rows >> shift) + 1);
    for (Index band = 0; band < next.size(); ++band) next[band] = starts[band << shift];
    auto row_of = detail::allocate<Eigen::VectorXi>(count);
    for (int j = 0; j < by_columns.cols; ++j) {
        for (Index k = by_columns.starts[j], end = by_columns.starts[j + 1]; k < end; ++k) {
            const int row = by_columns.indices[k], at = next[row >> shift]++;
            row_of[at] = row;
            columns[at] = j;
            values[at] = by_columns.values[k];
        }
    }
    detail::parallel_chunks(rows, Index{1} << shift, [&](Index first, Index past) {
        const Index begin = starts[first], end = starts[past];
        const detail::List<int> band_columns(columns.data() + begin, columns.data() + end);
        const detail::List<T> band_values(values.data() + begin, values.data() + end);
        detail::List<int> places(starts.data() + first, starts.data() + past);
        for (Index k = begin; k < end; ++k) {
            const int at = places[row_of[k] - first]++;
            columns[at] = band_columns[k - begin];
            values[at] = band_values[k - begin];
        }
    });
}

template <Real T>
SparseDataset<T>::SparseDataset(const detail::CompressedView<T>& features, Eigen::VectorX<T> target)
    : facts_(RowMatrix<T>(features.rows, 0), std::move(target), {}, "y"), cols_(features.cols) {
    auto entries = std::make_shared<Entries>(features.rows, features.entries());
    if (features.by_rows) {
        std::copy_n(features.starts, features.rows + 1, entries->starts.data());
        std::copy_n(features.indices, features.entries(), entries->columns.data());
        std::copy_n(features.values, features.entries(), entries->values.data());
    } else {
        entries->transpose_from(features);
    }
    entries_ = std::move(entries);
}

template <Real T>
SparseDataset<T> SparseDataset<T>::gather_rows(const detail::List<Index>& indices) const {
    Dataset<T> facts = facts_.select_rows(indices);
    const Eigen::VectorXi& starts = entries_->starts;
    std::int64_t count = 0;
    for (const Index row : indices) count += starts[row + 1] - starts[row];
    detail::require(count <= INT32_MAX, "a sparse matrix may have at most ", INT32_MAX,
                    " stored values");
    auto entries = std::make_shared<Entries>(indices.size(), static_cast<Index>(count));
    for (Index i = 0; i < indices.size(); ++i) {
        const int from = starts[indices[i]], size = starts[indices[i] + 1] - from,
                  to = entries->starts[i];
        std::copy_n(entries_->columns.data() + from, size, entries->columns.data() + to);
        std::copy_n(entries_->values.data() + from, size, entries->values.data() + to);
        entries->starts[i + 1] = to + size;
    }
    return {std::move(facts), cols_, std::move(entries)};
}

}  // namespace ockham
