#pragma once

// The checks that open every `fit` and `predict`.

#include <ockham/core/dataset.hpp>
#include <ockham/core/detail/text.hpp>

namespace ockham::detail {

/// What `predict` takes: a dense Eigen expression or a dataset.
template <class Rows>
concept Table = requires(const Rows& rows) { rows.derived(); } ||
                requires(const Rows& rows) { rows.features(); };

/// Whether all of `count` values are finite, or NaN if `missing` allows.
template <Real T>
bool all_finite(const T* values, Index count, Missing missing = Missing::refuse);

/// The same for a column-major table, on threads.
template <Real T>
bool all_finite(const ColumnsView<T>& table, Missing missing);

/// Refuses the first cell of `row` that its column cannot hold.
template <class Row>
void require_valid_row(const Schema& schema, const Row& row, Index number, Missing missing) {
    for (Index j = 0; j < schema.size(); ++j) {
        const auto value = static_cast<double>(row(j));
        if (!valid_cell(schema.column(j), value, missing)) {
            refuse_cell(schema.column(j), number, value);
        }
    }
}

/// Refuses the first cell of `rows`, which are numbered from `first`, that its column cannot hold.
template <Real T>
void require_valid_rows(const Schema& schema, const RowsView<T>& rows, Missing missing,
                        Index first = 0);

inline void require_width(const Schema& schema, Index width) {
    require(width == schema.size(), "the input has ", width,
            " columns, but the model was fitted on ", schema.size());
}

/// The rows that a learner fits: those with weight above 0. Refuses an empty table, a missing
/// target and, unless allowed, a missing feature. Free for complete, unweighted data.
template <Real T>
Dataset<T> training_rows(const Dataset<T>& given, Missing missing = Missing::refuse);

/// For each level of `given`, its code in `wanted`, or the code after the last if it has none.
List<Index> match_levels(const Column& wanted, const Column& given);

/// The position in `given` of each column of `wanted`, by name.
List<Index> match_columns(const Schema& wanted, const Schema& given);

/// The features of `data` with the columns and level codes of `schema`, matched by name and label.
template <Real T, Real U>
AsRows<T> align(const Schema& schema, const Dataset<U>& data, Missing missing);

/// The columns that describe aligned `rows`: one with a label that `schema` lacks gains a level.
template <Real T>
Schema admit_unseen(const Schema& schema, const RowsView<T>& rows);

}  // namespace ockham::detail

#ifndef OCKHAM_COMPILED
#include <ockham/core/detail/input_checks.hpp>
#endif
