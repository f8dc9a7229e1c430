#pragma once

#include <ockham/compare/detail/column_kinds.hpp>
#include <ockham/compare/dominant_rows.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/prepare/impute.hpp>

namespace ockham {

namespace detail {

template <Real T>
void name_oddest_cell(DominantRow& found, const Dataset<T>& data, Index row,
                      const Dataset<T>& others) {
    double furthest = -infinity;
    const auto consider = [&](const std::string& name, double value, const ColumnSummary& rest) {
        const double beyond = std::max({rest.low - value, value - rest.high, 0.0});
        const double distance = beyond > 0 ? beyond / rest.deviation : 0;
        if (distance <= furthest) return;
        furthest = distance;
        found = {found.row, found.share, name, value, rest.low, rest.high};
    };
    consider(data.target_name(), data.target()[row], others.target_summary());
    for (Index j = 0; j < data.cols(); ++j) {
        const Column& column = data.schema().column(j);
        if (column.categorical()) continue;
        consider(column.name, data.features()(row, j), others.schema().summary(j));
    }
}

}  // namespace detail

template <Real T>
std::vector<DominantRow> dominant_rows(const Dataset<T>& given) {
    const double terms = detail::encoded_width(given.schema()) + 1;
    detail::List<Index> columns = detail::first_indices(given.cols());
    std::erase_if(columns, [&](Index j) { return detail::is_minute(given.schema().summary(j)); });
    const Dataset<T> present =
        detail::training_rows(columns.size() < given.cols() ? given.select_columns(columns) : given,
                              detail::Missing::allow);
    const auto rows = static_cast<double>(present.rows());
    if (rows < std::max(20.0, 3 * terms) || rows * terms * terms > 1e10) return {};
    const Dataset<T> data = Impute{.indicate_missing = true}.fit(present).transform(present);
    const LeastSquaresModel<T> model = LeastSquares{}.fit(data);
    if (!(model.residual_standard_error() > 1e-5 * data.target_summary().deviation)) return {};

    const Diagnostics fit = model.diagnostics(data);
    Eigen::ArrayXd squares(data.rows());
    for (Index i = 0; i < data.rows(); ++i) {
        const double error = fit.residuals[i] / (1 - fit.leverages[i]);
        // A row of leverage 1, such as the only one with its label, has no such error.
        squares[i] = std::isnan(fit.cooks_distances[i]) ? 0 : data.weight(i) * error * error;
    }
    constexpr Index most = 5;
    detail::List<Index> order = detail::first_indices(data.rows());
    std::ranges::partial_sort(order, order.begin() + most, {},
                              [&](Index i) { return std::pair(-squares[i], i); });
    double rest = 0;
    for (Index k = most; k < order.size(); ++k) rest += squares[order[k]] / (rows - most);

    const double total = squares.sum();
    const auto ordinary = std::partition(order.begin(), order.begin() + most, [&](Index i) {
        return squares[i] > 25 * rest &&
               squares[i] > total / (fit.cooks_distances[i] > 1 ? 100 : 20);
    });
    if (ordinary == order.begin()) return {};
    const Dataset<T> others = present.select_rows(std::span(ordinary, order.end()));
    std::vector<DominantRow> found;
    for (const Index i : std::span(order.begin(), ordinary)) {
        found.push_back({data.row_number(i), squares[i] / total});
        DominantRow& row = found.back();
        detail::name_oddest_cell(row, present, i, others);
        // A row with a gap or a rare label is hard for a linear model to reach, however right its
        // cells are.
        const double beyond = std::max(row.others_low - row.value, row.value - row.others_high);
        const bool plausible = beyond < (row.others_high - row.others_low) / 2;
        if (present.features().row(i).hasNaN() ? plausible : beyond <= 0 && fit.leverages[i] > 0.5)
            found.pop_back();
    }
    detail::sort_by(found, [](const DominantRow& row) { return -row.share; });
    return found;
}

}  // namespace ockham
