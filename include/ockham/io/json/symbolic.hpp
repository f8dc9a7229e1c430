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

template <Real T>
Value write(const SymbolicModel<T>& model) {
    const auto member = [](const ScoredFormula& scored) -> Value {
        require_known_functions(scored.formula, "saved");
        return {{"postfix", list_of(scored.formula.nodes(),
                                    [](const FormulaNode& node) { return write(node); })},
                {"error", number(scored.error)},
                {"has_pole", scored.has_pole}};
    };
    Value stage = write(model.encoding(), "symbolic");
    stage["variables"] = model.expression().vocabulary().variables();
    stage["front"] = list_of(model.front(), member);
    stage["chosen"] = model.chosen();
    write_statistics(model.statistics(), stage);
    stage["stop_reason"] = name_of(model.stop_reason(), stop_names);
    return stage;
}

template <Real T>
SymbolicModel<T> read_symbolic(const Field& stage, const Schema& columns) {
    const Vocabulary words(stage["variables"].each(&Field::text));
    const auto node = [&](const Field& entry) {
        return read_node(entry, std::ssize(words.variables()));
    };
    const auto member = [&](const Field& entry) {
        return ScoredFormula{{entry["postfix"].each(node), words},
                             entry["error"].number(),
                             entry["has_pole"].flag()};
    };
    return {read_encoding<T>(stage, columns), stage["front"].each(member), stage["chosen"].whole(),
            read_stop(stage), read_statistics(stage)};
}

}  // namespace ockham::detail::json
