#pragma once

#include <ockham/compare/detail/column_kinds.hpp>
#include <ockham/compare/detail/copies.hpp>
#include <ockham/compare/screen.hpp>
#include <ockham/core/detail/equal_rows.hpp>

namespace ockham {

template <Real T>
Screened<T> Screen::apply(const Dataset<T>& given) const {
    Screened<T> result{given.drop_missing_target().drop_absent()};
    result.rows_without_target = given.target_summary().missing;
    detail::require(result.data.rows() > 0, "no row has a value for the target '",
                    given.target_name(), "'");
    if (result.rows_without_target > 0) {
        result.notes.push_back(
            detail::dropped_rows_note(result.rows_without_target, given.target_name()));
    }
    leave_out_columns(result);
    if (group_duplicates) detail::group_copies(result);
    return result;
}

OCKHAM_INLINE std::string Screen::reason_in_labels(const Column& column,
                                                   const ColumnSummary& summary, Index rows) const {
    const Index present = rows - summary.missing;
    const Index levels = std::ranges::count_if(summary.shares, [](double s) { return s > 0; });
    const bool distinct =
        (levels > 2 && levels == present) || (levels > enough_rows && 2 * levels > present);
    if (!distinct && levels <= max_levels) return "";
    if (detail::labels_resemble_times(column)) {
        return "seems to hold times in a form that is not understood, such as " +
               detail::shown(column.levels.front()) + ": write them as 2024-03-31 14:30";
    }
    if (!distinct) return "has too many labels: " + std::to_string(levels);
    return "looks like an identifier: " + detail::counted(levels, "different label") + " in " +
           detail::counted(present, "row");
}

template <Real T>
void Screen::leave_out_columns(Screened<T>& result) const {
    const Dataset<T>& data = result.data;
    detail::List<bool> wanted(data.cols(), false);
    for (const std::string& name : keep) wanted[data.schema().find(name)] = true;
    detail::List<Index> kept;
    for (Index j = 0; j < data.cols(); ++j) {
        const std::string reason = wanted[j] ? "" : reason_to_leave_out(data, j);
        if (reason.empty()) {
            kept.push_back(j);
            continue;
        }
        const std::string& name = data.schema().column(j).name;
        result.columns_left_out.push_back(name);
        result.notes.push_back(detail::left_out_note(name, reason));
    }
    if (kept.size() < data.cols()) result.data = data.select_columns(kept);
}

template <Real T>
std::string Screen::reason_to_leave_out(const Dataset<T>& data, Index j) const {
    const ColumnSummary& summary = data.schema().summary(j);
    const Index present = data.rows() - summary.missing;
    std::string reason = reason_in_labels(data.schema().column(j), summary, data.rows());
    if (!reason.empty() || !idle_columns) return reason;
    if (present == 0) return "is empty";
    if (summary.low == summary.high && summary.missing == 0) return "is constant";
    // A count that is the only feature is what the target depends on, as in a time series.
    if (data.cols() == 1 || data.rows() < 2 * enough_rows || !detail::holds_integers(data, j)) {
        return "";
    }
    const std::string& name = data.schema().column(j).name;
    if (detail::may_count_time(name)) return "";
    if (counts_rows(data, j)) return "only numbers the rows";
    if (!detail::named_like_identifier(name)) return "";
    const Index values = detail::equal_rows(data.select_columns({j}), false).count;
    return 10 * values >= 9 * data.rows()
               ? "looks like an identifier: " + detail::counted(values, "different number") +
                     " in " + detail::counted(data.rows(), "row")
               : "";
}

template <Real T>
bool Screen::counts_rows(const Dataset<T>& data, Index j) {
    const ColumnSummary& summary = data.schema().summary(j);
    const Eigen::ArrayXd offsets = Eigen::ArrayXd::NullaryExpr(data.rows(), [&](Index i) {
        return data.features()(i, j) - static_cast<double>(data.row_number(i));
    });
    if ((offsets == 0).all() || (offsets == 1).all()) return true;
    return (summary.low == 0 || summary.low == 1) && summary.missing == 0 &&
           summary.high - summary.low + 1 == static_cast<double>(data.rows()) &&
           detail::equal_rows(data.select_columns({j}), false).count == data.rows();
}

}  // namespace ockham
