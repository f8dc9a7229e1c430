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
    explicit Schema(std::vector<Column> columns = {}, std::vector<ColumnSummary> summaries = {})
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

    /// `count` numeric columns named x0, x1, ...
    static Schema unnamed(Index count) {
        detail::List<Column> columns(count);
        for (Index j = 0; j < count; ++j) columns[j].name.append("x").append(std::to_string(j));
        return Schema(std::move(columns));
    }

    /// The same columns over other values.
    Schema with_summaries(std::vector<ColumnSummary> summaries) const {
        Schema copy = *this;
        copy.set_summaries(std::move(summaries));
        return copy;
    }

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
    bool same_columns(const Schema& other) const {
        return columns_ == other.columns_ || columns() == other.columns();
    }

    /// The columns' names, in order.
    std::vector<std::string> names() const {
        std::vector<std::string> names;
        for (const Column& column : *columns_) names.push_back(column.name);
        return names;
    }

    /// The position of the column called `name`; an error if there is none.
    Index find(std::string_view name) const {
        const auto found = std::ranges::find(*columns_, name, &Column::name);
        detail::require(found != columns_->end(), "the data has no column named '", name, "'");
        return found - columns_->begin();
    }

    /// Whether `value` is in column `j`'s range, is a level it had, or is missing as some were.
    bool covers(Index j, double value) const {
        const ColumnSummary& seen = summary(j);
        if (std::isnan(value)) return seen.missing > 0;
        if (!column(j).categorical()) return !(value < seen.low || value > seen.high);
        return value < static_cast<double>(seen.shares.size()) &&
               seen.shares[static_cast<Index>(value)] > 0;
    }

private:
    static void require_distinct(const std::vector<std::string>& texts, std::string_view kind) {
        std::vector<std::string_view> sorted(texts.begin(), texts.end());
        if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
        const auto repeat = std::adjacent_find(sorted.begin(), sorted.end());
        if (repeat != sorted.end()) detail::fail("the ", kind, " '", *repeat, "' is used twice");
    }

    void set_summaries(detail::List<ColumnSummary> summaries) {
        detail::require(summaries.size() == size(), "there are ", summaries.size(),
                        " summaries for ", size(), " columns");
        for (Index j = 0; j < size(); ++j) {
            detail::require(summaries[j].shares.size() == column(j).level_count(), "column '",
                            column(j).name, "' needs one share for each of its levels");
            has_categories_ = has_categories_ || column(j).categorical();
        }
        summaries_ = std::make_shared<const detail::List<ColumnSummary>>(std::move(summaries));
    }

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

[[noreturn]] inline void refuse_cell(const Column& column, Index row, double value) {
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
