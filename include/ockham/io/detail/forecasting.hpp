#pragma once

#include <ockham/io/detail/model_needs.hpp>
#include <ockham/io/forecaster.hpp>

namespace ockham {

namespace detail {

/// Takes rows through the steps, and calls `finish` with the last stage and what it is given.
template <Real T, class Finish>
void transform_and(const AnyModel<T>& model, Dataset<T> data, const Finish& finish) {
    try_stages(
        model,
        [&]<class Part>(const Part& part) {
            if constexpr (Transforms<Part>) data = part.transform(data);
        },
        [&](const auto& last) { finish(last, data); });
}

template <Real T>
bool has_poles(const AnyModel<T>& model) {
    bool found = false;
    try_stages(
        model, [](const auto& /*step*/) {},
        [&](const auto& last) {
            found = last.has_poles();
            for (const AnyModel<T>& inner : last.wrapped()) found = found || has_poles(inner);
        });
    return found;
}

/// Sets `near[positions[k]]` if row k of `given` is near a pole of the model, or of one that it
/// wraps.
template <Real T>
void mark_near_poles(const AnyModel<T>& model, const Dataset<T>& given,
                     const List<Index>& positions, List<bool>& near) {
    transform_and(model, given, [&](const auto& last, const Dataset<T>& data) {
        const auto inputs = align<T>(last.schema(), data, Missing::allow);
        for (Index k = 0; k < positions.size() && last.has_poles(); ++k) {
            if (last.near_pole(inputs.view().row(k).data())) near[positions[k]] = true;
        }
        for (const AnyModel<T>& inner : last.wrapped()) {
            if (has_poles(inner) && inner.schema().same_columns(last.schema()))
                mark_near_poles(inner, data, positions, near);
        }
    });
}

}  // namespace detail

template <Real T>
Forecaster<T>::Forecaster(AnyModel<T> model, Conformal held_out)
    : model_(std::move(model)), held_out_(std::move(held_out)) {
    const detail::ModelNeeds<T> needs(model_);
    read_ = needs.columns();
    model_reads_ = read_.size();
    takes_missing_ = needs.takes_missing();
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
    if (own == IntervalMethod::posterior) {
        // Its deviations follow the row already, and know nothing only of filled-in cells.
        method_ = own;
        IntervalShape shape = held_out_.shape();
        shape.size.factors.clear();
        held_out_ = Conformal(held_out_.count(), held_out_.errors(), std::move(shape));
    }
}

template <Real T>
Forecast Forecaster<T>::predict(const Dataset<T>& data, std::optional<double> level) const {
    return predict_aligned(detail::align<T>(columns_, data, detail::Missing::allow).view(), level,
                           data.weights());
}

template <Real T>
Forecast Forecaster<T>::predict_aligned(const RowsView<T>& rows, std::optional<double> level,
                                        const Eigen::VectorX<T>& weights) const {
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
        if (takes_missing_ ||
            detail::all_finite(rows.data() + i * rows.cols(), model_reads_, Missing::refuse))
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

template <Real T>
RowMatrix<T> Forecaster<T>::widened(const RowsView<T>& rows, std::span<const Index> chosen) const {
    RowMatrix<T> wide = RowMatrix<T>::Zero(std::ssize(chosen), model_.schema().size());
    for (Index i = 0; const Index row : chosen) {
        for (Index j = 0; j < rows.cols(); ++j) wide(i, read_[j]) = rows(row, j);
        ++i;
    }
    return wide;
}

template <Real T>
IntervalMethod Forecaster<T>::own_method() const {
    bool has_step = false, has_choice = false;
    IntervalMethod own = IntervalMethod::none;
    detail::try_stages(
        model_,
        [&]<class Part>(const Part&) { (detail::Transforms<Part> ? has_step : has_choice) = true; },
        [&](const auto& last) { own = last.interval_method(); });
    return has_choice || (has_step && own == IntervalMethod::band) ? IntervalMethod::none : own;
}

template <Real T>
Intervals Forecaster<T>::evaluate(const RowMatrix<T>& rows, const Eigen::VectorX<T>& weights,
                                  std::optional<double> level) const {
    if (!level) return {model_.predict(rows).template cast<double>()};
    const Dataset<T> given =
        detail::as_dataset<T>(model_.schema(), {rows.data(), rows.rows(), rows.cols()});
    if (method_ == IntervalMethod::conformal)
        return held_out_.around(given, model_.predict(rows).template cast<double>(), *level);
    Intervals found;
    detail::transform_and(model_, given, [&](const auto& last, const Dataset<T>& data) {
        const bool weighted = method_ == IntervalMethod::band && weights.size() > 0;
        found = last.intervals(weighted ? data.with_weights(weights) : data, *level, with_noise_);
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

template <Real T>
void Forecaster<T>::fill(const RowsView<T>& rows, const Eigen::VectorX<T>& weights,
                         std::span<const Index> batch, std::optional<double> level,
                         Forecast& result) const {
    if (batch.empty()) return;
    try {
        Eigen::VectorX<T> own_weights(weights.size() > 0 ? std::ssize(batch) : 0);
        for (Index k = 0; k < own_weights.size(); ++k) own_weights[k] = weights[batch.data()[k]];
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

template <Real T>
detail::List<bool> Forecaster<T>::near_poles(const RowsView<T>& rows,
                                             const Eigen::VectorXd& estimates) const {
    detail::List<bool> near(rows.rows(), false);
    if (!detail::has_poles(model_)) return near;
    detail::List<Index> predicted = detail::first_indices(rows.rows());
    std::erase_if(predicted, [&](Index i) { return std::isnan(estimates[i]); });
    const RowMatrix<T> wide = widened(rows, predicted);
    const Dataset<T> given =
        detail::as_dataset<T>(model_.schema(), {wide.data(), wide.rows(), wide.cols()});
    detail::mark_near_poles(model_, given, predicted, near);
    return near;
}

template <Real T>
void Forecaster<T>::flag(const RowsView<T>& rows, Index i, Forecast& result) const {
    using enum RowFlag::Kind;
    const bool predicted = !std::isnan(result.estimate[i]);
    for (Index j = 0; j < rows.cols(); ++j) {
        const double cell = rows(i, j);
        if (std::isnan(cell)) {
            if (!predicted || !columns_.covers(j, cell)) result.flags.push_back({i, missing, j});
        } else if (!columns_.covers(j, cell)) {
            const auto side = cell < columns_.summary(j).low ? below_range : above_range;
            result.flags.push_back({i, columns_.column(j).categorical() ? unseen_level : side, j});
        }
    }
    if (!predicted && !rows.row(i).hasNaN()) result.flags.push_back({i, undefined});
}

}  // namespace ockham
