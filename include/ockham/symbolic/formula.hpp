#pragma once

#include <ockham/symbolic/detail/parser.hpp>
#include <ockham/symbolic/detail/printer.hpp>
#include <ockham/symbolic/detail/rebalance.hpp>

#include <memory>

namespace ockham {

/// The variables and custom functions that formulas refer to by position. Copies are cheap.
class Vocabulary {
public:
    /// Variables are named after `columns`, made into identifiers.
    Vocabulary(const std::vector<std::string>& columns = {},
               std::vector<CustomFunction> functions = {}) {
        detail::TextNumbers seen;
        for (const CustomFunction& custom : functions) {
            detail::require(detail::gp::is_identifier(custom.name) &&
                                !detail::gp::is_reserved(custom.name) && ++seen[custom.name] == 1,
                            "a custom function is named '", custom.name,
                            "', but needs an identifier that nothing else has");
            detail::require(!custom.unary != !custom.binary, "the custom function '", custom.name,
                            "' must set exactly one of unary and binary");
        }
        std::vector<std::string> names = detail::gp::identifiers_for(columns, functions);
        words_ = std::make_shared<const Words>(Words{std::move(names), std::move(functions)});
    }
    /// The same from the listed names.
    Vocabulary(std::initializer_list<std::string> columns) : Vocabulary(std::vector(columns)) {}

    /// The identifiers, in the columns' order.
    const std::vector<std::string>& variables() const { return words_->variables; }
    /// The custom functions.
    const detail::gp::Customs& functions() const { return words_->functions; }

private:
    struct Words {
        std::vector<std::string> variables;
        detail::gp::Customs functions;
    };
    std::shared_ptr<const Words> words_;
};

/// An expression in named variables. Its text and LaTeX mean what `operator()` computes.
class Formula {
public:
    /// The most nodes that a formula may have.
    static constexpr Index max_size = detail::gp::most_nodes;

    /// From postfix nodes, which are checked.
    Formula(const std::vector<FormulaNode>& postfix, Vocabulary words)
        : vocabulary_(std::move(words)) {
        detail::require(std::ssize(postfix) <= max_size, "the formula has ", postfix.size(),
                        " nodes, but may have at most ", max_size);
        Index operands = 0;
        for (const FormulaNode& node : postfix) {
            detail::require(is_known(node) && operands >= arity(node.operation), "node ",
                            nodes_.size(), " of the formula is not valid there");
            operands += 1 - arity(node.operation);
            nodes_.close(node.operation, node.index);
            if (node.operation != Operation::number) continue;
            nodes_.back() = {.fitted = node.fitted, .value = node.value};
        }
        detail::require(operands == 1, "the formula's nodes make ", operands, " trees, not one");
    }

    /// Reads what `text` writes. It also takes `^`, `pow`, `ln`, `arcsin` and `square`.
    static Formula parse(std::string_view text, const Vocabulary& words) {
        return {detail::gp::Parser(text, words.variables(), words.functions()).parse(), words};
    }

    /// Infix that Python and SymPy read, with every digit of each number.
    std::string text() const { return print(Notation::python); }
    /// The same for LaTeX's math mode.
    std::string latex() const { return print(Notation::latex); }
    /// The value at a point with one entry for each variable. NaN where it is undefined.
    double operator()(std::span<const double> point) const {
        detail::require(point.size() == vocabulary_.variables().size(), "the formula has ",
                        vocabulary_.variables().size(), " variables, but was given ", point.size());
        return detail::gp::evaluate(
            nodes_, [&](Index j) { return point.data()[j]; }, vocabulary_.functions());
    }
    double operator()(std::initializer_list<double> point) const {
        return (*this)(std::span(point.begin(), point.size()));
    }

    /// A formula that is no larger and, wherever this one is defined, equal up to rounding.
    Formula simplified() const {
        const detail::gp::Language language{.customs = vocabulary_.functions()};
        return {detail::gp::Rebalancer(language)(nodes_), vocabulary_};
    }

    /// With its fitted numbers rounded to some significant digits, and so another function.
    Formula rounded(int digits) const {
        detail::require(digits >= 1 && digits <= 17, "digits is ", digits,
                        ", but must be from 1 to 17");
        std::vector<FormulaNode> copy = nodes_;
        for (FormulaNode& node : copy) {
            if (node.fitted) node.value = detail::gp::round_to_digits(node.value, digits);
        }
        return {copy, vocabulary_};
    }

    /// The number of nodes: operations, variables and numbers.
    Index size() const { return nodes_.size(); }
    /// The nodes on the longest path from the root to a leaf.
    Index depth() const { return detail::gp::depth(nodes_); }
    /// The numbers that were fitted.
    Index parameter_count() const { return detail::gp::count_fitted(nodes_); }
    /// In postfix order.
    std::span<const FormulaNode> nodes() const { return nodes_; }
    /// What the nodes' positions refer to.
    const Vocabulary& vocabulary() const { return vocabulary_; }

private:
    using Notation = detail::gp::Notation;

    bool is_known(const FormulaNode& node) const {
        if (node.operation == Operation::number) return std::isfinite(node.value);
        if (node.operation == Operation::variable) {
            return node.index >= 0 && node.index < std::ssize(vocabulary_.variables());
        }
        if (!detail::gp::is_custom(node.operation)) return node.operation < Operation::custom_unary;
        const detail::gp::Customs& customs = vocabulary_.functions();
        return node.index >= 0 && node.index < customs.size() &&
               arity(node.operation) == (customs[node.index].unary ? 1 : 2);
    }

    std::string print(Notation notation) const {
        return detail::gp::Printer(notation, vocabulary_.variables(),
                                   vocabulary_.functions())(nodes_);
    }

    Vocabulary vocabulary_;
    detail::gp::Expression nodes_;
};

}  // namespace ockham
