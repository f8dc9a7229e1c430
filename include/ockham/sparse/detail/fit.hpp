#pragma once

// Fitting a sparse linear model, and predicting with it.

#include <ockham/linear/detail/sparse_table.hpp>
#include <ockham/sparse/model.hpp>

#include <numeric>

namespace ockham {

template <Real T>
SparseLinearModel<T>::SparseLinearModel(const Eigen::SparseVector<double>& slopes, double constant)
    : coefficients_(slopes.size()), intercept_(constant), ids_(slopes.size(), slopes.nonZeros()) {
    coefficients_.reserve(slopes.nonZeros());
    for (Index k = 0; k < slopes.nonZeros(); ++k) {
        const int column = slopes.innerIndexPtr()[k];
        const double value = slopes.valuePtr()[k];
        detail::require(std::isfinite(value), "the coefficient of column ", column, " is ", value,
                        ", but must be finite: give that column in other units");
        if (value == 0) continue;
        coefficients_.insertBack(column) = value;
        ids_.insert(column);
    }
    detail::require(std::isfinite(constant), "the intercept is ", constant, ", but must be finite");
}

template <Real T>
double SparseLinearModel<T>::coefficient(Index column) const {
    detail::require(column >= 0 && column < coefficients_.size(), "column ", column,
                    " is out of range: the model has ", coefficients_.size(), " columns");
    return slope(static_cast<std::int32_t>(column));
}

template <Real T>
Eigen::VectorX<T> SparseLinearModel<T>::predict_rows(
    const detail::CompressedView<T>& features) const {
    detail::require(features.cols == coefficients_.size(), "the input has ", features.cols,
                    " columns, but the model was fitted on ", coefficients_.size());
    detail::List<double> sums(features.rows, 0);
    if (features.by_rows) {
        const Index chunk = detail::rows_per_chunk(features.entries() / (features.rows + 1));
        detail::parallel_chunks(features.rows, chunk, [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) {
                double sum = 0;
                for (Index k = features.starts[i]; k < features.starts[i + 1]; ++k)
                    sum += features.values[k] * slope(features.indices[k]);
                sums[i] = sum;
            }
        });
    } else {
        for (Index id = 0; id < ids_.size(); ++id) {
            const Index j = ids_.columns()[id];
            const double value = coefficients_.valuePtr()[id];
            for (Index k = features.starts[j]; k < features.starts[j + 1]; ++k)
                sums[features.indices[k]] += features.values[k] * value;
        }
    }
    Eigen::VectorX<T> predictions(features.rows);
    for (Index i = 0; i < features.rows; ++i) predictions[i] = static_cast<T>(intercept_ + sums[i]);
    return predictions;
}

namespace detail {

/// The slopes in the order of their columns.
inline Eigen::SparseVector<double> sorted_slopes(const SparseFit& fit, Index cols) {
    // A radix sort of the positions in `fit`, 11 bits of the column at a time.
    List<Index> order = first_indices(fit.columns.size()), sorted = order;
    for (int shift = 0; shift < 32 && cols >> shift > 0; shift += 11) {
        List<Index> starts(2049, 0);
        for (const std::int32_t column : fit.columns) ++starts[(column >> shift & 2047) + 1];
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const Index c : order) sorted[starts[fit.columns[c] >> shift & 2047]++] = c;
        order.swap(sorted);
    }
    Eigen::SparseVector<double> slopes(cols);
    slopes.reserve(order.size());
    for (const Index c : order) slopes.insertBack(fit.columns[c]) = fit.slopes[c];
    return slopes;
}

template <Real T>
SparseSgdModel<T> fit_sparse(const Sgd& learner, const SparseDataset<T>& data,
                             const SparseStart* start) {
    training_rows(data.without_features());  // refuses an empty table or a missing target
    const auto x = data.features();
    SparseFit fit = descend_sparse<T>(
        learner,
        {data.without_features(), x.cols(), x.outerIndexPtr(), x.innerIndexPtr(), x.valuePtr()},
        start);
    const double at_centre =
        std::inner_product(fit.slopes.begin(), fit.slopes.end(), fit.centres.begin(), 0.0);
    return {{sorted_slopes(fit, x.cols()), fit.level - at_centre}, std::move(fit.losses), fit.stop};
}

}  // namespace detail

template <Real T>
SparseSgdModel<T> Sgd::fit(const SparseDataset<T>& data) const {
    return detail::fit_sparse(*this, data, nullptr);
}

template <Real T>
SparseSgdModel<T> Sgd::fit(const SparseDataset<T>& data, const SparseLinearModel<T>& start) const {
    const detail::SparseStart warm{
        [&start](Index column) { return start.coefficient(column); },
        data.without_features().with_target(start.predict(data)).target_summary().mean};
    return detail::fit_sparse(*this, data, &warm);
}

}  // namespace ockham
