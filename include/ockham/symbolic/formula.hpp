#pragma once

#include <ockham/symbolic/detail/point_evaluation.hpp>

#include <memory>

namespace ockham {

/// The variables and custom functions that formulas refer to by position. Copies are cheap.
class Vocabulary {
public:
    /// Variables are named after `columns`, made into identifiers.
    Vocabulary(const std::vector<std::string>& columns = {},
               std::vector<CustomFunction> functions = {});
    /// The same from the listed names.
    Vocabulary(std::initializer_list<std::string> columns) : Vocabulary(std::vector(columns)) {}

    /// The identifiers, in the columns' order.
    const std::vector<std::string>& variables() const { return words_->variables; }
    /// The custom functions.
    const detail::symbolic::Customs& functions() const { return words_->functions; }

private:
    struct Words {
        std::vector<std::string> variables;
        detail::symbolic::Customs functions;
    };
    std::shared_ptr<const Words> words_;
};

/// An expression in named variables. Its text and LaTeX mean what `operator()` computes.
class Formula {
public:
    /// The most nodes that a formula may have.
    static constexpr Index max_size = detail::symbolic::most_nodes;

    /// From postfix nodes, which are checked.
    Formula(const std::vector<FormulaNode>& postfix, Vocabulary words);

    /// Reads what `text` writes. It also takes `^`, `pow`, `ln`, `arcsin` and `square`.
    static Formula parse(std::string_view text, const Vocabulary& words);

    /// Infix that Python and SymPy read, with every digit of each number.
    std::string text() const;
    /// The same for LaTeX's math mode.
    std::string latex() const;
    /// The value at a point with one entry for each variable. NaN where it is undefined.
    double operator()(std::span<const double> point) const {
        detail::require(point.size() == vocabulary_.variables().size(), "the formula has ",
                        vocabulary_.variables().size(), " variables, but was given ", point.size());
        return detail::symbolic::evaluate(
            nodes(), [&](Index j) { return point.data()[j]; }, vocabulary_.functions());
    }
    double operator()(std::initializer_list<double> point) const {
        return (*this)(std::span(point.begin(), point.size()));
    }

    /// A formula that is no larger and, wherever this one is defined, equal up to rounding.
    Formula simplified() const;

    /// With its fitted numbers rounded to some significant digits, and so another function.
    Formula rounded(int digits) const;

    /// The number of nodes: operations, variables and numbers.
    Index size() const { return nodes_.size(); }
    /// The nodes on the longest path from the root to a leaf.
    Index depth() const;
    /// The numbers that were fitted.
    Index parameter_count() const;
    /// Whether it reads no variable.
    bool is_constant() const;
    /// In postfix order.
    std::span<const FormulaNode> nodes() const {
        return {nodes_.data(), static_cast<std::size_t>(size())};
    }
    /// What the nodes' positions refer to.
    const Vocabulary& vocabulary() const { return vocabulary_; }

private:
    bool is_known(const FormulaNode& node) const;

    Vocabulary vocabulary_;
    detail::List<FormulaNode> nodes_;
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/formula_text.hpp>
#endif
