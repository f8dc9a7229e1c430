#pragma once

#include <ockham/core/detail/inputs.hpp>
#include <ockham/detail/simd/simd.hpp>

namespace ockham::detail {

/// Whether all of `count` values are finite, or NaN if `Gaps` allows: 0 x is 0 for the finite.
template <Missing Gaps>
struct AllFiniteKernel {
    template <int Bytes, Real T>
    [[OCKHAM_ALWAYS_INLINE]] static bool run(const T* values, Index count) {
        constexpr Index lanes = lanes_in<T, Bytes>;
        Pack<T, lanes> first, second, sum = {};
        Index i = 0;
        for (; i + 2 * lanes <= count; i += 2 * lanes) {
            load(first, values + i);
            load(second, values + i + lanes);
            if constexpr (Gaps == Missing::allow) {
                first = OCKHAM_SELECT(first == first, first,
                                      0);  // NOLINT(misc-redundant-expression): false for NaN
                second = OCKHAM_SELECT(second == second, second,
                                       0);  // NOLINT(misc-redundant-expression)
            }
            sum += first * 0 + second * 0;
        }
        T total = fold_lanes<Fold::sum>(sum);
        for (; i < count; ++i)
            total += Gaps == Missing::allow && std::isnan(values[i]) ? 0 : values[i] * 0;
        return total == 0;
    }
};

template <Real T>
bool all_finite(const T* values, Index count, Missing missing) {
    return missing == Missing::allow
               ? dispatch<AllFiniteKernel<Missing::allow>, 32>(values, count)
               : dispatch<AllFiniteKernel<Missing::refuse>, 32>(values, count);
}

template <Real T>
bool all_finite(const ColumnsView<T>& table, Missing missing) {
    const Index rows = table.rows();
    std::atomic<bool> finite = true;
    parallel_chunks(table.size(), rows_per_chunk(1), [&](Index begin, Index end) {
        for (Index j = begin / rows; j * rows < end; ++j) {
            const Index first = std::max<Index>(begin - j * rows, 0);
            if (!all_finite(table.data() + j * table.outerStride() + first,
                            std::min(end - j * rows, rows) - first, missing))
                finite = false;
        }
    });
    return finite;
}

template <Real T>
void require_valid_rows(const Schema& schema, const RowsView<T>& rows, Missing missing,
                        Index first) {
    parallel_chunks(rows.rows(), rows_per_chunk(rows.cols()), [&](Index begin, Index end) {
        const T* values = rows.data() + begin * rows.cols();
        if (!schema.has_categories() && all_finite(values, (end - begin) * rows.cols(), missing))
            return;
        for (Index i = begin; i < end; ++i)
            require_valid_row(schema, rows.row(i), first + i, missing);
    });
}

template <Real T>
Dataset<T> training_rows(const Dataset<T>& given, Missing missing) {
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

OCKHAM_INLINE List<Index> match_levels(const Column& wanted, const Column& given) {
    TextNumbers codes;
    for (Index code = 0; const std::string& label : wanted.levels) codes[label] = code++;
    List<Index> matched;
    for (const std::string& label : given.levels) {
        const auto found = codes.find(label);
        matched.push_back(found != codes.end() ? found->second : wanted.level_count());
    }
    return matched;
}

OCKHAM_INLINE List<Index> match_columns(const Schema& wanted, const Schema& given) {
    TextNumbers positions;
    for (Index j = 0; j < given.size(); ++j) positions[given.column(j).name] = j;
    List<Index> sources;
    for (const Column& column : wanted.columns()) {
        const auto found = positions.find(column.name);
        const Index j = found != positions.end() ? found->second : given.find(column.name);
        const bool labels = given.column(j).categorical();
        require(column.categorical() == labels || std::isnan(given.summary(j).low), "column '",
                column.name, "' is ", labels ? "categorical" : "numeric",
                " here, but was not when the model was fitted");
        sources.push_back(j);
    }
    return sources;
}

template <Real T, Real U>
AsRows<T> align(const Schema& schema, const Dataset<U>& data, Missing missing) {
    const RowsView<U> given = data.features();
    const bool same = schema.same_columns(data.schema());
    const Index cols = schema.size();
    const List<Index> sources = same ? first_indices(cols) : match_columns(schema, data.schema());
    // Summaries leave out rows of weight 0, but those are predicted too.
    const bool any_gap =
        data.schema().has_gaps() || (data.has_weights() && !all_finite(given.data(), given.size()));
    for (Index i = 0; missing == Missing::refuse && any_gap && i < data.rows(); ++i) {
        for (Index j = 0; j < cols; ++j) {
            const U value = given(i, sources[j]);
            if (std::isnan(value)) refuse_cell(schema.column(j), data.row_number(i), value);
        }
    }
    if (same) return AsRows<T>(given);

    List<List<Index>> codes(cols);
    for (Index j = 0; j < cols; ++j)
        codes[j] = match_levels(schema.column(j), data.schema().column(sources[j]));
    RowMatrix<T> aligned = allocate_rows<T>(data.rows(), cols);
    parallel_chunks(data.rows(), rows_per_chunk(cols), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
            for (Index j = 0; j < cols; ++j) {
                const U value = given(i, sources[j]);
                const bool recode = !codes[j].empty() && !std::isnan(value);
                aligned(i, j) = recode ? static_cast<T>(codes[j][static_cast<Index>(value)])
                                       : static_cast<T>(value);
            }
        }
    });
    return AsRows<T>(std::move(aligned));
}

template <Real T>
Schema admit_unseen(const Schema& schema, const RowsView<T>& rows) {
    List<Column> columns;
    for (Index j = 0; j < schema.size(); ++j) {
        const Column& column = schema.column(j);
        const auto unseen = static_cast<T>(column.level_count());
        Index i = column.categorical() ? 0 : rows.rows();
        while (i < rows.rows() && rows(i, j) != unseen) ++i;
        if (i == rows.rows()) continue;
        if (columns.empty()) columns = schema.columns();
        std::string label = "(unseen)";
        while (std::ranges::count(column.levels, label) > 0) label += '\'';
        columns[j].levels.push_back(std::move(label));
    }
    return columns.empty() ? schema : Schema(std::move(columns));
}

}  // namespace ockham::detail
