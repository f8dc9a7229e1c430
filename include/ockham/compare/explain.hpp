#pragma once

#include <ockham/compare/comparison.hpp>
#include <ockham/compare/sampling.hpp>
#include <ockham/symbolic/symbolic_model.hpp>
#include <ockham/validate/permutation_importance.hpp>
#include <ockham/validate/split.hpp>

namespace ockham {

/// How much the chosen candidate's RMSE grows when each column is shuffled, the most first. So that
/// the test rows stay used once, it is refitted on three quarters of the training rows and scored
/// on up to 2,000 of the rest.
template <Real T>
std::vector<ColumnImportance> column_importance(const Comparison<T>& result,
                                                std::uint64_t seed = 0) {
    const auto [train, held_out] = split(result.training, HoldOut{0.25, seed});
    const std::optional<Index> rows = result.standing_of(result.chosen)->sampled_rows;
    std::vector<ColumnImportance> columns =
        permutation_importance(result.learner.fit(detail::sample_rows(train, rows, seed)),
                               detail::sample_rows(held_out, 2000, seed), {.seed = seed}, rmse);
    std::ranges::stable_sort(columns, std::greater{}, &ColumnImportance::loss);
    return columns;
}

/// A model's mean prediction as one column takes each of some values.
struct PartialDependence {
    /// Ascending; level codes for a categorical column.
    std::vector<double> values = {};
    std::vector<double> predictions = {};
};

/// Sets a column to each of up to 25 of its quantiles from 2% to 98%, and averages the predictions
/// over up to 200 rows (Friedman, 2001).
template <Real T, Model<T> M>
PartialDependence partial_dependence(const M& model, const Dataset<T>& data,
                                     std::string_view column, std::uint64_t seed = 0) {
    const Index j = data.schema().find(column);
    detail::List<T> sorted;
    for (const T value : data.features().col(j)) {
        if (!std::isnan(value)) sorted.push_back(value);
    }
    std::ranges::sort(sorted);
    const Dataset<T> sample = detail::sample_rows(data, 200, seed);
    PartialDependence curve;
    for (Index percent = 2; percent < 100 && !sorted.empty(); percent += 4) {
        const T value = sorted[sorted.size() * percent / 100];
        if (!curve.values.empty() && value == curve.values.back()) continue;
        RowMatrix<T> rows = sample.features();
        rows.col(j).setConstant(value);
        curve.values.push_back(value);
        curve.predictions.push_back(
            detail::predict_all(model, sample.with_features(std::move(rows), sample.schema()))
                .mean());
    }
    return curve;
}

/// A model's formula with the fewest digits, from 3, that raise its MSE on the complete rows of
/// `data` by at most 1%, or to a millionth of the target's variance.
template <Real T>
Formula readable_formula(const SymbolicModel<T>& model, const Dataset<T>& data) {
    const Dataset<T> rows = detail::sample_rows(data.drop_missing(), 2000, 0);
    if (rows.rows() == 0) return model.expression();
    const double allowed =
        std::max(1.01 * model.error_on(rows), std::pow(1e-3 * rows.target_summary().deviation, 2));
    for (int digits = 3; digits < 17; ++digits) {
        const ScoredFormula rounded = model.rounded(digits, rows);
        if (rounded.error <= allowed) return rounded.formula;
    }
    return model.expression();
}

}  // namespace ockham
