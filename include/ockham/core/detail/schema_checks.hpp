#pragma once

#include <ockham/core/schema.hpp>

namespace ockham {

OCKHAM_INLINE Schema::Schema(std::vector<Column> columns, std::vector<ColumnSummary> summaries)
    : columns_(std::make_shared<const detail::List<Column>>(std::move(columns))) {
    require_distinct(names(), "column name");
    for (const Column& column : *columns_) require_distinct(column.levels, "level");
    if (summaries.empty()) {
        for (const Column& column : *columns_) {
            const Index count = column.level_count();
            const double share = 1 / static_cast<double>(std::max<Index>(count, 1));
            summaries.push_back({.shares = detail::List<double>(count, share)});
        }
    }
    set_summaries(std::move(summaries));
}

OCKHAM_INLINE Schema Schema::unnamed(Index count) {
    detail::List<Column> columns(count);
    for (Index j = 0; j < count; ++j) columns[j].name.append("x").append(std::to_string(j));
    return Schema(std::move(columns));
}

OCKHAM_INLINE Schema Schema::with_summaries(std::vector<ColumnSummary> summaries) const {
    Schema copy = *this;
    copy.set_summaries(std::move(summaries));
    return copy;
}

OCKHAM_INLINE bool Schema::same_columns(const Schema& other) const {
    return columns_ == other.columns_ || columns() == other.columns();
}

OCKHAM_INLINE std::vector<std::string> Schema::names() const {
    std::vector<std::string> names;
    for (const Column& column : *columns_) names.push_back(column.name);
    return names;
}

OCKHAM_INLINE Index Schema::find(std::string_view name) const {
    const auto found = std::ranges::find(*columns_, name, &Column::name);
    detail::require(found != columns_->end(), "the data has no column named '", name, "'");
    return found - columns_->begin();
}

OCKHAM_INLINE void Schema::require_distinct(const std::vector<std::string>& texts,
                                            std::string_view kind) {
    std::vector<std::string_view> sorted(texts.begin(), texts.end());
    if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
    const auto repeat = std::adjacent_find(sorted.begin(), sorted.end());
    if (repeat != sorted.end()) detail::fail("the ", kind, " '", *repeat, "' is used twice");
}

OCKHAM_INLINE void Schema::set_summaries(detail::List<ColumnSummary> summaries) {
    detail::require(summaries.size() == size(), "there are ", summaries.size(), " summaries for ",
                    size(), " columns");
    for (Index j = 0; j < size(); ++j) {
        detail::require(summaries[j].shares.size() == column(j).level_count(), "column '",
                        column(j).name, "' needs one share for each of its levels");
        has_categories_ = has_categories_ || column(j).categorical();
    }
    summaries_ = std::make_shared<const detail::List<ColumnSummary>>(std::move(summaries));
}

namespace detail {

OCKHAM_INLINE void refuse_cell(const Column& column, Index row, double value) {
    if (std::isnan(value)) {
        fail("row ", row, ", column '", column.name, "' is missing (NaN): put Impute before the ",
             "learner in a Pipeline, or call drop_missing() on the data");
    }
    if (std::isinf(value)) {
        fail("row ", row, ", column '", column.name, "' is ", value, ", but must be finite");
    }
    fail("row ", row, ", column '", column.name, "' is ", value,
         ", but must be a level code from 0 to ", column.level_count() - 1);
}

}  // namespace detail

}  // namespace ockham
