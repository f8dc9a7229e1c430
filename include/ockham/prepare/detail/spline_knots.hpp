#pragma once

#include <ockham/prepare/splines.hpp>

namespace ockham {

namespace detail {

OCKHAM_INLINE CardinalSplines::CardinalSplines(List<double> at) : knots_(std::move(at)) {
    const Index count = knots_.size();
    require(count >= 2, "a spline has ", count, " knots, but needs at least 2");
    for (Index k = 1; k < count; ++k) {
        require(gap(k - 1) > 0, "the knot ", knots_[k], " follows ", knots_[k - 1],
                ", but knots must be finite and ascending");
    }
    // Slopes match at knot k if h₋ m₋ + 2 (h₋ + h) m + h m₊ = 6 × (the change in chord slope),
    // for second derivatives m that are 0 at the ends. The system is tridiagonal.
    bends_ = List<List<double>>(count, List<double>(count));
    List<double> pivots(count, infinity);
    for (Index k = 1; k + 1 < count; ++k) {
        const double before = gap(k - 1), after = gap(k), ratio = before / pivots[k - 1];
        bends_[k][k - 1] = 6 / before;
        bends_[k][k] = -6 / before - 6 / after;
        bends_[k][k + 1] = 6 / after;
        for (Index j = 0; j < count; ++j) bends_[k][j] -= ratio * bends_[k - 1][j];
        pivots[k] = 2 * (before + after) - ratio * before;
    }
    for (Index k = count - 2; k > 0; --k) {
        for (Index j = 0; j < count; ++j)
            bends_[k][j] = (bends_[k][j] - gap(k) * bends_[k + 1][j]) / pivots[k];
    }
}

}  // namespace detail

template <Real T>
Schema SplinesModel<T>::outputs(const Schema& columns,
                                const std::vector<std::vector<double>>& all_knots) {
    detail::require(std::ssize(all_knots) == columns.size(), "there are ", all_knots.size(),
                    " lists of knots for ", columns.size(), " columns");
    std::vector<Column> made;
    for (Index j = 0; const std::vector<double>& at : all_knots) {
        const Column& column = columns.column(j++);
        detail::require(at.empty() || !column.categorical(), "column '", column.name,
                        "' is categorical, but a spline needs numbers");
        if (at.empty()) made.push_back(column);
        for (std::size_t k = 1; k < at.size(); ++k)
            made.push_back({"ns(" + column.name + "," + std::to_string(k) + ")"});
    }
    return Schema(std::move(made));
}

template <Real T>
SplinesModel<T> Splines::fit(const Dataset<T>& given) const {
    detail::require(degrees_of_freedom >= 1, "Splines.degrees_of_freedom is ", degrees_of_freedom,
                    ", but must be at least 1");
    const Dataset<T> data = detail::step_rows(given);
    detail::List<Index> chosen;
    for (const std::string& name : columns) chosen.push_back(data.schema().find(name));
    for (Index j = 0; columns.empty() && j < data.cols(); ++j) {
        if (!data.schema().column(j).categorical()) chosen.push_back(j);
    }
    const auto each =
        static_cast<double>(knots.empty() ? degrees_of_freedom : std::ssize(knots) - 1);
    detail::require_basis_fits(
        static_cast<double>(data.cols()) + (each - 1) * static_cast<double>(chosen.size()),
        data.rows());
    detail::List<std::vector<double>> all_knots(data.cols());
    detail::parallel_chunks(data.cols(), detail::columns_per_chunk(data.rows()),
                            [&](Index begin, Index end) {
                                for (const Index j : chosen) {
                                    if (j >= begin && j < end)
                                        all_knots[j] = knots.empty() ? quantiles(data, j) : knots;
                                }
                            });
    return {data.schema(), all_knots};
}

template <Real T>
std::vector<double> Splines::quantiles(const Dataset<T>& data, Index column) const {
    if (!(data.schema().summary(column).deviation > 0)) return {};
    detail::List<double> values;
    values.reserve(data.rows());
    for (Index i = 0; i < data.rows(); ++i) {
        if (!std::isnan(data.features()(i, column))) values.push_back(data.features()(i, column));
    }
    Index settled = 0;  // the values before this rank are the lowest, and the last two asked
                        // for are in place
    const auto at_rank = [&](Index rank) {
        double* const first = values.data();
        if (rank >= settled) std::nth_element(first + settled, first + rank, first + values.size());
        settled = std::max(settled, rank + 1);
        return values[rank];
    };
    std::vector<double> found;
    for (Index k = 0; k <= degrees_of_freedom; ++k) {
        const Index position = k * (values.size() - 1);
        const Index below = position / degrees_of_freedom, part = position % degrees_of_freedom;
        double knot = at_rank(below);
        if (part > 0)
            knot += (at_rank(below + 1) - knot) * static_cast<double>(part) /
                    static_cast<double>(degrees_of_freedom);
        if (found.empty() || knot > found.back()) found.push_back(knot);
    }
    return found;
}

}  // namespace ockham
