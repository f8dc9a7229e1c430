#pragma once

#include "symbolic/expressions.hpp"

#include <ockham/symbolic/detail/tree_encoding.hpp>

namespace ockham::testing {

/// Random trees over x, y and z, of every operation, with fitted and exact numbers.
class RandomTrees {
public:
    explicit RandomTrees(double low = -2, double high = 2)
        : data(table_of("x", {"x", "y", "z"}, low, high, 40)),
          problem(data, data.schema(), {}, Random(0)) {}

    detail::symbolic::Expression next() {
        detail::symbolic::Expression tree = detail::symbolic::TreeEncoding(problem).draw_tree(
            2 + generator_.below(4), false, generator_);
        for (FormulaNode& node : tree) {
            if (node.fitted && generator_.chance(0.5)) {
                node = detail::symbolic::literal(static_cast<double>(generator_.below(9) - 3) / 2);
            }
        }
        return generator_.chance(0.1) ? call(Operation::negate, tree) : tree;
    }

    double at(detail::symbolic::Nodes tree, Index row) const {
        return problem.rows.value_of(tree, row, {});
    }

    /// Whether no step of `tree` is undefined, huge or tiny on a row, or swings with rounding.
    bool is_tame(const detail::symbolic::Expression& tree, Index row) const {
        const auto nudged = [&](Index j) { return problem.rows.at(row, j) * (1 + 1e-9); };
        for (const FormulaNode& root : tree) {
            const detail::symbolic::Nodes step = tree.at(&root - tree.data());
            const double value = at(step, row);
            const double change = detail::symbolic::evaluate(step, nudged, {}) - value;
            const bool moderate = std::abs(value) < 100 && (std::abs(value) > 1e-2 || value == 0);
            if (!moderate || !(std::abs(change) <= 1e-7 * std::abs(value))) return false;
        }
        return true;
    }

    std::string text(const detail::symbolic::Expression& tree) const {
        return Formula(tree, data.names()).text();
    }

    Dataset<> data;
    detail::symbolic::Problem problem;

private:
    Random generator_ = Random(7);
};

}  // namespace ockham::testing
