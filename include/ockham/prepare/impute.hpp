#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/prepare/transformer.hpp>
#include <ockham/stats/quantile.hpp>

namespace ockham {

/// A fitted imputer: replaces each missing cell by its column's fill.
template <Real T>
class ImputeModel : public Transformer<ImputeModel<T>, T> {
    using Base = Transformer<ImputeModel, T>;
    friend Base;

public:
    /// Checks that each fill is a valid cell of its column.
    ImputeModel(const Schema& columns, Eigen::VectorX<T> column_fills)
        : Base(columns, columns), fills_(std::move(column_fills)) {
        detail::require_width(columns, fills_.size());
        detail::require_valid_row(columns, fills_, 0, detail::Missing::refuse);
    }

    /// One value a column; for a categorical one, a level code.
    const Eigen::VectorX<T>& fills() const { return fills_; }

private:
    void transform_row(const T* in, T* out) const {
        for (Index j = 0; j < fills_.size(); ++j) out[j] = std::isnan(in[j]) ? fills_[j] : in[j];
    }

    Eigen::VectorX<T> fills_;
};

/// What replaces a missing number.
enum class Fill { mean, median };

/// Fills missing numbers with their column's weighted mean or median, and missing categories with
/// the most common level. A column with no value at all becomes constant.
struct Impute {
    Fill fill = Fill::mean;

    /// Learns each column's fill.
    template <Real T>
    ImputeModel<T> fit(const Dataset<T>& given) const {
        const Dataset<T> data = detail::step_rows(given);
        Eigen::VectorX<T> fills = means_and_modes<T>(data.schema(), data.rows()).fills();
        detail::parallel_chunks(fill == Fill::median ? data.cols() : 0,
                                detail::columns_per_chunk(data.rows()),
                                [&](Index begin, Index end) {
                                    for (Index j = begin; j < end; ++j) {
                                        if (data.schema().column(j).categorical()) continue;
                                        if (data.schema().summary(j).missing == data.rows())
                                            continue;
                                        fills[j] = static_cast<T>(column_median(data, j));
                                    }
                                });
        return {data.schema(), std::move(fills)};
    }

    /// The default fills, which need only the summaries of the rows.
    template <Real T>
    static ImputeModel<T> means_and_modes(const Schema& columns, Index rows) {
        Eigen::VectorX<T> fills = Eigen::VectorX<T>::Zero(columns.size());
        for (Index j = 0; j < columns.size(); ++j) {
            const ColumnSummary& summary = columns.summary(j);
            if (summary.missing == rows) continue;
            fills[j] = columns.column(j).categorical() ? static_cast<T>(most_common(summary.shares))
                                                       : static_cast<T>(summary.mean);
        }
        return {columns, std::move(fills)};
    }

private:
    static Index most_common(const detail::List<double>& shares) {
        Index best = 0;
        for (Index level = 1; level < shares.size(); ++level) {
            if (detail::clearly_lower(shares[best], shares[level])) best = level;
        }
        return best;
    }

    template <Real T>
    static double column_median(const Dataset<T>& data, Index j) {
        detail::List<detail::WeightedValue> values;
        values.reserve(data.rows());
        for (Index i = 0; i < data.rows(); ++i) {
            const T value = data.features()(i, j);
            if (!std::isnan(value)) values.push_back({value, data.weight(i)});
        }
        return detail::weighted_quantile(values, 0.5);
    }
};

}  // namespace ockham
