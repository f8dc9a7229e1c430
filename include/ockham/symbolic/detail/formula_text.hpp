#pragma once

// Checks, reads, writes and simplifies a `Formula`.

#include <ockham/symbolic/detail/factorize.hpp>
#include <ockham/symbolic/detail/parser.hpp>
#include <ockham/symbolic/detail/printer.hpp>
#include <ockham/symbolic/formula.hpp>

namespace ockham {

OCKHAM_INLINE Vocabulary::Vocabulary(const std::vector<std::string>& columns,
                                     std::vector<CustomFunction> functions) {
    detail::TextNumbers seen;
    for (const CustomFunction& custom : functions) {
        detail::require(detail::symbolic::is_identifier(custom.name) &&
                            !detail::symbolic::is_reserved(custom.name) && ++seen[custom.name] == 1,
                        "a custom function is named '", custom.name,
                        "', but needs an identifier that nothing else has");
        detail::require(!custom.unary != !custom.binary, "the custom function '", custom.name,
                        "' must set exactly one of unary and binary");
    }
    std::vector<std::string> names = detail::symbolic::identifiers_for(columns, functions);
    words_ = std::make_shared<const Words>(Words{std::move(names), std::move(functions)});
}

OCKHAM_INLINE Formula::Formula(const std::vector<FormulaNode>& postfix, Vocabulary words)
    : vocabulary_(std::move(words)) {
    detail::require(std::ssize(postfix) <= max_size, "the formula has ", postfix.size(),
                    " nodes, but may have at most ", max_size);
    detail::symbolic::Expression tree;
    Index operands = 0;
    for (const FormulaNode& node : postfix) {
        detail::require(is_known(node) && operands >= arity(node.operation), "node ", tree.size(),
                        " of the formula is not valid there");
        operands += 1 - arity(node.operation);
        tree.close(node.operation, node.index);
        if (node.operation != Operation::number) continue;
        tree.back() = {.fitted = node.fitted, .value = node.value};
    }
    detail::require(operands == 1, "the formula's nodes make ", operands, " trees, not one");
    nodes_ = std::move(tree);
}

OCKHAM_INLINE Formula Formula::parse(std::string_view text, const Vocabulary& words) {
    return {detail::symbolic::Parser(text, words.variables(), words.functions()).parse(), words};
}

OCKHAM_INLINE std::string Formula::text() const {
    return detail::symbolic::Printer(detail::symbolic::Notation::python, vocabulary_.variables(),
                                     vocabulary_.functions())(nodes());
}

OCKHAM_INLINE std::string Formula::latex() const {
    return detail::symbolic::Printer(detail::symbolic::Notation::latex, vocabulary_.variables(),
                                     vocabulary_.functions())(nodes());
}

OCKHAM_INLINE Formula Formula::simplified() const {
    const detail::symbolic::PrimitiveSet primitives{.customs = vocabulary_.functions()};
    return {detail::symbolic::Factorizer(primitives)(nodes()), vocabulary_};
}

OCKHAM_INLINE Formula Formula::rounded(int digits) const {
    detail::require(digits >= 1 && digits <= 17, "digits is ", digits,
                    ", but must be from 1 to 17");
    std::vector<FormulaNode> copy = nodes_;
    for (FormulaNode& node : copy) {
        if (node.fitted) node.value = detail::symbolic::round_to_digits(node.value, digits);
    }
    return {copy, vocabulary_};
}

OCKHAM_INLINE Index Formula::depth() const { return detail::symbolic::depth(nodes()); }

OCKHAM_INLINE Index Formula::parameter_count() const {
    return detail::symbolic::count_fitted(nodes());
}

OCKHAM_INLINE bool Formula::is_known(const FormulaNode& node) const {
    if (node.operation == Operation::number) return std::isfinite(node.value);
    if (node.operation == Operation::variable) {
        return node.index >= 0 && node.index < std::ssize(vocabulary_.variables());
    }
    if (!detail::symbolic::is_custom(node.operation))
        return node.operation < Operation::custom_unary;
    const detail::symbolic::Customs& customs = vocabulary_.functions();
    return node.index >= 0 && node.index < customs.size() &&
           arity(node.operation) == (customs[node.index].unary ? 1 : 2);
}

OCKHAM_INLINE bool Formula::is_constant() const {
    return !detail::symbolic::has_variables(nodes());
}

}  // namespace ockham
