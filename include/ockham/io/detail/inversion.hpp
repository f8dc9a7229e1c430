#pragma once

// Reads a calibration curve backwards: a grid brackets each solution, and bisection finds it.

#include <ockham/io/inverse_forecaster.hpp>

#include <map>

namespace ockham {

template <Real T>
InverseForecaster<T>::InverseForecaster(Forecaster<T> forecaster, const std::string& column,
                                        std::string target)
    : forward_(std::move(forecaster)) {
    std::vector<Column> needed = forward_.columns().columns();
    unknown_ = std::ranges::find(needed, column, &Column::name) - needed.begin();
    detail::require(unknown_ < std::ssize(needed), "cannot solve for '", column,
                    "', which the model does not read");
    detail::require(!needed.data()[unknown_].categorical(), "cannot solve for '", column,
                    "', which holds labels");
    const ColumnSummary& seen = forward_.columns().summary(unknown_);
    detail::require(seen.low < seen.high, "cannot solve for '", column,
                    "', which had only one value in training");
    needed.data()[unknown_].name = std::move(target);
    columns_ = Schema(std::move(needed));
    lay_grid(seen.low, seen.high);
}

template <Real T>
Forecast InverseForecaster<T>::predict(const Dataset<T>& data, std::optional<double> level) const {
    RowMatrix<T> rows = detail::align<T>(columns_, data, detail::Missing::allow).view();
    const Eigen::VectorXd measured = rows.col(unknown_).template cast<double>();
    const detail::List<Reading> readings = locate(rows, measured, level);
    const auto solve = [&](Bracket Reading::* which, std::optional<double> coverage) {
        return bisect(rows, measured, readings, which, coverage);
    };
    Forecast result{{solve(&Reading::root, {})}};
    if (level) result.lower = solve(&Reading::lower, level).cwiseMin(result.estimate);
    if (level) result.upper = solve(&Reading::upper, level).cwiseMax(result.estimate);

    rows.col(unknown_) = result.estimate.template cast<T>();
    const Forecast check = forward_.predict_aligned({rows.data(), rows.rows(), rows.cols()});
    for (Index i = 0; i < rows.rows(); ++i) {
        const bool solved = !std::isnan(result.estimate[i]);
        if (std::isnan(measured[i])) {
            result.flags.push_back({i, RowFlag::Kind::missing, unknown_});
        } else if (!solved) {
            result.flags.push_back({i, readings[i].failure});
        }
        for (RowFlag flag : std::ranges::equal_range(check.flags, i, {}, &RowFlag::row)) {
            if (flag.column == unknown_ && !solved) continue;
            if (flag.column == unknown_) flag.column = -1;
            result.flags.push_back(flag);
        }
    }
    return result;
}

template <Real T>
void InverseForecaster<T>::lay_grid(double low, double high) {
    const double span = high - low, least = low > 0 ? low : span * 1e-9;
    for (int k = 0; k <= 256; ++k) {
        grid_.push_back(std::lerp(low, high, k / 256.0));
        if (low >= 0 && k > 0 && k < 256 && high > 30 * least)
            grid_.push_back(least * std::pow(high / least, k / 256.0));
    }
    for (int k = -16; k <= 20; ++k) {
        grid_.push_back(low - span * std::exp2(k / 2.0));
        grid_.push_back(high + span * std::exp2(k / 2.0));
        if (low > 0 && low < span) grid_.push_back(low * std::exp2(k - 21));
    }
    std::ranges::sort(grid_);
    grid_.erase(std::unique(grid_.begin(), grid_.end()), grid_.end());
    low_ = std::ranges::lower_bound(grid_, low) - grid_.begin();
    high_ = std::ranges::lower_bound(grid_, high) - grid_.begin();
}

template <Real T>
InverseForecaster<T>::Trace InverseForecaster<T>::trace_of(const RowMatrix<T>& rows, Index row,
                                                           std::optional<double> level) const {
    RowMatrix<T> points = rows.row(row).replicate(grid_.size(), 1);
    for (Index k = 0; k < grid_.size(); ++k) points(k, unknown_) = static_cast<T>(grid_[k]);
    Trace trace{forward_.predict_aligned({points.data(), points.rows(), points.cols()}, level)};
    const Eigen::VectorXd& f = trace.estimate;
    const auto follow = [&](Index k, Index step, Index end) {
        const bool rising = f[k] > f[k - step];
        while (k != end && (rising ? f[k + step] > f[k] : f[k + step] < f[k])) k += step;
        return k;
    };
    trace.first = follow(low_, -1, 0);
    trace.last = follow(high_, 1, grid_.size() - 1);
    return trace;
}

template <Real T>
detail::List<Index> InverseForecaster<T>::crossings(const Eigen::VectorXd& f, double y, Index first,
                                                    Index last) {
    detail::List<Index> found;
    for (Index k = first; k < last; ++k) {
        const bool passes = (f[k] < y && y <= f[k + 1]) || (f[k] > y && y >= f[k + 1]);
        if (passes || (k == first && f[k] == y)) found.push_back(k);
    }
    return found;
}

template <Real T>
InverseForecaster<T>::Reading InverseForecaster<T>::read(const Trace& trace, double y) const {
    detail::List<Index> steps = crossings(trace.estimate, y, low_, high_);
    if (steps.empty()) steps = crossings(trace.estimate, y, trace.first, trace.last);
    if (steps.size() > 1) return {.failure = RowFlag::Kind::not_monotone};
    if (steps.empty()) return {};
    const Index step = steps[0];
    Reading reading{{grid_[step], grid_[step + 1]}};
    if (trace.lower.size() == 0) return reading;
    const auto end = [&](Index k, Index way, Index limit) -> Bracket {
        while (trace.lower[k] <= y && y <= trace.upper[k]) {
            const double open = static_cast<double>(way) * detail::infinity;
            if (k == limit) return {open, open};
            k += way;
        }
        return {grid_[k - way], grid_[k]};
    };
    reading.lower = end(step, -1, trace.first);
    reading.upper = end(step + 1, 1, trace.last);
    return reading;
}

template <Real T>
detail::List<typename InverseForecaster<T>::Reading> InverseForecaster<T>::locate(
    const RowMatrix<T>& rows, const Eigen::VectorXd& measured, std::optional<double> level) const {
    std::map<std::vector<T>, detail::List<Index>> alike;
    for (Index i = 0; i < rows.rows(); ++i) {
        std::vector<T> others(rows.row(i).begin(), rows.row(i).end());
        others.data()[unknown_] = 0;
        for (T& cell : others) cell = std::isnan(cell) ? std::numeric_limits<T>::max() : cell;
        alike[std::move(others)].push_back(i);
    }
    detail::List<Reading> readings(rows.rows());
    for (const auto& [others, members] : alike) {
        const Trace trace = trace_of(rows, members[0], level);
        for (const Index i : members) readings[i] = read(trace, measured[i]);
    }
    return readings;
}

template <Real T>
Eigen::VectorXd InverseForecaster<T>::bisect(RowMatrix<T> rows, const Eigen::VectorXd& measured,
                                             const detail::List<Reading>& readings,
                                             Bracket Reading::* which,
                                             std::optional<double> level) const {
    Eigen::VectorXd inner(rows.rows()), outer(rows.rows());
    for (Index i = 0; i < rows.rows(); ++i) {
        inner[i] = (readings[i].*which).inner;
        outer[i] = (readings[i].*which).outer;
    }
    using Sides = Eigen::Array<int, Eigen::Dynamic, 1>;
    const auto sides_at = [&](const Eigen::VectorXd& x) -> Sides {
        rows.col(unknown_) = x.array().isFinite().select(x, grid_[low_]).template cast<T>();
        const Forecast at =
            forward_.predict_aligned({rows.data(), rows.rows(), rows.cols()}, level);
        return (measured.array() > (level ? at.upper : at.estimate).array()).cast<int>() -
               (measured.array() < (level ? at.lower : at.estimate).array()).cast<int>();
    };
    const Sides outside = sides_at(outer);
    for (int halving = 0; halving < 48; ++halving) {
        const Eigen::VectorXd middle = inner / 2 + outer / 2;
        const Sides sides = sides_at(middle);
        for (Index i = 0; i < rows.rows(); ++i)
            (sides[i] == outside[i] ? outer : inner)[i] = middle[i];
    }
    return inner / 2 + outer / 2;
}

}  // namespace ockham
