#pragma once

// Formulas in a model file. They are kept in postfix, which no change to the parser can reread.

#include <ockham/family/field_reader.hpp>
#include <ockham/symbolic/detail/expression.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham::detail {

inline void require_known_functions(const Formula& formula, const char* fate) {
    if (!symbolic::any_of(formula.nodes(), [](const FormulaNode& node) {
            return symbolic::is_custom(node.operation);
        }))
        return;
    fail("the formula ", formula.text(), " calls a function of your own, so it cannot be ", fate);
}

inline Field save_formula(const Formula& formula) {
    require_known_functions(formula, "saved");
    return list_of(formula.nodes(), [](const FormulaNode& node) -> Fields {
        if (node.operation == Operation::variable) return {{"term", node.index}};
        if (node.operation == Operation::number)
            return {{"value", node.value}, {"fitted", node.fitted}};
        return {{"apply", name_of(node.operation)}};
    });
}

inline Formula load_formula(const FieldReader& postfix, const Vocabulary& words) {
    const auto node = [&](const FieldReader& entry) -> FormulaNode {
        if (entry.has("value"))
            return {.fitted = entry["fitted"].flag(), .value = entry["value"].number()};
        if (entry.has("term")) {
            const Index term = entry["term"].whole();
            entry["term"].expect(term < std::ssize(words.variables()), "one of the terms");
            return symbolic::variable(term);
        }
        const std::string name = entry["apply"].text();
        return {name == name_of(Operation::negate) ? Operation::negate : operation_named(name)};
    };
    return {postfix.each(node), words};
}

inline Fields save_scored_formula(const ScoredFormula& scored) {
    const auto pole = [](const Pole& one) -> Fields {
        return {{"zero_of", save_formula(one.zero_of)}, {"low", one.low}, {"high", one.high}};
    };
    const auto unit = [](const auto& of_node) -> Fields {
        return {{"node", of_node.first}, {"unit", of_node.second}};
    };
    return {{"error", scored.error},
            {"relative_error", scored.relative_error},
            {"has_pole", scored.has_pole},
            {"postfix", save_formula(scored.formula)},
            {"poles", list_of(scored.poles, pole)},
            {"units", list_of(scored.units, unit)}};
}

inline ScoredFormula load_scored_formula(const FieldReader& entry, const Vocabulary& words) {
    const auto pole = [&](const FieldReader& one) {
        return Pole{load_formula(one["zero_of"], words), one["low"].number(), one["high"].number()};
    };
    ScoredFormula scored{load_formula(entry["postfix"], words), entry["error"].number(),
                         entry["has_pole"].flag()};
    if (entry.has("relative_error")) scored.relative_error = entry["relative_error"].number();
    if (entry.has("poles")) scored.poles = entry["poles"].each(pole);
    if (!entry.has("units")) return scored;
    const FieldReader units = entry["units"];
    for (Index k = 0; k < units.size(); ++k) {
        const FieldReader node = units.at(k)["node"];
        node.expect(node.whole() < scored.formula.size(), "one of the nodes");
        scored.units[node.whole()] = units.at(k)["unit"].text();
    }
    return scored;
}

}  // namespace ockham::detail
