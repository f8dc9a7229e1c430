#pragma once

#include <ockham/compare/detail/knows_columns.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham {

/// A reason to doubt a row's prediction.
struct RowFlag {
    enum class Kind {
        below_range,
        above_range,
        unseen_level,
        /// A missing value where training had none, or that the model cannot take.
        missing,
        /// The model has no finite value at the row, as with the logarithm of 0.
        undefined,
        /// The row is nearer to a pole of the formula than almost all training rows were.
        near_pole,
        /// Read backwards, the model does not reach the measurement, or does so more than once.
        no_solution,
        not_monotone
    };

    Index row = 0;
    Kind kind = Kind::undefined;
    /// A position in `Forecaster::columns()`; -1 where no one column is at fault.
    Index column = -1;
    bool operator==(const RowFlag&) const = default;
};

/// The kind in a word or two, such as "below range".
inline std::string_view describe(RowFlag::Kind kind) {
    constexpr std::string_view words[] = {"below range", "above range", "unseen level",
                                          "missing",     "undefined",   "near a pole",
                                          "no solution", "not monotone"};
    return words[static_cast<int>(kind)];
}

/// Predictions, which are NaN where there is none. The bounds are empty unless a level was given.
struct Forecast : Intervals {
    /// In the order of the rows.
    std::vector<RowFlag> flags = {};
};

/// Applies a model to rows as they come: it needs only the columns that the model reads, and flags
/// a row that cannot be predicted instead of refusing them all.
template <Real T = double>
class Forecaster {
public:
    /// Takes a model, and its errors on held-out rows if there are any.
    explicit Forecaster(AnyModel<T> model, Conformal held_out = {});

    /// The same with intervals for a fitted curve itself, and not for a new observation.
    Forecaster of_true_curve() const {
        detail::require(method_ == IntervalMethod::band,
                        "confidence intervals need a fitted curve ",
                        "of independent rows, but the model's intervals are of another kind");
        Forecaster copy = *this;
        copy.with_noise_ = false;
        return copy;
    }

    /// The columns that rows must have.
    const Schema& columns() const { return columns_; }
    /// What its intervals are made from.
    IntervalMethod interval_method() const { return method_; }

    /// The errors that it was given.
    const Conformal& held_out() const { return held_out_; }

    /// Whether there are finite intervals of this level.
    bool has_intervals(double level) const {
        return std::isfinite(held_out_.margin(level)) ||
               (method_ != IntervalMethod::none && method_ != IntervalMethod::conformal);
    }

    /// Refuses a level at which there would be no finite intervals.
    void require_intervals(double level) const {
        if (has_intervals(level)) return;
        detail::require(method_ != IntervalMethod::none,
                        "the model has no held-out errors, so it cannot give intervals");
        detail::fail("the errors on ", held_out_.count(),
                     " held-out rows are too few for intervals of level ", level,
                     ": lower the level, or fit on more rows");
    }

    /// Predicts and flags each row, with intervals for a new observation if `level` is given.
    /// Columns are matched by name and levels by label. A fitted curve's band follows the rows'
    /// weights.
    Forecast predict(const Dataset<T>& data, std::optional<double> level = {}) const;

    /// The same for rows that have exactly `columns()`.
    Forecast predict_aligned(const RowsView<T>& rows, std::optional<double> level = {},
                             const Eigen::VectorX<T>& weights = {}) const;

    /// Rows of `columns()` with all of the model's, where those that it ignores hold 0.
    RowMatrix<T> widened(const RowsView<T>& rows, std::span<const Index> chosen) const;

private:
    /// The intervals that the model has without held-out errors. They are too narrow after a search
    /// or tuning, and a curve's band allows for no step either.
    IntervalMethod own_method() const;

    Intervals evaluate(const RowMatrix<T>& rows, const Eigen::VectorX<T>& weights,
                       std::optional<double> level) const;

    /// A step refuses a whole batch for one row, so a refused batch is halved to find that row.
    void fill(const RowsView<T>& rows, const Eigen::VectorX<T>& weights,
              std::span<const Index> batch, std::optional<double> level, Forecast& result) const;

    /// For each row, whether it has a prediction and is near a pole of a formula.
    detail::List<bool> near_poles(const RowsView<T>& rows, const Eigen::VectorXd& estimates) const;

    void flag(const RowsView<T>& rows, Index i, Forecast& result) const;

    AnyModel<T> model_;
    Conformal held_out_;
    detail::List<Index> read_;  // the model's columns, and then any that only its intervals read
    Index model_reads_ = 0;     // how many of those are the model's
    bool takes_missing_ = true;
    Schema columns_;
    IntervalMethod method_ = IntervalMethod::none;
    bool with_noise_ = true;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/detail/forecasting.hpp>
#endif
