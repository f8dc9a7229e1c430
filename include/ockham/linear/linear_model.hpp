#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/core/predictor.hpp>
#include <ockham/detail/linalg/linear_kernel.hpp>
#include <ockham/detail/simd/simd.hpp>
#include <ockham/prepare/one_hot.hpp>
#include <ockham/stats/summary.hpp>

namespace ockham {

/// intercept + Σ coefficient × term, where the terms are the one-hot encoded columns.
///
/// It is evaluated in double as level + Σ coefficient × (term - centre), about a point inside the
/// data, so that a large offset in a column does not cancel the digits of a prediction.
template <Real T>
class LinearModel : public Predictor<LinearModel<T>, T> {
    using Base = Predictor<LinearModel, T>;
    friend Base;

public:
    /// The parts of a linear function, with one slope and one centre for each term.
    struct Parts {
        Eigen::VectorXd slopes = {};
        double intercept = 0;
        /// The point that predictions are computed about. If empty, the origin.
        Eigen::VectorXd centre = {};
        /// The prediction at `centre`.
        double level = 0;
    };

    /// Checks that each term has a finite slope and centre.
    LinearModel(OneHotModel<T> terms, Parts given)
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

    /// The prediction where every term is 0.
    double intercept() const { return parts_.intercept; }
    /// One for each of `term_names()`, in the user's units. They are double for float data too.
    const Eigen::VectorXd& coefficients() const { return parts_.slopes; }
    /// The numeric columns' names, and `column=label` for each indicator.
    std::vector<std::string> term_names() const { return encoding_.output_schema().names(); }
    /// The coefficient of the term called `name`.
    double coefficient(std::string_view name) const {
        return parts_.slopes[encoding_.output_schema().find(name)];
    }
    /// The most that |intercept| + Σ |coefficient × term| can be within the training ranges.
    double magnitude() const {
        double sum = std::abs(intercept());
        for_each_term(
            [&](double slope, double low, double high) { sum += slope * std::max(-low, high); });
        return sum;
    }
    /// The digits that the coefficients need if predictions are to be worked out from them.
    int digits() const {
        double spread = 0;
        for_each_term([&](double slope, double low, double high) {
            spread = std::fmax(spread, slope * (high - low) / 4);
        });
        return detail::digits_to_predict(magnitude(), spread);
    }
    /// What the model was made from.
    const Parts& parts() const { return parts_; }
    /// How its columns become terms.
    const OneHotModel<T>& encoding() const { return encoding_; }
    /// What each level of a categorical column adds to `parts().level`, and last an unseen one.
    const Eigen::ArrayXd& level_effects(Index column) const { return effects_[column]; }

private:
    /// Calls `visit` with the absolute slope and the training range of each term.
    void for_each_term(const std::invocable<double, double, double> auto& visit) const {
        for (Index j = 0; j < this->schema().size(); ++j) {
            const ColumnSummary seen = this->schema().column(j).categorical()
                                           ? ColumnSummary{0, 1}
                                           : this->schema().summary(j);
            for (Index k = encoding_.first_output(j); k < encoding_.first_output(j + 1); ++k)
                visit(std::abs(parts_.slopes[k]), seen.low, seen.high);
        }
    }

    /// What each level code adds to a prediction, so that rows need not be encoded.
    void tabulate_levels() {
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

    T predict_row(const auto& row) const {
        double sum = 0;
        for (Index j = 0, cols = this->schema().size(); j < cols; ++j) {
            if (!effects_.empty() && effects_[j].size() > 0) {
                sum += effects_[j][static_cast<Index>(row(j))];
            } else {
                const Index k = encoding_.first_output(j);
                sum += (row(j) - parts_.centre[k]) * parts_.slopes[k];
            }
        }
        return static_cast<T>(parts_.level + sum);
    }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        if (!effects_.empty()) return Base::predict_rows(rows);
        auto out = detail::allocate<Eigen::VectorX<T>>(rows.rows());
        const Index cols = rows.cols();
        detail::parallel_chunks(
            rows.rows(), detail::rows_per_chunk(cols), [&](Index begin, Index end) {
                detail::dispatch<detail::LinearKernel, 32>(
                    rows.data(), detail::RowSet(begin, end), cols, parts_.centre.data(),
                    parts_.slopes.data(), parts_.level, out.data() + begin);
            });
        return out;
    }

    /// A cell that is not finite makes its prediction so, which saves a pass over the input.
    Eigen::VectorX<T> check_and_predict_rows(const RowsView<T>& rows) const {
        if (!effects_.empty()) return Base::check_and_predict_rows(rows);
        Eigen::VectorX<T> out = predict_rows(rows);
        if (!detail::all_finite(out.data(), out.size())) {
            detail::require_valid_rows(this->schema(), rows, detail::Missing::refuse);
        }
        return out;
    }

    /// Nothing if a cell is not finite, so that the usual way names it.
    std::optional<Eigen::VectorX<T>> predict_columns(const detail::ColumnsView<T>& table) const {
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

    OneHotModel<T> encoding_;
    Parts parts_;
    detail::List<Eigen::ArrayXd> effects_;  // empty when every column is numeric
};

}  // namespace ockham
