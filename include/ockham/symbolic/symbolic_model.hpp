#pragma once

#include <ockham/core/detail/memory.hpp>
#include <ockham/core/limits.hpp>
#include <ockham/core/predictor.hpp>
#include <ockham/prepare/one_hot.hpp>
#include <ockham/stats/metrics.hpp>
#include <ockham/symbolic/curve_statistics.hpp>
#include <ockham/symbolic/detail/evaluator.hpp>
#include <ockham/symbolic/error_scale.hpp>
#include <ockham/symbolic/poles.hpp>

#include <map>

namespace ockham {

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
                  ErrorScale scale = ErrorScale::absolute)
        : Base(terms.schema()),
          encoding_(std::move(terms)),
          front_(std::move(formulas)),
          chosen_(position),
          stop_reason_(reason),
          statistics_(std::move(numbers)),
          error_scale_(scale) {
        detail::require(chosen_ >= 0 && chosen_ < front_.size(), "formula ", chosen_,
                        " is chosen, but the front has ", front_.size());
        const Index count = encoding_.output_schema().size();
        for (const ScoredFormula& member : front_) {
            const Index variables = std::ssize(member.formula.vocabulary().variables());
            detail::require(variables == count, "a formula has ", variables, " variables for ",
                            count, " terms");
        }
        for (Index j = 0; j < this->schema().size(); ++j) {
            sources_.resize(encoding_.first_output(j + 1));
            std::fill(sources_.begin() + encoding_.first_output(j), sources_.end(), j);
        }
    }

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
    SymbolicModel choose(Index position) const {
        return {encoding_,
                front_,
                position,
                stop_reason_,
                position == chosen_ ? statistics_ : CurveStatistics{},
                error_scale_};
    }
    /// The text of each member. As `Symbolic::starts`, they resume the search.
    std::vector<std::string> formulas() const {
        std::vector<std::string> texts;
        for (const ScoredFormula& member : front_) texts.push_back(member.formula.text());
        return texts;
    }

    /// The chosen formula with its fitted numbers rounded, and the error of that on `data`.
    ScoredFormula rounded(int digits, const Dataset<T>& data) const {
        ScoredFormula result{expression().rounded(digits)};
        result.error = SymbolicModel(encoding_, {result}).error_on(data);
        detail::gp::Box box;
        for (Index k = 0; k < sources_.size(); ++k) {
            const ColumnSummary& seen = this->schema().summary(sources_[k]);
            box.push_back(
                {encoding_.level(k) < 0 ? seen.low : 0, encoding_.level(k) < 0 ? seen.high : 1});
        }
        result.has_pole = detail::gp::has_pole(result.formula.nodes(), box, functions());
        return result;
    }

    /// The weighted mean squared error on `data`; infinite if a prediction is not a number.
    double error_on(const Dataset<T>& data) const {
        const Dataset<T> rows = detail::training_rows(data);
        const Eigen::VectorX<T> predicted = this->predict(rows);
        return predicted.allFinite() ? mse(rows.target(), predicted, rows.weights())
                                     : detail::infinity;
    }

    /// The weighted mean of (residual / target)² on `data`; infinite if one is not a number.
    double relative_error_on(const Dataset<T>& data) const {
        const Dataset<T> rows = detail::training_rows(data);
        const Eigen::VectorX<T> ratios = this->predict(rows).cwiseQuotient(rows.target());
        const Eigen::VectorX<T> ones = Eigen::VectorX<T>::Ones(rows.rows());
        return ratios.allFinite() ? mse(ones, ratios, rows.weights()) : detail::infinity;
    }

    /// Whether the fit took the noise to be absolute or relative.
    ErrorScale error_scale() const { return error_scale_; }

    /// The units of the chosen formula's numbers.
    const std::map<Index, std::string>& units() const { return front_[chosen_].units; }

    /// Those of the chosen formula.
    const std::vector<Pole>& poles() const { return front_[chosen_].poles; }
    /// Whether a row is nearer to one of them than almost all training rows were. `row(j)` is the
    /// cell of the model's column j.
    bool near_pole(const auto& row) const {
        return std::ranges::any_of(poles(), [&](const Pole& pole) {
            const double value = value_at(pole.zero_of, row);
            return value == 0 || (pole.low < value && value < pole.high);
        });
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
        const auto found = std::ranges::find(parameters(), name, &FittedParameter::name);
        detail::require(found != parameters().end(), "the formula has no parameter '", name, "'");
        return found->value;
    }
    /// How its columns become terms.
    const OneHotModel<T>& encoding() const { return encoding_; }

private:
    const detail::gp::Customs& functions() const { return expression().vocabulary().functions(); }

    double term(const auto& row, Index k) const {
        return encoding_.value(k, sources_[k], row(sources_[k]));
    }

    double value_at(const Formula& part, const auto& row) const {
        const auto value_of = [&](Index k) { return term(row, k); };
        return detail::gp::evaluate(part.nodes(), value_of, functions());
    }

    T predict_row(const auto& row) const { return static_cast<T>(value_at(expression(), row)); }

    Eigen::VectorX<T> predict_rows(const RowsView<T>& rows) const {
        if (rows.rows() < detail::gp::row_step) return Base::predict_rows(rows);
        return predict_table(detail::Strided<T>(rows), rows.rows());
    }

    std::optional<Eigen::VectorX<T>> predict_columns(const detail::ColumnsView<T>& table) const {
        if (table.rows() < detail::gp::row_step || this->schema().has_categories() ||
            !detail::all_finite(table, detail::Missing::refuse))
            return std::nullopt;
        return predict_table(detail::Strided<T>(table), table.rows());
    }

    /// Gathers only the variables that the formula reads.
    Eigen::VectorX<T> predict_table(const detail::Strided<T>& table, Index rows) const {
        using namespace detail::gp;
        Expression nodes = expression().nodes();
        const detail::List<Index> used = renumber_variables(nodes);
        auto out = detail::allocate<Eigen::VectorX<T>>(rows);
        detail::parallel_chunks(rows, 8 * block_rows, [&](Index begin, Index end) {
            Evaluator<double> evaluator(functions());
            evaluator.start(nodes, block_rows, false);
            detail::List<double> block(used.size() * block_rows);
            for (Index first = begin; first < end; first += block_rows) {
                const Index count = std::min(block_rows, end - first);
                for (Index k = 0; k < used.size(); ++k) {
                    const Index j = sources_[used[k]];
                    const T* cells = table.data + first * table.down + j * table.across;
                    double* values = &block[k * block_rows];
                    for (Index i = 0; i < count; ++i) values[i] = cells[i * table.down];
                    for (Index i = 0; encoding_.level(used[k]) >= 0 && i < count; ++i)
                        values[i] = encoding_.value(used[k], j, cells[i * table.down]);
                }
                evaluator.run(block.data(), detail::round_up(count, row_step));
                std::transform(evaluator.result(), evaluator.result() + count, &out[first],
                               [](double value) { return static_cast<T>(value); });
            }
        });
        return out;
    }

    OneHotModel<T> encoding_;
    detail::List<ScoredFormula> front_;
    Index chosen_;
    StopReason stop_reason_;
    CurveStatistics statistics_;
    ErrorScale error_scale_;
    detail::List<Index> sources_;  // the column of each variable
};

}  // namespace ockham
