#pragma once

#include <ockham/core/detail/moments.hpp>
#include <ockham/stream/table_summary.hpp>

namespace ockham {

template <Real T>
TableSummary TableSummary::of(const Dataset<T>& given) {
    const Dataset<T> data = given.drop_absent();
    TableSummary all{data.schema(), data.target_summary(), data.target_name(), data.rows()};
    all.weight = data.has_weights() ? 0 : static_cast<double>(data.rows());
    for (const double row_weight : data.weights()) {
        all.weight += row_weight;
        all.log_weights += std::log(row_weight);
    }
    for (Index j = 0; j <= data.cols(); ++j) {
        double& sum = all.present.emplace_back(all.summary(j).missing == 0 ? all.weight : 0);
        for (Index i = 0; i < data.rows() && all.summary(j).missing > 0; ++i) {
            const T value = j < data.cols() ? data.features()(i, j) : data.target()[i];
            if (!std::isnan(value)) sum += data.weight(i);
        }
    }
    return all;
}

OCKHAM_INLINE void TableSummary::merge(const TableSummary& other) {
    if (other.rows == 0) return;
    if (rows == 0) {
        *this = other;
        return;
    }
    detail::require(schema.names() == other.schema.names(),
                    "the parts of a table must have the same columns, in the same order");
    detail::List<Column> columns;
    detail::List<ColumnSummary> summaries;
    for (Index j = 0; j < schema.size(); ++j) {
        summaries.push_back(merged_values(j, other));
        columns.push_back(merged_levels(j, other, summaries.back()));
    }
    target = merged_values(schema.size(), other);
    schema = Schema(std::move(columns), std::move(summaries));
    for (Index j = 0; j < present.size(); ++j) present[j] += other.present[j];
    rows += other.rows;
    weight += other.weight;
    log_weights += other.log_weights;
}

OCKHAM_INLINE TableSummary TableSummary::select_columns(const std::vector<Index>& chosen) const {
    TableSummary part = *this;
    std::vector<Column> columns;
    std::vector<ColumnSummary> summaries;
    part.present.clear();
    for (const Index j : chosen) {
        detail::require(j >= 0 && j < schema.size(), "column ", j,
                        " is out of range: the data has ", schema.size(), " columns");
        columns.push_back(schema.column(j));
        summaries.push_back(schema.summary(j));
        part.present.push_back(present[j]);
    }
    part.present.push_back(present.back());
    part.schema = Schema(std::move(columns), std::move(summaries));
    return part;
}

OCKHAM_INLINE detail::Moments TableSummary::moments(Index j) const {
    return detail::Moments::of(summary(j), rows - summary(j).missing, present[j]);
}

OCKHAM_INLINE ColumnSummary TableSummary::merged_values(Index j, const TableSummary& other) const {
    detail::Moments both = moments(j);
    both.merge(other.moments(j));
    return both.summary();
}

OCKHAM_INLINE Column TableSummary::merged_levels(Index j, const TableSummary& other,
                                                 ColumnSummary& both) const {
    const Column &a = schema.column(j), &b = other.schema.column(j);
    detail::require(
        a.categorical() == b.categorical() || (a.categorical() ? other : *this).present[j] == 0,
        "column '", a.name, "' is numeric in one part of the table, and categorical in another");
    Column column = a;
    if (a.levels != b.levels) {
        std::vector<std::string>& labels = column.levels;
        labels.insert(labels.end(), b.levels.begin(), b.levels.end());
        std::sort(labels.begin(), labels.end());
        labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
    }
    both.shares = detail::List<double>(column.level_count(), 0.0);
    for (const TableSummary* part : {this, &other}) {
        const detail::List<Index> codes = detail::match_levels(column, part->schema.column(j));
        for (Index k = 0; k < codes.size(); ++k) {
            both.shares[codes[k]] += part->summary(j).shares[k] * part->present[j];
        }
    }
    for (double& share : both.shares) {
        if (share > 0) share /= present[j] + other.present[j];
    }
    if (column.categorical()) set_code_range(both);
    return column;
}

OCKHAM_INLINE void TableSummary::set_code_range(ColumnSummary& column) {
    column.low = column.high = detail::not_a_number;
    for (Index code = 0; code < column.shares.size(); ++code) {
        if (column.shares[code] == 0) continue;
        column.high = static_cast<double>(code);
        if (std::isnan(column.low)) column.low = column.high;
    }
}

}  // namespace ockham
