#pragma once

#include <ockham/core/column.hpp>
#include <ockham/core/error.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>

namespace ockham {

/// A table's columns and what they held. A model keeps its training data's; copies are cheap.
class Schema {
public:
    /// Checks that names are distinct, and each column's labels too. Summaries may be left out.
    explicit Schema(std::vector<Column> columns = {}, std::vector<ColumnSummary> summaries = {});

    /// `count` numeric columns named x0, x1, ...
    static Schema unnamed(Index count);

    /// The same columns over other values.
    Schema with_summaries(std::vector<ColumnSummary> summaries) const;

    /// The number of columns.
    Index size() const { return columns_->size(); }
    const std::vector<Column>& columns() const { return *columns_; }
    /// The name and labels of column `j`.
    const Column& column(Index j) const { return (*columns_)[j]; }
    /// What each column held.
    const std::vector<ColumnSummary>& summaries() const { return *summaries_; }
    /// What column `j` held.
    const ColumnSummary& summary(Index j) const { return (*summaries_)[j]; }
    /// Whether any column is categorical.
    bool has_categories() const { return has_categories_; }

    /// Whether any column had a missing cell.
    bool has_gaps() const {
        return std::ranges::any_of(summaries(),
                                   [](const ColumnSummary& seen) { return seen.missing > 0; });
    }

    /// Whether both have the same names and labels in the same order.
    bool same_columns(const Schema& other) const;

    /// The columns' names, in order.
    std::vector<std::string> names() const;

    /// The position of the column called `name`; an error if there is none.
    Index find(std::string_view name) const;

    /// Whether `value` is in column `j`'s range, is a level it had, or is missing as some were.
    bool covers(Index j, double value) const {
        const ColumnSummary& seen = summary(j);
        if (std::isnan(value)) return seen.missing > 0;
        if (!column(j).categorical()) return !(value < seen.low || value > seen.high);
        return value < static_cast<double>(seen.shares.size()) &&
               seen.shares[static_cast<Index>(value)] > 0;
    }

private:
    static void require_distinct(const std::vector<std::string>& texts, std::string_view kind);

    void set_summaries(detail::List<ColumnSummary> summaries);

    std::shared_ptr<const detail::List<Column>> columns_;
    std::shared_ptr<const detail::List<ColumnSummary>> summaries_;
    bool has_categories_ = false;
};

/// Whether a model or a step takes missing features.
enum class Missing { refuse, allow };

namespace detail {

using ockham::Missing;

/// The width of a table once every level is a column of its own.
inline double encoded_width(const Schema& schema) {
    Index width = 0;
    for (const Column& column : schema.columns()) width += std::max<Index>(column.level_count(), 1);
    return static_cast<double>(width);
}

/// Whether a cell may hold `value`. The code after a column's last level stands for any label
/// that the column does not have; only predictions meet it.
inline bool valid_cell(const Column& column, double value, Missing missing) {
    if (std::isnan(value)) return missing == Missing::allow;
    if (!column.categorical()) return std::isfinite(value);
    return value >= 0 && value <= static_cast<double>(column.level_count()) &&
           value == static_cast<double>(static_cast<Index>(value));
}

[[noreturn]] void refuse_cell(const Column& column, Index row, double value);

}  // namespace detail
}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/core/detail/schema_checks.hpp>
#endif
