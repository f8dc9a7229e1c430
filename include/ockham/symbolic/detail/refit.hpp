#pragma once

// The last step of a fit: a formula's numbers on all rows, and what is recorded about it.

#include <ockham/symbolic/detail/fitter.hpp>
#include <ockham/symbolic/detail/problem.hpp>
#include <ockham/symbolic/fixed_formula.hpp>

namespace ockham {
namespace detail::symbolic {

/// `formula` with its errors and poles on `terms`, which has a column for each of its variables.
template <Real T>
ScoredFormula scored_on(const Formula& formula, const Dataset<T>& terms, ErrorScale scale) {
    ScoredFormula scored{formula};
    const SymbolicModel<T> model(OneHotModel<T>(terms.schema(), false), {scored});
    scored.error = model.error_on(terms);
    if (scale == ErrorScale::relative) scored.relative_error = model.relative_error_on(terms);
    scored.has_pole =
        has_pole(formula.nodes(), box_of(terms.schema()), formula.vocabulary().functions());
    if (scored.has_pole) scored.poles = poles_of(formula, terms);
    return scored;
}

/// Refits the numbers of formulas, from their present values, to every row of numeric data.
class Refitter {
public:
    template <Real T>
    Refitter(const Dataset<T>& terms, ErrorScale scale, Customs customs)
        : scale_(scale),
          customs_(std::move(customs)),
          box_(box_of(terms.schema())),
          rows_(sample_of(terms, first_indices(terms.rows()),
                          Problem::unit_of(terms.target_summary()), scale)) {}

    /// A formula keeps its old numbers if the new ones would give it its first pole.
    Expression operator()(const Expression& formula, Index steps) const {
        if (count_fitted(formula) == 0) return formula;
        const FitLimits limits{.steps = steps, .tolerance = 1e-5, .floor = 1e-30, .damping = 1e-8};
        Fitter<double> fitter(customs_);
        Expression refitted = formula;
        const double error = fitter(refitted, rows_, Form::whole, limits).error;
        // The predictions of a fit that is off by half say little about the size of the noise.
        for (int pass = 0; scale_ == ErrorScale::relative && error < 0.25 && pass < 2; ++pass) {
            fitter(refitted, relative_to(refitted), Form::whole, limits);
        }
        const bool worse = has_pole(refitted, box_, customs_) && !has_pole(formula, box_, customs_);
        return worse ? formula : refitted;
    }

private:
    /// The rows, with each residual divided by the formula's prediction in place of the target.
    Sample<double> relative_to(const Expression& formula) const {
        Sample<double> rows = rows_.select(first_indices(rows_.rows()));
        for (Index i = 0; i < rows.rows(); ++i) {
            const double y = rows_.target()[i];
            const double divisor = relative_divisor(y, rows.value_of(formula, i, customs_));
            rows.set_target(i, y, rows_.root_weight()[i] * std::abs(y) / divisor);
        }
        return rows;
    }

    ErrorScale scale_;
    Customs customs_;
    Box box_;
    Sample<double> rows_;
};

/// Each of the model's variables among `terms`. The indicator of an absent level is 0.
template <Real T>
List<Expression> variables_in(const Schema& terms, const OneHotModel<T>& encoding) {
    const std::vector<std::string> names = terms.names();
    List<Expression> variables;
    for (const std::string& name : encoding.output_schema().names()) {
        const bool absent_level = encoding.level(variables.size()) >= 0 && !contains(names, name);
        variables.push_back(absent_level ? literal(0) : variable(terms.find(name)));
    }
    return variables;
}

}  // namespace detail::symbolic

template <Real T>
SymbolicModel<T> FixedFormula<T>::fit(const Dataset<T>& given) const {
    using namespace detail::symbolic;
    const Dataset<T> rows = detail::training_rows(given);
    const OneHotModel<T> encoding = OneHot{}.fit(rows);
    const Dataset<T> terms = encoding.transform(rows);
    const Vocabulary words(terms.names(), model.expression().vocabulary().functions());
    const ErrorScale scale = scales_to_try(model.error_scale(), terms).front();
    const detail::List<Expression> variables = variables_in(terms.schema(), model.encoding());
    const Refitter refit(terms, scale, words.functions());

    detail::List<ScoredFormula> front = model.front();
    parallel_for(front.size(), [&](Index k) {
        const Expression formula = substituted(front[k].formula.nodes(), variables);
        front[k] = scored_on(Formula(refit(formula, 20), words), terms, scale);
        front[k].units = model.front().begin()[k].units;
    });
    return {encoding, std::move(front), model.chosen(), model.stop_reason(), {}, scale};
}

}  // namespace ockham
