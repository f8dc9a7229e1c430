#pragma once

// Trees in C: tables of nodes, and one loop that walks them.

#include <ockham/family/c_program.hpp>
#include <ockham/trees/decision_tree.hpp>

namespace ockham::detail::c {

/// The largest float at or below a threshold sends every float the way that the threshold does.
inline double float_threshold(double threshold) {
    const auto nearest = static_cast<float>(threshold);
    return nearest > threshold ? std::nextafter(nearest, -std::numeric_limits<float>::infinity())
                               : nearest;
}

/// Defines the tables of trees whose values are already those that the C will hold.
inline void define_nodes(Program& code, std::span<const DecisionTree> trees, const Schema& schema) {
    List<Index> roots, lefts, columns, kinds, sets;
    List<double> values;
    for (const DecisionTree& tree : trees) {
        roots.push_back(values.size());
        for (const TreeNode& node : tree.nodes) {
            lefts.push_back(node.is_split ? node.left : 0);
            columns.push_back(node.column);
            kinds.push_back(node.missing_right + 2 * node.categorical);
            values.push_back(node.categorical ? static_cast<double>(sets.size()) : node.value);
            if (!node.categorical) continue;
            const Index first = sets.size();
            require(
                rounded(values.back(), code.single()) == values.back(),
                "the trees have too many sets of levels to number in a float: export in double");
            sets.resize(first + schema.column(node.column).level_count() / 8 + 1);
            for (const Index level : tree.levels(node).codes())
                sets[first + level / 8] |= 1 << level % 8;
        }
    }
    code.counts("roots", roots);
    code.counts("lefts", lefts);
    code.counts("columns", columns);
    code.counts("kinds", kinds);
    code.counts("sets", sets);
    code.table("values", values);
    const std::string by_levels = R"(        if (($_kinds[at] & 2) && !isnan(cell)) {
            /* The value locates a set with a bit for each level that goes left. */
            const unsigned long level = (unsigned long)cell;
            right = !($_sets[(unsigned long)$_values[at] + level / 8] >> level % 8 & 1);
        }
)";
    code.helper(
        "leaf",
        R"(/* A node's value is its threshold or, if it has no left child, its prediction. */
static @ $_leaf(unsigned long root, const @ x[]) {
    unsigned long at = root;
    while ($_lefts[at] != 0) {
        const @ cell = x[$_columns[at]];
        int right = isnan(cell) ? $_kinds[at] & 1 : cell > $_values[at];
)" + (sets.empty() ? "" : by_levels) +
            R"(        at = root + $_lefts[at] + (right ? 1u : 0u);
    }
    return $_values[at];
}
)");
}

inline Expr sum_of_trees(Program& code, std::vector<DecisionTree> trees, double base,
                         const Schema& schema, const Cells& cells) {
    if (trees.empty()) return code.constant(base);
    for (DecisionTree& tree : trees) {
        for (TreeNode& node : tree.nodes) {
            if (code.single() && node.is_split) node.value = float_threshold(node.value);
        }
    }
    define_nodes(code, trees, schema);
    const std::string name = code.helper("trees", R"(static @ $_trees(const @ x[]) {
    @ sum = )" + literal(base, code.single()) + R"(;
    for (unsigned long tree = 0; tree < )" + std::to_string(trees.size()) +
                                                      R"(; ++tree) sum += $_leaf($_roots[tree], x);
    return sum;
}
)");
    return code.constant(0).with(name + "(" + code.array(cells) + ")", [&](Index i) {
        double sum = rounded(base, code.single());
        for (const DecisionTree& tree : trees) {
            const Index leaf = tree.leaf_of([&](Index j) { return cells[j].values[i]; });
            sum = rounded(sum + rounded(tree.nodes[leaf].value, code.single()), code.single());
        }
        return sum;
    });
}

}  // namespace ockham::detail::c
