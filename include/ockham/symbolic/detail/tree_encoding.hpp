#pragma once

#include <ockham/symbolic/detail/probabilities.hpp>
#include <ockham/symbolic/detail/problem.hpp>

namespace ockham::detail::symbolic {

/// Koza's (1992) genetic programming as an `Encoding`: ramped half-and-half trees, subtree
/// crossover, and subtree and point mutation.
class TreeEncoding {
public:
    using Genome = Expression;

    /// Leaves are variables and the `given` numbers or, if there are none, random ones.
    TreeEncoding(const Problem& problem, List<double> given = {})
        : variables_(problem.variables),
          numbers_(std::move(given)),
          max_size_(problem.max_size),
          max_depth_(problem.max_depth) {
        for (const Node& node : problem.primitives.operations()) add(node);
    }

    /// A tree is its own formula.
    static Expression& formula_of(Expression& tree) { return tree; }
    static Expression genome_of(const Expression& formula) { return formula; }

    /// Most variables will be drawn from these.
    void focus_on(List<Index> chosen) { focus_ = std::move(chosen); }
    const List<Index>& focus() const { return focus_.empty() ? variables_ : focus_; }

    Node draw_variable(Random& generator) const {
        if (variables_.empty()) return literal(1);
        return variable(pick(
            generator.chance(chance::tree::focused_variable) ? focus() : variables_, generator));
    }

    Node draw_leaf(Random& generator) const {
        if (!variables_.empty() && generator.chance(chance::tree::variable_leaf))
            return draw_variable(generator);
        return numbers_.empty() ? fitted(2 * generator.normal())
                                : literal(pick(numbers_, generator));
    }

    /// An operation with this many operands, if there is one.
    std::optional<Node> draw_operation(int operands, Random& generator) const {
        const List<Node>& pool = operands == 1 ? unary_ : binary_;
        return pool.empty() ? std::nullopt : std::optional(pick(pool, generator));
    }

    /// One with either number of operands.
    std::optional<Node> draw_operation(Random& generator) const {
        const bool unary =
            binary_.empty() || (!unary_.empty() && generator.chance(chance::tree::unary_operation));
        return draw_operation(unary ? 1 : 2, generator);
    }

    /// A tree of up to `levels` levels. A full one has all its leaves on the last.
    Expression draw_tree(Index levels, bool full, Random& generator) const {
        Expression tree;
        grow(tree, levels, full, generator);
        return tree;
    }

    Expression draw(Random& generator) const {
        for (Index levels = 2 + generator.below(4);; --levels) {
            Expression tree = draw_tree(levels, generator.chance(chance::even), generator);
            if (fits(tree)) return tree;
        }
    }

    Expression cross(const Expression& mother, const Expression& father, Random& generator) const {
        const Index place = draw_node(mother, generator);
        Expression child = replaced(mother, place, father.at(draw_node(father, generator)));
        return fits(child) ? child : mother;
    }

    void mutate(Expression& tree, Random& generator) const {
        const Index place = generator.below(tree.size());
        if (generator.chance(chance::tree::point_mutation))
            return mutate_point(tree[place], generator);
        Expression child =
            replaced(tree, place, draw_tree(1 + generator.below(3), false, generator));
        if (fits(child)) tree = std::move(child);
    }

    /// Puts another node with as many operands in its place.
    void mutate_point(Node& node, Random& generator) const {
        if (arity(node.operation) == 0) {
            node = draw_leaf(generator);
        } else if (const auto other = draw_operation(arity(node.operation), generator)) {
            node.operation = other->operation;
            node.index = other->index;
        }
    }

    template <class T>
    static const T& pick(const List<T>& items, Random& generator) {
        return items[generator.below(items.size())];
    }

private:
    /// Arithmetic is drawn more often than the rest, as formulas have more of it.
    void add(const Node& node) {
        using enum Operation;
        const Operation operation = node.operation;
        const int share = operation == multiply || operation == square                  ? 4
                          : operation == power || operation == asin || operation == abs ? 1
                          : arity(operation) == 2                                       ? 3
                                                                                        : 2;
        List<Node>& pool = arity(operation) == 1 ? unary_ : binary_;
        pool.insert(pool.end(), static_cast<std::size_t>(share), node);
    }

    bool fits(const Expression& tree) const {
        return tree.size() <= max_size_ && (tree.size() <= max_depth_ || depth(tree) <= max_depth_);
    }

    /// Half of a tree's nodes are leaves, and swapping those changes little, so draw twice.
    static Index draw_node(const Expression& tree, Random& generator) {
        const Index first = generator.below(tree.size());
        return tree[first].size > 1 ? first : generator.below(tree.size());
    }

    void grow(Expression& tree, Index levels, bool full, Random& generator) const {
        const std::optional<Node> node = draw_operation(generator);
        if (!node || levels <= 1 || (!full && generator.chance(chance::tree::early_leaf))) {
            return tree.push_back(draw_leaf(generator));
        }
        for (int k = 0; k < arity(node->operation); ++k) grow(tree, levels - 1, full, generator);
        tree.close(node->operation, node->index);
    }

    List<Index> variables_;
    List<Index> focus_;
    List<double> numbers_;
    List<Node> unary_;
    List<Node> binary_;
    Index max_size_;
    Index max_depth_;
};

}  // namespace ockham::detail::symbolic
