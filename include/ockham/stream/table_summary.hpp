#pragma once

#include <ockham/core/detail/inputs.hpp>

namespace ockham {

namespace detail {
struct Moments;
}

/// The summaries of a table's columns and target, built up a chunk at a time. They equal those of a
/// `Dataset` of all the rows, except that the mean and deviation of level codes mean nothing.
struct TableSummary {
    /// The columns with their labels, ranges, means and deviations.
    Schema schema = Schema();
    ColumnSummary target = {};
    std::string target_name = "y";
    /// The number of rows with weight above 0, their Σ w, and their Σ log w, which likelihoods
    /// need.
    Index rows = 0;
    double weight = 0;
    double log_weights = 0;
    /// For each column and then the target, Σ w over the rows where it is not missing.
    detail::List<double> present = {};

    /// The summary of one chunk.
    template <Real T>
    static TableSummary of(const Dataset<T>& given);

    /// The summary of column j, or of the target after the last.
    const ColumnSummary& summary(Index j) const {
        return j < schema.size() ? schema.summary(j) : target;
    }

    /// Adds other rows of the same columns. Differing lists of labels become their sorted union.
    void merge(const TableSummary& other);

    /// The same rows with some of the columns.
    TableSummary select_columns(const std::vector<Index>& chosen) const;

private:
    detail::Moments moments(Index j) const;

    /// The range, mean and deviation of column j over the rows of both parts.
    ColumnSummary merged_values(Index j, const TableSummary& other) const;

    /// Column j with the labels of both parts. Writes each level's share of the weight to `both`.
    Column merged_levels(Index j, const TableSummary& other, ColumnSummary& both) const;

    /// Sets the range of the level codes from the shares, since the parts numbered their labels
    /// differently.
    static void set_code_range(ColumnSummary& column);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/stream/detail/summary_merge.hpp>
#endif
