#pragma once

// When a short search gives up. On most tables no short formula competes with the flexible models,
// and that shows after a few rounds. Rounds are counted work, so a seed still fixes the result.

#include <ockham/symbolic/budgeted_symbolic.hpp>

namespace ockham {

namespace detail::symbolic {

/// The correlation of `residuals` between each of some rows and the nearest other row. It is near 0
/// for noise, and near 1 where a smooth function is still to be found. It counts as 0 beyond 10
/// columns, where no row is near another.
template <Real T>
double neighbor_correlation(const Dataset<T>& data, const Eigen::VectorX<T>& residuals) {
    if (data.cols() > 10) return 0;
    const RowsView<T> x = data.features();
    const auto squared_distance = [&](Index a, Index b) {
        double sum = 0;
        for (Index j = 0; j < x.cols(); ++j) {
            if (x(a, j) == x(b, j)) continue;
            const bool label = data.schema().column(j).categorical();
            const double step =
                label ? 2 : (x(a, j) - x(b, j)) / data.schema().summary(j).deviation;
            sum += step * step;
        }
        return sum;
    };
    constexpr Index queries = 256;
    const Index step = divide_up(data.rows(), 8192);
    double products = 0, squares = 0;
    for (Index q = 0; q < queries; ++q) {
        const auto row = static_cast<Index>(std::int64_t{q} * data.rows() / queries);
        const double own = residuals[row];
        double least = infinity, nearest = 0;
        for (Index other = 0; other < data.rows(); other += step) {
            const double distance = squared_distance(row, other);
            if (distance == 0 || distance >= least) continue;  // a copy of the row shares its noise
            least = distance;
            nearest = residuals[other];
        }
        products += 2 * own * nearest;
        squares += own * own + nearest * nearest;
    }
    return products / squares;
}

}  // namespace detail::symbolic

template <Real T>
SymbolicModel<T> BudgetedSymbolic::fit(const Dataset<T>& given) const {
    constexpr Index least_rounds = 6;
    const Dataset<T> data = detail::training_rows(given);
    const Index rounds = std::clamp<Index>(data.rows() / 240, 4, 32);
    const double variance = std::pow(data.target_summary().deviation, 2);
    detail::List<double> errors;
    const auto accurate_or_improving = [&](const Progress& now) {
        const double error = errors.emplace_back(now.best_error);
        return now.iteration < least_rounds || now.iteration == rounds || error < variance / 100 ||
               error < 0.8 * errors[errors.size() - 4];
    };
    Symbolic search{.max_size = 30,
                    .limits = {.iterations = rounds},
                    .progress = accurate_or_improving,
                    .seed = seed};
    SymbolicModel<T> model = search.fit(data);
    if (model.stop_reason() != StopReason::callback) return model;

    // A law that is hard to find leaves smooth residuals. Those of a poor fit are smooth on many
    // other tables too, so it takes more. The search then runs again, to the end.
    const Eigen::VectorX<T> residuals = data.target() - model.predict(data);
    const double smooth = errors.back() < variance / 4 ? 0.6 : 0.8;
    if (detail::symbolic::neighbor_correlation(data, residuals) > smooth) {
        search.progress = {};
        return search.fit(data);
    }
    return {model.encoding(),     model.front(),      model.chosen(),
            StopReason::patience, model.statistics(), model.error_scale()};
}

}  // namespace ockham
