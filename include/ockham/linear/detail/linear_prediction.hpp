#pragma once

// How a linear model is checked, and predicts many rows.

#include <ockham/core/detail/memory.hpp>
#include <ockham/detail/linalg/linear_kernel.hpp>
#include <ockham/linear/linear_model.hpp>
#include <ockham/stats/summary.hpp>

namespace ockham {

template <Real T>
[[OCKHAM_COLD]] LinearModel<T>::LinearModel(OneHotModel<T> terms, Parts given)
    : Base(terms.schema()), encoding_(std::move(terms)), parts_(std::move(given)) {
    const Index count = encoding_.output_schema().size();
    if (parts_.centre.size() == 0) {
        parts_.centre.setZero(count);
        parts_.level = parts_.intercept;
    }
    detail::require(parts_.slopes.size() == count && parts_.centre.size() == count,
                    "a linear model has ", parts_.slopes.size(), " coefficients and ",
                    parts_.centre.size(), " centres for ", count, " terms");
    for (Index k = 0; k < count; ++k) {
        if (!std::isinf(parts_.slopes[k])) continue;
        detail::fail("the coefficient of '", encoding_.output_schema().column(k).name,
                     "' is beyond 1e308, but must be finite: give that column in other units");
    }
    detail::require(detail::all_finite(parts_.slopes.data(), count) &&
                        detail::all_finite(parts_.centre.data(), count) &&
                        std::isfinite(parts_.intercept) && std::isfinite(parts_.level),
                    "a linear model's coefficients must be finite");
    if (this->schema().has_categories()) tabulate_levels();
}

template <Real T>
double LinearModel<T>::magnitude() const {
    double sum = std::abs(intercept());
    for_each_term(
        [&](double slope, double low, double high) { sum += slope * std::max(-low, high); });
    return sum;
}

template <Real T>
int LinearModel<T>::digits() const {
    double spread = 0;
    for_each_term([&](double slope, double low, double high) {
        spread = std::fmax(spread, slope * (high - low) / 4);
    });
    return detail::digits_to_predict(magnitude(), spread);
}

template <Real T>
void LinearModel<T>::for_each_term(const std::function<void(double, double, double)>& visit) const {
    for (Index j = 0; j < this->schema().size(); ++j) {
        const ColumnSummary seen = this->schema().column(j).categorical()
                                       ? ColumnSummary{0, 1}
                                       : this->schema().summary(j);
        for (Index k = encoding_.first_output(j); k < encoding_.first_output(j + 1); ++k)
            visit(std::abs(parts_.slopes[k]), seen.low, seen.high);
    }
}

template <Real T>
void LinearModel<T>::tabulate_levels() {
    effects_.resize(this->schema().size());
    for (Index j = 0; j < effects_.size(); ++j) {
        const detail::List<double>& shares = this->schema().summary(j).shares;
        if (shares.empty()) continue;
        Eigen::ArrayXd effect = Eigen::ArrayXd::Zero(shares.size() + 1);
        double at_centre = 0, average = 0;
        for (Index k = encoding_.first_output(j); k < encoding_.first_output(j + 1); ++k) {
            effect[encoding_.level(k)] = parts_.slopes[k];
            at_centre += parts_.slopes[k] * parts_.centre[k];
            average += parts_.slopes[k] * shares[encoding_.level(k)];
        }
        for (Index code = 0; code < effect.size(); ++code) {
            if (!this->schema().covers(j, static_cast<double>(code))) effect[code] = average;
            effect[code] -= at_centre;
        }
        effects_[j] = std::move(effect);
    }
}

template <Real T>
Eigen::VectorX<T> LinearModel<T>::predict_rows(const RowsView<T>& rows) const {
    if (!effects_.empty()) return Base::predict_rows(rows);
    auto out = detail::allocate<Eigen::VectorX<T>>(rows.rows());
    const Index cols = rows.cols();
    detail::parallel_chunks(rows.rows(), detail::rows_per_chunk(cols), [&](Index begin, Index end) {
        detail::linear_function(rows.data(), detail::RowSet(begin, end), cols, parts_.centre.data(),
                                parts_.slopes.data(), parts_.level, out.data() + begin);
    });
    return out;
}

template <Real T>
Eigen::VectorX<T> LinearModel<T>::check_and_predict_rows(const RowsView<T>& rows) const {
    if (!effects_.empty()) return Base::check_and_predict_rows(rows);
    Eigen::VectorX<T> out = predict_rows(rows);
    if (!detail::all_finite(out.data(), out.size())) {
        detail::require_valid_rows(this->schema(), rows, detail::Missing::refuse);
    }
    return out;
}

template <Real T>
std::optional<Eigen::VectorX<T>> LinearModel<T>::predict_columns(
    const detail::ColumnsView<T>& table) const {
    using Kernel = detail::ColumnLinearKernel;
    const Index rows = table.rows(), parts = detail::divide_up(rows, Kernel::height);
    if (!effects_.empty() || rows < Kernel::tile) return std::nullopt;
    auto out = detail::allocate<Eigen::VectorX<T>>(rows);
    detail::parallel_chunks(parts, 1, [&](Index part, Index next) {
        const Index begin = rows * part / parts, end = rows * next / parts;
        detail::dispatch<Kernel, 32>(table.data() + begin, end - begin, table.cols(),
                                     table.outerStride(), parts_.centre.data(),
                                     parts_.slopes.data(), parts_.level, out.data() + begin);
    });
    if (!detail::all_finite(out.data(), rows)) return std::nullopt;
    return out;
}

}  // namespace ockham
