#pragma once

// Formulas in a model file. They are kept in postfix, which no change to the parser can reread.

#include <ockham/io/json/curve.hpp>

namespace ockham::detail::json {

inline Value write(const FormulaNode& node) {
    if (node.operation == Operation::variable) return {{"term", node.index}};
    if (node.operation == Operation::number)
        return {{"value", node.value}, {"fitted", node.fitted}};
    return {{"apply", name_of(node.operation)}};
}

inline FormulaNode read_node(const Field& entry, Index terms) {
    if (entry.has("value"))
        return {.fitted = entry["fitted"].flag(), .value = entry["value"].number()};
    if (entry.has("term")) {
        entry["term"].expect(entry["term"].whole() < terms, "one of the terms");
        return gp::variable(entry["term"].whole());
    }
    const std::string name = entry["apply"].text();
    return {name == name_of(Operation::negate) ? Operation::negate : operation_named(name)};
}

inline Value write(const Formula& formula) {
    require_known_functions(formula, "saved");
    return list_of(formula.nodes(), [](const FormulaNode& node) { return write(node); });
}

inline Formula read_formula(const Field& postfix, const Vocabulary& words) {
    const auto node = [&](const Field& entry) {
        return read_node(entry, std::ssize(words.variables()));
    };
    return {postfix.each(node), words};
}

inline Value write(const ScoredFormula& scored) {
    const auto pole = [](const Pole& one) -> Value {
        return {
            {"zero_of", write(one.zero_of)}, {"low", number(one.low)}, {"high", number(one.high)}};
    };
    Value units = Value::array();
    for (const auto& [node, unit] : scored.units) units.push_back({{"node", node}, {"unit", unit}});
    return {
        {"postfix", write(scored.formula)},     {"error", number(scored.error)},
        {"has_pole", scored.has_pole},          {"relative_error", number(scored.relative_error)},
        {"poles", list_of(scored.poles, pole)}, {"units", units}};
}

inline ScoredFormula read_scored_formula(const Field& entry, const Vocabulary& words) {
    const auto pole = [&](const Field& one) {
        return Pole{read_formula(one["zero_of"], words), one["low"].number(), one["high"].number()};
    };
    ScoredFormula scored{read_formula(entry["postfix"], words), entry["error"].number(),
                         entry["has_pole"].flag()};
    if (entry.has("relative_error")) scored.relative_error = entry["relative_error"].number();
    if (entry.has("poles")) scored.poles = entry["poles"].each(pole);
    for (Index k = 0; entry.has("units") && k < entry["units"].size(); ++k) {
        const Field one = entry["units"].at(k);
        one["node"].expect(one["node"].whole() < scored.formula.size(), "one of the nodes");
        scored.units[one["node"].whole()] = one["unit"].text();
    }
    return scored;
}

template <Real T>
Value write(const SymbolicModel<T>& model) {
    Value stage = write(model.encoding(), "symbolic");
    stage["variables"] = model.expression().vocabulary().variables();
    stage["front"] =
        list_of(model.front(), [](const ScoredFormula& member) { return write(member); });
    stage["chosen"] = model.chosen();
    write_statistics(model.statistics(), stage);
    stage["stop_reason"] = name_of(model.stop_reason(), stop_names);
    stage["error_scale"] = ockham::name_of(model.error_scale());
    return stage;
}

template <Real T>
SymbolicModel<T> read_symbolic(const Field& stage, const Schema& columns) {
    const Vocabulary words(stage["variables"].each(&Field::text));
    const auto member = [&](const Field& entry) { return read_scored_formula(entry, words); };
    const ErrorScale scale = stage.has("error_scale")
                                 ? stage["error_scale"].named<ErrorScale>(error_scale_names)
                                 : ErrorScale::absolute;
    return {read_encoding<T>(stage, columns), stage["front"].each(member),
            stage["chosen"].whole(),          read_stop(stage),
            read_statistics(stage),           scale};
}

}  // namespace ockham::detail::json
