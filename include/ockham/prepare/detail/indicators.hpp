#pragma once

#include <ockham/prepare/one_hot.hpp>

namespace ockham {

template <Real T>
OneHotModel<T>::OneHotModel(const Schema& columns, bool drop_first)
    : Base(columns, columns.has_categories() ? encoded(columns, drop_first) : columns),
      drop_first_(drop_first) {
    if (!columns.has_categories()) return;
    starts_.push_back(0);
    for (Index j = 0; j < columns.size(); ++j) {
        if (!columns.column(j).categorical()) levels_.push_back(-1);
        for (const Index level : kept_levels(columns.summary(j), drop_first)) {
            levels_.push_back(level);
        }
        starts_.push_back(levels_.size());
    }
}

template <Real T>
Dataset<T> OneHotModel<T>::transform(const Dataset<T>& data) const {
    const bool unchanged = starts_.empty() && this->schema().same_columns(data.schema());
    return unchanged ? data : Base::transform(data);
}

template <Real T>
detail::List<Index> OneHotModel<T>::kept_levels(const ColumnSummary& summary, bool drop_first) {
    detail::List<Index> kept;
    for (Index level = 0; level < summary.shares.size(); ++level) {
        if (summary.shares[level] > 0 && !std::exchange(drop_first, false)) kept.push_back(level);
    }
    return kept;
}

template <Real T>
Schema OneHotModel<T>::encoded(const Schema& columns, bool drop_first) {
    std::vector<Column> outputs;
    for (Index j = 0; j < columns.size(); ++j) {
        const Column& column = columns.column(j);
        if (!column.categorical()) outputs.push_back(column);
        for (const Index level : kept_levels(columns.summary(j), drop_first)) {
            outputs.push_back({column.name + "=" + column.levels[static_cast<std::size_t>(level)]});
        }
    }
    return Schema(std::move(outputs));
}

OCKHAM_INLINE void OneHot::require_few_levels(const Schema& columns) {
    for (Index j = 0; j < columns.size(); ++j) {
        const Index seen = std::ranges::count_if(columns.summary(j).shares,
                                                 [](double share) { return share > 0; });
        detail::require(seen <= max_levels, "column '", columns.column(j).name, "' has ", seen,
                        " levels, but one-hot encoding takes at most ", max_levels,
                        ": drop it if it is an identifier");
    }
}

}  // namespace ockham
