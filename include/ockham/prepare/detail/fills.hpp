#pragma once

#include <ockham/prepare/impute.hpp>
#include <ockham/stats/detail/quantile.hpp>

namespace ockham {

template <Real T>
Schema ImputeModel<T>::outputs(const Schema& columns, const Eigen::VectorX<T>& fills,
                               const std::vector<Index>& indicated) {
    detail::require_width(columns, fills.size());
    detail::require_valid_row(columns, fills, 0, detail::Missing::refuse);
    if (indicated.empty()) return columns;
    detail::List<Column> made = columns.columns();
    for (Index previous = -1; const Index j : indicated) {
        detail::require(j > std::exchange(previous, j) && j < columns.size(),
                        "the indicated columns must be ascending positions below ", columns.size());
        if (std::vector<std::string>& levels = made[j].levels; !levels.empty()) {
            std::string label = "(missing)";
            while (std::ranges::count(levels, label) > 0) label += '\'';
            levels.insert(levels.begin() + static_cast<Index>(fills[j]), std::move(label));
        } else {
            std::string name = made[j].name + "_missing";
            while (std::ranges::count(made, name, &Column::name) > 0) name += '_';
            made.push_back({std::move(name)});
        }
    }
    return Schema(std::move(made));
}

OCKHAM_INLINE Impute Impute::indicating(const Schema& table) {
    Impute step{.indicate_missing = true};
    for (Index j = 0; j < table.size(); ++j) {
        if (table.summary(j).missing > 0) step.always_indicate.push_back(table.column(j).name);
    }
    return step;
}

template <Real T>
ImputeModel<T> Impute::fit(const Dataset<T>& given) const {
    const Dataset<T> data = detail::step_rows(given);
    ImputeModel<T> by_means = fit_means<T>(data.schema(), data.rows());
    if (fill == Fill::mean) return by_means;
    Eigen::VectorX<T> fills = by_means.fills();
    detail::parallel_chunks(data.cols(), detail::columns_per_chunk(data.rows()),
                            [&](Index begin, Index end) {
                                for (Index j = begin; j < end; ++j) {
                                    if (data.schema().column(j).categorical()) continue;
                                    if (data.schema().summary(j).missing == data.rows()) continue;
                                    fills[j] = static_cast<T>(column_median(data, j));
                                }
                            });
    return {data.schema(), std::move(fills), by_means.indicated()};
}

template <Real T>
ImputeModel<T> Impute::fit_means(const Schema& columns, Index rows) const {
    detail::List<bool> listed(columns.size(), false);
    for (const std::string& name : always_indicate) listed[columns.find(name)] = true;
    Eigen::VectorX<T> fills = Eigen::VectorX<T>::Zero(columns.size());
    std::vector<Index> indicated;
    for (Index j = 0; j < columns.size(); ++j) {
        const ColumnSummary& summary = columns.summary(j);
        const Index levels = columns.column(j).level_count();
        const bool indicate = listed[j] || (indicate_missing && summary.missing > 0);
        if (indicate) indicated.push_back(j);
        if (levels > 0 && (indicate || indicate_missing)) {
            // An empty tick box comes first, as the baseline that "yes" is compared with. In a
            // column that gets no new level, the code after the last is an unseen label.
            fills[j] = static_cast<T>(indicate && levels == 1 ? 0 : levels);
        } else if (summary.missing < rows) {
            fills[j] = levels > 0 ? static_cast<T>(most_common(summary.shares))
                                  : static_cast<T>(summary.mean);
        }
    }
    return {columns, std::move(fills), std::move(indicated)};
}

OCKHAM_INLINE Index Impute::most_common(const detail::List<double>& shares) {
    Index best = 0;
    for (Index level = 1; level < shares.size(); ++level) {
        if (detail::clearly_lower(shares[best], shares[level])) best = level;
    }
    return best;
}

template <Real T>
double Impute::column_median(const Dataset<T>& data, Index j) {
    detail::List<detail::WeightedValue> values;
    values.reserve(data.rows());
    for (Index i = 0; i < data.rows(); ++i) {
        const T value = data.features()(i, j);
        if (!std::isnan(value)) values.push_back({value, data.weight(i)});
    }
    return detail::weighted_quantile(values, 0.5);
}

}  // namespace ockham
