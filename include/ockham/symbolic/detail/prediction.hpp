#pragma once

// The predictions of a `SymbolicModel` for whole tables, and their errors.

#include <ockham/core/detail/memory.hpp>
#include <ockham/stats/metrics.hpp>
#include <ockham/symbolic/detail/evaluator.hpp>
#include <ockham/symbolic/detail/interval_arithmetic.hpp>
#include <ockham/symbolic/detail/slopes.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham {

template <Real T>
SymbolicModel<T>::SymbolicModel(OneHotModel<T> terms, std::vector<ScoredFormula> formulas,
                                Index position, StopReason reason, CurveStatistics numbers,
                                ErrorScale scale)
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
        detail::require(variables == count, "a formula has ", variables, " variables for ", count,
                        " terms");
    }
    for (Index j = 0; j < this->schema().size(); ++j) {
        sources_.resize(encoding_.first_output(j + 1));
        std::fill(sources_.begin() + encoding_.first_output(j), sources_.end(), j);
    }
}

template <Real T>
SymbolicModel<T> SymbolicModel<T>::choose(Index position) const {
    return {encoding_,
            front_,
            position,
            stop_reason_,
            position == chosen_ ? statistics_ : CurveStatistics{},
            error_scale_};
}

template <Real T>
std::vector<std::string> SymbolicModel<T>::formulas() const {
    std::vector<std::string> texts;
    for (const ScoredFormula& member : front_) texts.push_back(member.formula.text());
    return texts;
}

template <Real T>
ScoredFormula SymbolicModel<T>::rounded(int digits, const Dataset<T>& data) const {
    ScoredFormula result{expression().rounded(digits)};
    result.error = SymbolicModel(encoding_, {result}).error_on(data);
    detail::symbolic::Box box;
    for (Index k = 0; k < sources_.size(); ++k) {
        const ColumnSummary& seen = this->schema().summary(sources_[k]);
        box.push_back(
            {encoding_.level(k) < 0 ? seen.low : 0, encoding_.level(k) < 0 ? seen.high : 1});
    }
    result.has_pole = detail::symbolic::has_pole(result.formula.nodes(), box, functions());
    return result;
}

template <Real T>
double SymbolicModel<T>::error_on(const Dataset<T>& data) const {
    const Dataset<T> rows = detail::training_rows(data);
    const Eigen::VectorX<T> predicted = this->predict(rows);
    return predicted.allFinite() ? mse(rows.target(), predicted, rows.weights()) : detail::infinity;
}

template <Real T>
double SymbolicModel<T>::relative_error_on(const Dataset<T>& data) const {
    const Dataset<T> rows = detail::training_rows(data);
    const Eigen::VectorX<T> ratios = this->predict(rows).cwiseQuotient(rows.target());
    const Eigen::VectorX<T> ones = Eigen::VectorX<T>::Ones(rows.rows());
    return ratios.allFinite() ? mse(ones, ratios, rows.weights()) : detail::infinity;
}

template <Real T>
Eigen::VectorXd SymbolicModel<T>::gradient_row(const T* row) const {
    const auto value_of = [&](Index k) { return term([row](Index j) { return row[j]; }, k); };
    return encoding_.input_gradient(
        row, detail::symbolic::gradient_at(expression().nodes(), sources_.size(), value_of,
                                           functions()));
}

template <Real T>
Eigen::VectorX<T> SymbolicModel<T>::predict_rows(const RowsView<T>& rows) const {
    if (rows.rows() < detail::symbolic::row_step) return Base::predict_rows(rows);
    return predict_table(detail::Strided<T>(rows), rows.rows());
}

template <Real T>
std::optional<Eigen::VectorX<T>> SymbolicModel<T>::predict_columns(
    const detail::ColumnsView<T>& table) const {
    if (table.rows() < detail::symbolic::row_step || this->schema().has_categories() ||
        !detail::all_finite(table, detail::Missing::refuse))
        return std::nullopt;
    return predict_table(detail::Strided<T>(table), table.rows());
}

template <Real T>
Eigen::VectorX<T> SymbolicModel<T>::predict_table(const detail::Strided<T>& table,
                                                  Index rows) const {
    using namespace detail::symbolic;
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

}  // namespace ockham
