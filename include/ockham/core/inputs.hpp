#pragma once

// The checks at the door of every `fit` and `predict`.

#include <ockham/core/dataset.hpp>

#include <unordered_map>

namespace ockham::detail {

/// Whether all of `count` values are finite: 0 x is 0 for those, and NaN for the rest.
struct AllFiniteKernel {
    template <int Bytes, Real T>
    [[gnu::always_inline]] static bool run(const T* values, Index count) {
        constexpr Index lanes = lanes_in<T, Bytes>;
        Pack<T, lanes> first, second, sum = {};
        Index i = 0;
        for (; i + 2 * lanes <= count; i += 2 * lanes) {
            load(first, values + i);
            load(second, values + i + lanes);
            sum += first * 0 + second * 0;
        }
        T total = fold_lanes<Fold::sum>(sum);
        for (; i < count; ++i) total += values[i] * 0;
        return total == 0;
    }
};

template <Real T>
bool all_finite(const T* values, Index count) {
    return dispatch<AllFiniteKernel>(values, count);
}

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

/// Refuses the first cell of `rows` that its column cannot hold.
template <Real T>
void require_valid_rows(const Schema& schema, const RowsView<T>& rows, Missing missing) {
    parallel_chunks(rows.rows(), rows_per_chunk(rows.cols()), [&](Index begin, Index end) {
        const T* values = rows.data() + begin * rows.cols();
        if (!schema.has_categories() && all_finite(values, (end - begin) * rows.cols())) return;
        for (Index i = begin; i < end; ++i) require_valid_row(schema, rows.row(i), i, missing);
    });
}

inline void require_width(const Schema& schema, Index width) {
    require(width == schema.size(), "the input has ", width,
            " columns, but the model was fitted on ", schema.size());
}

/// The rows that a learner fits: those with weight above 0. Refuses an empty table, a missing
/// target and, unless allowed, a missing feature. Free for complete, unweighted data.
template <Real T>
Dataset<T> training_rows(const Dataset<T>& given, Missing missing = Missing::refuse) {
    Dataset<T> data = given.drop_absent();
    require(data.rows() > 0, "there are no rows to fit",
            given.rows() > 0 ? ": every weight is 0" : "");
    for (Index i = 0; data.target_summary().missing > 0; ++i) {
        require(!std::isnan(data.target()[i]), "row ", data.row_number(i), " of the target '",
                data.target_name(), "' is missing (NaN): call drop_missing() or ",
                "drop_missing_target() on the data");
    }
    if (missing == Missing::refuse && data.schema().has_gaps()) {
        for (Index i = 0; i < data.rows(); ++i) {
            require_valid_row(data.schema(), data.features().row(i), data.row_number(i), missing);
        }
    }
    return data;
}

/// For each level of `given`, its code in `wanted`, or the code after the last if it has none.
inline List<Index> match_levels(const Column& wanted, const Column& given) {
    std::unordered_map<std::string_view, Index> codes;
    for (const std::string& label : wanted.levels) codes.emplace(label, std::ssize(codes));
    List<Index> matched;
    for (const std::string& label : given.levels) {
        const auto found = codes.find(label);
        matched.push_back(found != codes.end() ? found->second : wanted.level_count());
    }
    return matched;
}

/// The features of `data` with the columns and level codes of `schema`, matched by name and label.
template <Real T, Real U>
AsRows<T> align(const Schema& schema, const Dataset<U>& data, Missing missing) {
    const RowsView<U> given = data.features();
    const bool same = schema.same_columns(data.schema());
    RowMatrix<T> aligned(same ? 0 : data.rows(), schema.size());
    for (Index j = 0; j < schema.size(); ++j) {
        const Column& wanted = schema.column(j);
        const Index source = same ? j : data.schema().find(wanted.name);
        const Column& found = data.schema().column(source);
        const ColumnSummary& summary = data.schema().summary(source);
        // Summaries leave out rows of weight 0, but those are predicted too.
        if (missing == Missing::refuse && (summary.missing > 0 || data.has_weights())) {
            for (Index i = 0; i < data.rows(); ++i) {
                const U value = given(i, source);
                if (std::isnan(value)) refuse_cell(wanted, data.row_number(i), value);
            }
        }
        if (same) continue;
        require(wanted.categorical() == found.categorical() || std::isnan(summary.low), "column '",
                wanted.name, "' is ", found.categorical() ? "categorical" : "numeric",
                " here, but was not when the model was fitted");
        const List<Index> codes = match_levels(wanted, found);
        for (Index i = 0; i < data.rows(); ++i) {
            const U value = given(i, source);
            const bool recode = found.categorical() && !std::isnan(value);
            aligned(i, j) =
                recode ? static_cast<T>(codes[static_cast<Index>(value)]) : static_cast<T>(value);
        }
    }
    return same ? AsRows<T>(given) : AsRows<T>(std::move(aligned));
}

/// The columns that describe aligned `rows`: one with a label that `schema` lacks gains a level.
template <Real T>
Schema admit_unseen(const Schema& schema, const RowsView<T>& rows) {
    List<Column> columns;
    for (Index j = 0; j < schema.size(); ++j) {
        const Column& column = schema.column(j);
        const auto unseen = static_cast<T>(column.level_count());
        if (!column.categorical() || !(rows.col(j).array() == unseen).any()) continue;
        if (columns.empty()) columns = schema.columns();
        std::string label = "(unseen)";
        while (std::ranges::count(column.levels, label) > 0) label += '\'';
        columns[j].levels.push_back(std::move(label));
    }
    return columns.empty() ? schema : Schema(std::move(columns));
}

}  // namespace ockham::detail
