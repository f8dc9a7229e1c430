#pragma once

#include <ockham/compare/comparison.hpp>
#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/symbolic_model.hpp>
#include <ockham/validate/detail/sampling.hpp>
#include <ockham/validate/permutation_importance.hpp>

namespace ockham {

/// How much the tested model's error grows when each column is shuffled, the most first; infinite
/// if the model is then undefined. It is measured on up to 2,000 test rows or, if there are under
/// 30 of those to shuffle, on training rows.
template <Real T>
std::vector<ColumnImportance> column_importance(const Comparison<T>& result,
                                                std::uint64_t seed = 0) {
    const Dataset<T>& rows = result.testing.rows() >= 30 ? result.testing : result.training;
    std::vector<ColumnImportance> columns = permutation_importance(
        result.model, detail::sample_rows(rows, 2000, seed), {.seed = seed}, result.metric);
    for (ColumnImportance& column : columns) {
        if (std::isnan(column.loss)) column.loss = detail::infinity;
    }
    detail::sort_by(columns, [](const ColumnImportance& column) { return -column.loss; });
    return columns;
}

/// How a model's prediction moves along one column.
struct LocalEffects {
    /// Ascending.
    std::vector<double> values = {};
    /// At each value, shifted so that their mean over the rows is the mean prediction.
    std::vector<double> predictions = {};
};

/// Accumulated local effects (Apley and Zhu, 2020), on up to 2,000 rows. A numeric column is cut at
/// its quantiles from 2% to 98%, and the rows of each interval are moved only across it. Setting
/// every row to every value would, among correlated columns, ask about rows that cannot exist.
template <Real T, Model<T> M>
LocalEffects local_effects(const M& model, const Dataset<T>& data, std::string_view column,
                           std::uint64_t seed = 0) {
    const Index j = data.schema().find(column);
    detail::require(!data.schema().column(j).categorical(), "the column '", column,
                    "' holds labels, but local effects need numbers");
    const Dataset<T> sample = detail::sample_rows(data, 2000, seed);
    const auto cell = [&](Index i) -> double { return sample.features()(i, j); };
    detail::List<Index> order = detail::first_indices(sample.rows());
    std::erase_if(order, [&](Index i) { return std::isnan(cell(i)); });
    if (order.empty()) return {};
    detail::sort_by(order, cell);
    const auto mean_at = [&](std::span<const Index> rows, double value) -> double {
        const Dataset<T> part = sample.select_rows(rows);
        RowMatrix<T> moved = part.features();
        moved.col(j).setConstant(static_cast<T>(value));
        return detail::predict_all(model, part.with_features(std::move(moved), part.schema()))
            .mean();
    };

    LocalEffects curve{{cell(order[order.size() / 50])}, {0}};
    double total = 0;
    for (Index percent = 6; percent < 100; percent += 4) {
        const double low = curve.values.back(), high = cell(order[order.size() * percent / 100]);
        if (high > low) {
            const std::span<const Index> inside(std::ranges::lower_bound(order, low, {}, cell),
                                                std::ranges::upper_bound(order, high, {}, cell));
            const double rise = mean_at(inside, high) - mean_at(inside, low);
            curve.values.push_back(high);
            curve.predictions.push_back(curve.predictions.back() + rise);
        }
        total += curve.predictions.back();
    }
    const double shift = detail::predict_all(model, sample).mean() - total / 25;
    for (double& prediction : curve.predictions) prediction += shift;
    return curve;
}

/// A model's formula with the fewest digits, from 3, that change its error on the complete rows of
/// `data` by at most 0.01%, or leave it under a millionth (of the target's variance, for absolute
/// error) and well under that of the formula before it on the front.
template <Real T>
Formula readable_formula(const SymbolicModel<T>& model, const Dataset<T>& data) {
    const Dataset<T> rows = detail::sample_rows(data.drop_missing(), 2000, 0);
    if (rows.rows() == 0) return model.expression();
    const bool relative = model.error_scale() == ErrorScale::relative;
    const auto error_of = [&](const Formula& formula) {
        const SymbolicModel<T> alone(model.encoding(), {{formula}});
        return relative ? alone.relative_error_on(rows) : alone.error_on(rows);
    };
    const double error = error_of(model.expression());
    double negligible = std::pow(1e-3 * (relative ? 1 : rows.target_summary().deviation), 2);
    if (model.chosen() > 0) {
        const Formula& before = model.front().begin()[model.chosen() - 1].formula;
        negligible = std::min(negligible, error_of(before) / 2);
    }
    for (int digits = 3; digits < 17; ++digits) {
        Formula rounded = model.expression().rounded(digits);
        const double its_error = error_of(rounded);
        if (its_error <= negligible || std::abs(its_error - error) <= 1e-4 * error) return rounded;
    }
    return model.expression();
}

}  // namespace ockham
