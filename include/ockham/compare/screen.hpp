#pragma once

#include <ockham/compare/screened.hpp>
#include <ockham/stats/metrics.hpp>

namespace ockham {

/// `require_scorable(summary, name)` refuses a target too large or small to square its errors.
using detail::require_scorable;

/// Takes out of a table what would mislead a model or flatter its score.
struct Screen {
    /// Columns to keep whatever they look like.
    std::vector<std::string> keep = {};
    /// Leave out columns that are constant, or are numbers that only count or identify the rows.
    bool idle_columns = true;
    /// Keep copies of a row on one side of every split, or a model is tested on rows it has seen.
    bool group_duplicates = true;
    /// The most labels that a text column may have. Each becomes a column of its own.
    Index max_levels = 1000;

    /// The rows and columns that are fit to compare on, with a note for each change.
    template <Real T>
    Screened<T> apply(const Dataset<T>& given) const;

    /// Why a column's labels make it useless, or nothing if they do not.
    std::string reason_in_labels(const Column& column, const ColumnSummary& summary,
                                 Index rows) const;

private:
    /// Below this many rows, a count or a repeat is as likely to be data as an accident.
    static constexpr Index enough_rows = 10;

    template <Real T>
    void leave_out_columns(Screened<T>& result) const;

    template <Real T>
    std::string reason_to_leave_out(const Dataset<T>& data, Index j) const;

    /// Whether a column of integers counts from 0 or 1: along the rows, or in any order, as it
    /// does once the table has been sorted.
    template <Real T>
    static bool counts_rows(const Dataset<T>& data, Index j);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/compare/detail/useless_columns.hpp>
#endif
