#pragma once

#include <ockham/io/model_needs.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham {

/// Where prediction intervals come from.
enum class IntervalMethod {
    none,
    /// Student's t with each row's leverage: for least squares whose terms the target did not
    /// choose.
    exact,
    conformal
};

/// A reason to doubt a row's prediction.
struct RowFlag {
    enum class Kind {
        below_range,
        above_range,
        unseen_level,
        /// A gap where training had none, or that the model cannot take.
        missing,
        /// The model has no finite value at the row, as with the logarithm of 0.
        undefined
    };

    Index row = 0;
    Kind kind = Kind::undefined;
    /// A position in `Forecaster::columns()`; -1 for `undefined`.
    Index column = -1;
    bool operator==(const RowFlag&) const = default;
};

/// The kind in a word or two, such as "below range".
inline std::string_view describe(RowFlag::Kind kind) {
    constexpr std::string_view words[] = {"below range", "above range", "unseen level", "missing",
                                          "undefined"};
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
        std::vector<Column> read;
        std::vector<ColumnSummary> summaries;
        for (const Index j : needs_.columns()) {
            read.push_back(model_.schema().column(j));
            summaries.push_back(model_.schema().summary(j));
        }
        columns_ = Schema(std::move(read), std::move(summaries));
        if (held_out_.count() > 0) method_ = IntervalMethod::conformal;
        if (is_plain_least_squares()) method_ = IntervalMethod::exact;
    }

    /// The columns that rows must have.
    const Schema& columns() const { return columns_; }
    /// What its intervals are made from.
    IntervalMethod interval_method() const { return method_; }

    /// Refuses a level at which there would be no finite intervals.
    void require_intervals(double level) const {
        const double margin = held_out_.margin(level);
        detail::require(method_ != IntervalMethod::none,
                        "the model has no held-out errors, so it cannot give intervals");
        detail::require(method_ == IntervalMethod::exact || std::isfinite(margin), "the errors on ",
                        held_out_.count(), " held-out rows are too few for intervals of level ",
                        level, ": lower the level, or fit on more rows");
    }

    /// Predicts and flags each row, with intervals for a new observation if `level` is given.
    /// Columns are matched by name and levels by label.
    Forecast predict(const Dataset<T>& data, std::optional<double> level = {}) const {
        return predict_aligned(detail::align<T>(columns_, data, detail::Missing::allow).view(),
                               level);
    }

    /// The same for rows that have exactly `columns()`.
    Forecast predict_aligned(const RowsView<T>& rows, std::optional<double> level = {}) const {
        detail::require_width(columns_, rows.cols());
        detail::require_valid_rows(columns_, rows, detail::Missing::allow);
        if (level) require_intervals(*level);
        const auto unknown = [](Index count) -> Eigen::VectorXd {
            return Eigen::VectorXd::Constant(count, detail::not_a_number);
        };
        const Index bounded = level ? rows.rows() : 0;
        Forecast result{{unknown(rows.rows()), unknown(bounded), unknown(bounded)}};
        detail::List<Index> usable;
        for (Index i = 0; i < rows.rows(); ++i) {
            if (needs_.takes_gaps() || !rows.row(i).hasNaN()) usable.push_back(i);
        }
        fill(rows, usable, level, result);
        for (Index i = 0; i < rows.rows(); ++i) flag(rows, i, result);
        return result;
    }

    /// Rows of `columns()` with all of the model's, where those that it ignores hold 0.
    RowMatrix<T> widened(const RowsView<T>& rows, std::span<const Index> chosen) const {
        RowMatrix<T> wide = RowMatrix<T>::Zero(std::ssize(chosen), model_.schema().size());
        for (Index i = 0; const Index row : chosen) {
            for (Index j = 0; j < rows.cols(); ++j) wide(i, needs_.columns()[j]) = rows(row, j);
            ++i;
        }
        return wide;
    }

private:
    /// After a search or tuning, t intervals are too narrow.
    bool is_plain_least_squares() const {
        bool plain = true, has_freedom = false;
        const auto look = [&]<class Part>(const Part& part) {
            if (std::same_as<Part, Tuning> || std::same_as<Part, ColumnChoice>) plain = false;
            if constexpr (requires { part.solution(); })
                has_freedom = part.residual_degrees_of_freedom() > 0;
        };
        for (const detail::Stage& stage : detail::stages_of(model_)) {
            if (!detail::visit_stage<T>(stage, look)) return false;
        }
        return plain && has_freedom;
    }

    Intervals evaluate(const RowMatrix<T>& rows, std::optional<double> level) const {
        Intervals found;
        if (!level || method_ == IntervalMethod::conformal) {
            found.estimate = model_.predict(rows).template cast<double>();
            return level ? held_out_.around(found.estimate, *level) : found;
        }
        Dataset<T> data =
            detail::as_dataset<T>(model_.schema(), {rows.data(), rows.rows(), rows.cols()});
        detail::visit_stages(model_, "given exact intervals", [&](const auto& part) {
            if constexpr (requires { part.output_schema(); }) {
                data = part.transform(data);
            } else if constexpr (requires { part.solution(); }) {
                found = part.prediction_intervals(data, *level);
            }
        });
        return found;
    }

    /// A step refuses a whole batch for one row, so a refused batch is halved to find that row.
    void fill(const RowsView<T>& rows, std::span<const Index> batch, std::optional<double> level,
              Forecast& result) const {
        if (batch.empty()) return;
        try {
            const Intervals found = evaluate(widened(rows, batch), level);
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
            fill(rows, batch.first(batch.size() / 2), level, result);
            fill(rows, batch.subspan(batch.size() / 2), level, result);
        }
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
    Schema columns_;
    IntervalMethod method_ = IntervalMethod::none;
};

}  // namespace ockham
