#pragma once

#include <ockham/io/detail/model_needs.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham {

/// A reason to doubt a row's prediction.
struct RowFlag {
    enum class Kind {
        below_range,
        above_range,
        unseen_level,
        /// A gap where training had none, or that the model cannot take.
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
    explicit Forecaster(AnyModel<T> model, Conformal held_out = {})
        : model_(std::move(model)), held_out_(std::move(held_out)), needs_(model_) {
        read_ = needs_.columns();
        for (const Column& column : held_out_.shape().size.columns.columns()) {
            const Index j = model_.schema().find(column.name);
            detail::require(model_.schema().column(j).categorical() == column.categorical(),
                            "the held-out errors have another kind of column '", column.name,
                            "' than the model");
            if (std::ranges::count(read_, j) == 0) read_.push_back(j);
        }
        std::vector<Column> read;
        std::vector<ColumnSummary> summaries;
        for (const Index j : read_) {
            read.push_back(model_.schema().column(j));
            summaries.push_back(model_.schema().summary(j));
        }
        columns_ = Schema(std::move(read), std::move(summaries));
        if (held_out_.count() > 0) method_ = IntervalMethod::conformal;
        const IntervalMethod own = own_method();
        if (held_out_.shape().classical && (own == IntervalMethod::exact || held_out_.count() == 0))
            method_ = own;
    }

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
        return std::isfinite(held_out_.margin(level)) || method_ == IntervalMethod::exact ||
               method_ == IntervalMethod::band;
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
    Forecast predict(const Dataset<T>& data, std::optional<double> level = {}) const {
        return predict_aligned(detail::align<T>(columns_, data, detail::Missing::allow).view(),
                               level, data.weights());
    }

    /// The same for rows that have exactly `columns()`.
    Forecast predict_aligned(const RowsView<T>& rows, std::optional<double> level = {},
                             const Eigen::VectorX<T>& weights = {}) const {
        detail::require_width(columns_, rows.cols());
        detail::require_valid_rows(columns_, rows, detail::Missing::allow);
        detail::require(weights.size() == 0 || weights.size() == rows.rows(), "there are ",
                        weights.size(), " weights for ", rows.rows(), " rows");
        if (level) require_intervals(*level);
        const auto unknown = [](Index count) -> Eigen::VectorXd {
            return Eigen::VectorXd::Constant(count, detail::not_a_number);
        };
        const Index bounded = level ? rows.rows() : 0;
        Forecast result{{unknown(rows.rows()), unknown(bounded), unknown(bounded)}};
        detail::List<Index> usable;
        for (Index i = 0; i < rows.rows(); ++i) {
            if (needs_.takes_gaps() || !rows.row(i).head(needs_.columns().size()).hasNaN())
                usable.push_back(i);
        }
        fill(rows, weights, usable, level, result);
        const detail::List<bool> risky = near_poles(rows, result.estimate);
        for (Index i = 0; i < rows.rows(); ++i) {
            flag(rows, i, result);
            if (risky[i]) result.flags.push_back({i, RowFlag::Kind::near_pole});
        }
        return result;
    }

    /// Rows of `columns()` with all of the model's, where those that it ignores hold 0.
    RowMatrix<T> widened(const RowsView<T>& rows, std::span<const Index> chosen) const {
        RowMatrix<T> wide = RowMatrix<T>::Zero(std::ssize(chosen), model_.schema().size());
        for (Index i = 0; const Index row : chosen) {
            for (Index j = 0; j < rows.cols(); ++j) wide(i, read_[j]) = rows(row, j);
            ++i;
        }
        return wide;
    }

private:
    /// The intervals that the model has without held-out errors. They are too narrow after a search
    /// or tuning, and a curve's band allows for no step either.
    IntervalMethod own_method() const {
        bool has_step = false, has_choice = false;
        IntervalMethod own = IntervalMethod::none;
        detail::try_stages(
            model_,
            [&]<class Part>(const Part&) {
                (detail::Transforms<Part> ? has_step : has_choice) = true;
            },
            [&](const auto& last) { own = last.interval_method(); });
        return has_choice || (has_step && own == IntervalMethod::band) ? IntervalMethod::none : own;
    }

    /// Takes rows through the steps, and calls `finish` with the last stage and what it is given.
    template <class Finish>
    void through_steps(Dataset<T> data, const Finish& finish) const {
        detail::try_stages(
            model_,
            [&]<class Part>(const Part& part) {
                if constexpr (detail::Transforms<Part>) data = part.transform(data);
            },
            [&](const auto& last) { finish(last, data); });
    }

    Intervals evaluate(const RowMatrix<T>& rows, const Eigen::VectorX<T>& weights,
                       std::optional<double> level) const {
        if (!level) return {model_.predict(rows).template cast<double>()};
        const Dataset<T> given =
            detail::as_dataset<T>(model_.schema(), {rows.data(), rows.rows(), rows.cols()});
        if (method_ == IntervalMethod::conformal)
            return held_out_.around(given, model_.predict(rows).template cast<double>(), *level);
        Intervals found;
        through_steps(given, [&](const auto& last, const Dataset<T>& data) {
            const bool weighted = method_ == IntervalMethod::band && weights.size() > 0;
            found =
                last.intervals(weighted ? data.with_weights(weights) : data, *level, with_noise_);
        });
        if (method_ == IntervalMethod::band) return found;
        // The formula takes a filled-in cell for a measured one.
        const IntervalShape& shape = held_out_.shape();
        const Eigen::ArrayXd extra = shape.size.at(given, found.estimate) - 1;
        const Eigen::ArrayXd wider = extra * (found.upper - found.estimate).array();
        found.lower = (found.lower.array() - wider).max(shape.floor);
        found.upper = (found.upper.array() + wider).max(shape.floor);
        return found;
    }

    /// A step refuses a whole batch for one row, so a refused batch is halved to find that row.
    void fill(const RowsView<T>& rows, const Eigen::VectorX<T>& weights,
              std::span<const Index> batch, std::optional<double> level, Forecast& result) const {
        if (batch.empty()) return;
        try {
            Eigen::VectorX<T> own_weights(weights.size() > 0 ? std::ssize(batch) : 0);
            for (Index k = 0; k < own_weights.size(); ++k)
                own_weights[k] = weights[batch.data()[k]];
            const Intervals found = evaluate(widened(rows, batch), own_weights, level);
            for (Index k = 0; k < found.estimate.size(); ++k) {
                const Index row = batch.data()[k];
                if (!std::isfinite(found.estimate[k])) continue;
                result.estimate[row] = found.estimate[k];
                if (!level) continue;
                result.lower[row] = found.lower[k];
                result.upper[row] = found.upper[k];
            }
        } catch (const Error&) {
            if (batch.size() == 1) return;
            fill(rows, weights, batch.first(batch.size() / 2), level, result);
            fill(rows, weights, batch.subspan(batch.size() / 2), level, result);
        }
    }

    /// For each row, whether it has a prediction and is near a pole of a formula.
    detail::List<bool> near_poles(const RowsView<T>& rows, const Eigen::VectorXd& estimates) const {
        detail::List<bool> near(rows.rows(), false);
        bool has_poles = false;
        detail::try_stages(
            model_, [](const auto& /*step*/) {},
            [&](const auto& last) { has_poles = last.has_poles(); });
        if (!has_poles) return near;
        detail::List<Index> predicted = detail::first_indices(rows.rows());
        std::erase_if(predicted, [&](Index i) { return std::isnan(estimates[i]); });
        const RowMatrix<T> wide = widened(rows, predicted);
        const Dataset<T> given =
            detail::as_dataset<T>(model_.schema(), {wide.data(), wide.rows(), wide.cols()});
        through_steps(given, [&](const auto& last, const Dataset<T>& data) {
            const auto inputs = detail::align<T>(last.schema(), data, Missing::allow);
            for (Index k = 0; k < predicted.size(); ++k)
                near[predicted[k]] = last.near_pole(inputs.view().row(k).data());
        });
        return near;
    }

    void flag(const RowsView<T>& rows, Index i, Forecast& result) const {
        using enum RowFlag::Kind;
        const bool predicted = !std::isnan(result.estimate[i]);
        for (Index j = 0; j < rows.cols(); ++j) {
            const double cell = rows(i, j);
            if (std::isnan(cell)) {
                if (!predicted || !columns_.covers(j, cell))
                    result.flags.push_back({i, missing, j});
            } else if (!columns_.covers(j, cell)) {
                const auto side = cell < columns_.summary(j).low ? below_range : above_range;
                result.flags.push_back(
                    {i, columns_.column(j).categorical() ? unseen_level : side, j});
            }
        }
        if (!predicted && !rows.row(i).hasNaN()) result.flags.push_back({i, undefined});
    }

    AnyModel<T> model_;
    Conformal held_out_;
    detail::ModelNeeds<T> needs_;
    detail::List<Index> read_;  // the model's columns, and then any that only its intervals read
    Schema columns_;
    IntervalMethod method_ = IntervalMethod::none;
    bool with_noise_ = true;
};

}  // namespace ockham
