#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/core/predictor.hpp>
#include <ockham/prepare/one_hot.hpp>
#include <ockham/symbolic/curve_statistics.hpp>
#include <ockham/symbolic/error_scale.hpp>
#include <ockham/symbolic/formula.hpp>

#include <map>

namespace ockham {

namespace detail::symbolic {

/// The column that a formula's variable comes from.
template <Real T>
Index column_of(Index variable, const OneHotModel<T>& encoding) {
    Index j = 0;
    while (encoding.first_output(j + 1) <= variable) ++j;
    return j;
}

}  // namespace detail::symbolic

/// The points at which a part of a formula is 0, and the formula unbounded or undefined.
struct Pole {
    /// That part, such as a denominator.
    Formula zero_of;
    /// A point is near the pole if the part lies between these. They leave out all but the nearest
    /// 1% of the training rows on each side, and are infinite on a side that had none.
    double low = -detail::infinity;
    double high = detail::infinity;
};

/// A formula, and how well it fits.
struct ScoredFormula {
    Formula formula;
    /// The weighted mean squared error of its predictions for the training rows.
    double error = detail::not_a_number;
    /// Whether it may be unbounded, or is undefined, somewhere in the training columns' ranges.
    bool has_pole = false;
    /// The weighted mean of (residual / target)², if it was fitted on the relative scale.
    double relative_error = detail::not_a_number;
    /// Where it is unbounded or undefined, as far as a part of it that is 0 there can be named.
    std::vector<Pole> poles = {};
    /// After a search with units, that of each number that is not pure, by its place in `nodes()`.
    std::map<Index, std::string> units = {};
};

/// A front of formulas, one of which predicts. Their variables are the one-hot encoded columns.
/// Predictions are computed in double, and are NaN or infinite where the formula is.
template <Real T>
class SymbolicModel : public Predictor<SymbolicModel<T>, T> {
    using Base = Predictor<SymbolicModel, T>;
    friend Base;

public:
    /// Checks the formulas against the terms. The one at `position` predicts.
    SymbolicModel(OneHotModel<T> terms, std::vector<ScoredFormula> formulas, Index position = 0,
                  StopReason reason = StopReason::converged, CurveStatistics numbers = {},
                  ErrorScale scale = ErrorScale::absolute);

    /// The chosen formula as infix that SymPy reads, with every digit of each number.
    std::string formula() const { return expression().text(); }
    /// The chosen formula for LaTeX's math mode.
    std::string latex() const { return expression().latex(); }
    /// The chosen formula.
    const Formula& expression() const { return front_[chosen_].formula; }
    /// Its fitted numbers.
    Index parameter_count() const { return expression().parameter_count(); }

    /// The formulas that are worth listing, smallest first, each more accurate than the last.
    const std::vector<ScoredFormula>& front() const { return front_; }
    /// The position in `front()` of the formula that predicts.
    Index chosen() const { return chosen_; }
    /// The model that predicts with another member of the front. Standard errors stay behind.
    SymbolicModel choose(Index position) const;
    /// The text of each member. As `Symbolic::starts`, they resume the search.
    std::vector<std::string> formulas() const;

    /// The chosen formula with its fitted numbers rounded, and the error of that on `data`.
    ScoredFormula rounded(int digits, const Dataset<T>& data) const;

    /// The weighted mean squared error on `data`; infinite if a prediction is not a number.
    double error_on(const Dataset<T>& data) const;

    /// The weighted mean of (residual / target)² on `data`; infinite if one is not a number.
    double relative_error_on(const Dataset<T>& data) const;

    /// Whether the fit took the noise to be absolute or relative.
    ErrorScale error_scale() const { return error_scale_; }

    /// The units of the chosen formula's numbers.
    const std::map<Index, std::string>& units() const { return front_[chosen_].units; }

    /// Those of the chosen formula.
    const std::vector<Pole>& poles() const { return front_[chosen_].poles; }
    /// Whether a row is nearer to one of them than almost all training rows were. `row(j)` is the
    /// cell of the model's column j.
    bool near_pole(const auto& row) const {
        for (const Pole& pole : poles()) {
            const double value = value_at(pole.zero_of, row);
            if (value == 0 || (pole.low < value && value < pole.high)) return true;
        }
        return false;
    }

    /// Why the fit stopped.
    StopReason stop_reason() const { return stop_reason_; }
    /// Those of a `CurveFit`, in the order in which its formula names them. After a guided search,
    /// the chosen formula's fitted numbers, as c1, c2, ... from left to right.
    const std::vector<FittedParameter>& parameters() const { return statistics_.parameters; }
    /// What the fit says about the formula's numbers.
    const CurveStatistics& statistics() const { return statistics_; }
    /// The value of the parameter called `name`.
    double parameter(std::string_view name) const {
        return parameters().data()[statistics_.find(name)].value;
    }
    /// How its columns become terms.
    const OneHotModel<T>& encoding() const { return encoding_; }

private:
    const detail::symbolic::Customs& functions() const {
        return expression().vocabulary().functions();
    }

    double term(const auto& row, Index k) const {
        return encoding_.value(k, sources_[k], row(sources_[k]));
    }

    double value_at(const Formula& part, const auto& row) const {
        const auto value_of = [&](Index k) { return term(row, k); };
        return detail::symbolic::evaluate(part.nodes(), value_of, functions());
    }

    T predict_row(const auto& row) const { return static_cast<T>(value_at(expression(), row)); }

    Eigen::VectorXd gradient_row(const T* row) const;

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const;

    std::optional<Eigen::VectorX<T>> predict_columns(const detail::ColumnsView<T>& table) const;

    /// Gathers only the variables that the formula reads.
    Eigen::VectorX<T> predict_table(const detail::Strided<T>& table, Index rows) const;

    OneHotModel<T> encoding_;
    detail::List<ScoredFormula> front_;
    Index chosen_;
    StopReason stop_reason_;
    CurveStatistics statistics_;
    ErrorScale error_scale_;
    detail::List<Index> sources_;  // the column of each variable
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/prediction.hpp>
#endif
