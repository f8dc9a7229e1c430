#pragma once

// Expressions as flat postfix arrays. Each node knows the size of its subtree, so a subtree is a
// span and replacing one is a splice.

#include <algorithm>
#include <ockham/symbolic/detail/point_evaluation.hpp>
#include <ockham/symbolic/detail/sequences.hpp>

namespace ockham::detail::symbolic {

/// One tree, or several in a row.
struct Expression : List<Node> {
    Expression() = default;
    Expression(Nodes nodes) : List<Node>(nodes.begin(), nodes.end()) {}
    Expression(const Node& leaf) : List<Node>(1, leaf) {}

    void append(Nodes nodes) { insert(end(), nodes.begin(), nodes.end()); }

    /// The subtree that ends at `root`.
    Nodes at(Index root) const {
        return {data() + root + 1 - (*this)[root].size, (*this)[root].size};
    }

    /// Applies an operation to the last one or two trees.
    void close(Operation operation, std::int32_t index = -1) {
        Index covered = 0;
        for (int k = 0; k < arity(operation); ++k) covered += (*this)[size() - 1 - covered].size;
        push_back({operation, false, static_cast<std::uint16_t>(covered + 1), index});
    }
};

inline Node literal(double value) { return {.value = value}; }
inline Node fitted(double value) { return {.fitted = true, .value = value}; }
inline Node variable(Index j) {
    return {.operation = Operation::variable, .index = static_cast<std::int32_t>(j)};
}

inline Operation top(Nodes tree) { return tree.back().operation; }
inline bool is_number(Nodes tree) { return top(tree) == Operation::number; }

inline bool is_sum(Operation operation) {
    return operation == Operation::add || operation == Operation::subtract;
}
inline bool is_product(Operation operation) {
    return operation == Operation::multiply || operation == Operation::divide;
}

inline Index count_of(Operation operation, Nodes nodes) {
    return count_if(nodes, [&](const Node& node) { return node.operation == operation; });
}
inline bool has_variables(Nodes nodes) { return count_of(Operation::variable, nodes) > 0; }
inline bool has_finite_numbers(Nodes nodes) {
    return all_of(nodes, [](const Node& node) { return std::isfinite(node.value); });
}
inline Index count_fitted(Nodes nodes) {
    return count_if(nodes, [](const Node& node) { return node.fitted; });
}

/// Numbers the variables from 0 as they appear, and returns their old numbers.
inline List<Index> renumber_variables(std::span<Node> nodes) {
    List<Index> used;
    for (Node& node : nodes) {
        if (node.operation != Operation::variable) continue;
        const Index place = position_of(used, node.index);
        if (place == used.size()) used.push_back(node.index);
        node = variable(place);
    }
    return used;
}

/// The only operand, or the second of two.
inline Nodes right(Nodes tree) {
    return tree.first(tree.size() - 1).last(tree[tree.size() - 2].size);
}
/// The first of two operands.
inline Nodes left(Nodes tree) { return tree.first(tree.size() - 1 - right(tree).size()); }

/// The position of the first operand of the node at `i`. The last is at i - 1.
inline Index first_operand(const Node* nodes, Index i) {
    return arity(nodes[i].operation) == 2 ? i - 1 - nodes[i - 1].size : i - 1;
}

inline Expression call(Operation operation, Expression a, std::int32_t index = -1) {
    a.close(operation, index);
    return a;
}

inline Expression join(Operation operation, Expression a, const Expression& b,
                       std::int32_t index = -1) {
    a.reserve(a.size() + b.size() + 1);
    a.append(b);
    return call(operation, std::move(a), index);
}

inline Expression operator+(Expression a, const Expression& b) {
    return join(Operation::add, std::move(a), b);
}
inline Expression operator-(Expression a, const Expression& b) {
    return join(Operation::subtract, std::move(a), b);
}
inline Expression operator*(Expression a, const Expression& b) {
    return join(Operation::multiply, std::move(a), b);
}
inline Expression operator/(Expression a, const Expression& b) {
    return join(Operation::divide, std::move(a), b);
}

/// The trees that stand in a row in `forest`.
inline List<Nodes> trees_of(Nodes forest) {
    List<Nodes> trees;
    for (; !forest.empty(); forest = forest.first(forest.size() - forest.back().size)) {
        trees.push_back(forest.last(forest.back().size));
    }
    std::reverse(trees.data(), trees.data() + trees.size());
    return trees;
}

/// `tree` with `graft` in place of the subtree that ends at `root`.
inline Expression replaced(const Expression& tree, Index root, Nodes graft) {
    const Index first = root + 1 - tree[root].size, growth = std::ssize(graft) - tree[root].size;
    Expression result;
    result.reserve(tree.size() + growth);
    result.insert(result.end(), tree.begin(), tree.begin() + first);
    result.append(graft);
    for (Index i = root + 1; i < tree.size(); ++i) {
        result.push_back(tree[i]);
        if (i - tree[i].size < first) {
            result.back().size = static_cast<std::uint16_t>(tree[i].size + growth);
        }
    }
    return result;
}

/// `tree` with `values[j]` in place of each variable j.
inline Expression substituted(Nodes tree, const List<Expression>& values) {
    Expression result;
    for (const Node& node : tree) {
        if (node.operation == Operation::variable) {
            result.append(values[node.index]);
        } else if (node.operation == Operation::number) {
            result.push_back(node);
        } else {
            result.close(node.operation, node.index);
        }
    }
    return result;
}

/// The nodes on the longest path from the root to a leaf.
inline Index depth(Nodes tree) {
    if (tree.size() == 1) return 1;
    return 1 + std::max(arity(top(tree)) == 2 ? depth(left(tree)) : 0, depth(right(tree)));
}

/// The operations that a formula may use.
class OperationSet {
public:
    explicit OperationSet(const std::vector<Operation>& operations = default_functions()) {
        for (const Operation operation : operations) bits_ |= bit(operation);
        if (has(Operation::subtract)) bits_ |= bit(Operation::negate);
    }

    bool has(Operation operation) const { return (bits_ & bit(operation)) != 0; }
    bool covers(Nodes nodes) const {
        return all_of(nodes, [&](const Node& node) { return has(node.operation); });
    }

private:
    static unsigned bit(Operation operation) { return 1U << static_cast<unsigned>(operation); }

    unsigned bits_ = bit(Operation::number) | bit(Operation::variable) |
                     bit(Operation::custom_unary) | bit(Operation::custom_binary);
};

}  // namespace ockham::detail::symbolic
