#pragma once

#include <ockham/symbolic/detail/refit.hpp>

namespace ockham {

/// A learner that keeps the formulas that a search found, and its choice among them.
template <Real T>
struct FixedFormula {
    SymbolicModel<T> model;

    /// Refits the fitted numbers from their present values, on the model's error scale. Columns and
    /// levels are matched by name, and `given` may have more of them than the model had.
    SymbolicModel<T> fit(const Dataset<T>& given) const {
        using namespace detail::gp;
        const Dataset<T> rows = detail::training_rows(given);
        const OneHotModel<T> encoding = OneHot{}.fit(rows);
        const Dataset<T> terms = encoding.transform(rows);
        const Vocabulary words(terms.names(), model.expression().vocabulary().functions());
        const ErrorScale scale = scales_to_try(model.error_scale(), terms).front();
        const detail::List<Expression> variables = variables_in(terms.schema());
        const Refitter refit(terms, scale, words.functions());

        detail::List<ScoredFormula> front = model.front();
        parallel_for(front.size(), [&](Index k) {
            const Expression formula = substituted(front[k].formula.nodes(), variables);
            front[k] = scored_on(Formula(refit(formula, 20), words), terms, scale);
            front[k].units = model.front().begin()[k].units;
        });
        return {encoding, std::move(front), model.chosen(), model.stop_reason(), {}, scale};
    }

private:
    /// Each of the model's variables among `terms`. The indicator of an absent level is 0.
    detail::List<detail::gp::Expression> variables_in(const Schema& terms) const {
        const std::vector<std::string> names = terms.names();
        detail::List<detail::gp::Expression> variables;
        for (const std::string& name : model.encoding().output_schema().names()) {
            const bool absent_level = model.encoding().level(variables.size()) >= 0 &&
                                      std::ranges::count(names, name) == 0;
            variables.push_back(absent_level ? detail::gp::literal(0)
                                             : detail::gp::variable(terms.find(name)));
        }
        return variables;
    }
};

template <Real T>
FixedFormula(SymbolicModel<T>) -> FixedFormula<T>;

}  // namespace ockham
