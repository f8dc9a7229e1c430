#pragma once

#include <ockham/io/forecaster.hpp>

namespace ockham {

/// Finds the value of one input at which a model predicts a measured target. Any other inputs are
/// taken from the row. The interval is the set of inputs whose prediction interval holds the
/// measurement, which for a straight line is Fieller's (Draper and Smith, 1998).
template <Real T = double>
class InverseForecaster {
public:
    /// Solves for the input called `column`. Rows hold the measurement in a feature called
    /// `target`.
    InverseForecaster(Forecaster<T> forecaster, const std::string& column,
                      std::string target = "y");

    /// The columns that rows must have: the model's, with the target in place of the unknown.
    const Schema& columns() const { return columns_; }

    /// The input for each row, which is NaN and flagged unless there is exactly one. An end of its
    /// interval is infinite if the curve is too flat on that side to set one.
    Forecast predict(const Dataset<T>& data, std::optional<double> level = {}) const;

private:
    /// Two inputs between which something changes. They are equal if there is nothing to look for.
    struct Bracket {
        double inner = detail::not_a_number;
        double outer = detail::not_a_number;
    };

    struct Reading {
        Bracket root = {}, lower = {}, upper = {};
        RowFlag::Kind failure = RowFlag::Kind::no_solution;
    };

    /// The model along the grid. Beyond the training range it counts only from `first` to `last`,
    /// where it goes on as it was going.
    struct Trace : Intervals {
        Index first = 0, last = 0;
    };

    /// Even and geometric steps in the training range, and growing ones to 1,000 ranges beyond it.
    void lay_grid(double low, double high);

    Trace trace_of(const RowMatrix<T>& rows, Index row, std::optional<double> level) const;

    /// The steps of the grid from `first` to `last` over which the curve reaches `y`. A run of
    /// points at exactly `y` counts once.
    static detail::List<Index> crossings(const Eigen::VectorXd& f, double y, Index first,
                                         Index last);

    Reading read(const Trace& trace, double y) const;

    /// Rows that agree in the other inputs share one trace.
    detail::List<Reading> locate(const RowMatrix<T>& rows, const Eigen::VectorXd& measured,
                                 std::optional<double> level) const;

    /// Halves one bracket of every row at once. It follows the curve itself or, with a level, the
    /// edge of the band that leaves the measurement out at the bracket's outer end.
    Eigen::VectorXd bisect(RowMatrix<T> rows, const Eigen::VectorXd& measured,
                           const detail::List<Reading>& readings, Bracket Reading::* which,
                           std::optional<double> level) const;

    Forecaster<T> forward_;
    Schema columns_;
    Index unknown_ = 0;
    detail::List<double> grid_;
    Index low_ = 0, high_ = 0;  // where the training range lies in the grid
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/detail/inversion.hpp>
#endif
