#pragma once

// The nodes of a tree in a model file.

#include <ockham/family/field_reader.hpp>
#include <ockham/trees/decision_tree.hpp>

namespace ockham::detail {

inline Fields save_tree(const DecisionTree& tree) {
    List<std::uint32_t> lefts, columns;
    List<double> values;
    List<std::uint8_t> sides;
    for (const TreeNode& node : tree.nodes) {
        lefts.push_back(node.is_split ? node.left : 0);
        values.push_back(node.value);
        if (!node.is_split) continue;
        columns.push_back(node.column);
        sides.push_back(node.missing_right);
    }
    return {
        {"left", packed_list(lefts)},
        {"value", packed_list(values)},
        {"column", packed_list(columns)},
        {"missing_right", packed_list(sides)},
        {"level_sets", list_of(tree.level_sets, [](const LevelSet& set) { return set.codes(); })}};
}

/// The model's constructor checks that the nodes make one tree.
inline DecisionTree load_tree(const FieldReader& entry, const Schema& schema) {
    const List<Index> lefts = entry["left"].wholes(), columns = entry["column"].wholes(),
                      sides = entry["missing_right"].wholes();
    const List<double> values = entry["value"].list();
    const Index splits = lefts.size() - std::ranges::count(lefts, 0);
    entry["value"].require_size(lefts.size());
    entry["column"].require_size(splits);
    entry["missing_right"].require_size(splits);

    DecisionTree tree{
        List<TreeNode>(lefts.size()),
        entry["level_sets"].each([](const FieldReader& set) { return LevelSet(set.wholes()); })};
    for (Index i = 0, s = 0; i < lefts.size(); ++i) {
        tree.nodes[i] = TreeNode::leaf(i, values[i]);
        if (lefts[i] == 0) continue;
        entry.expect(lefts[i] < lefts.size() && columns[s] < schema.size() && sides[s] <= 1,
                     "a tree whose splits name its own nodes, the model's columns and a side");
        tree.nodes[i] = {.value = values[i],
                         .left = static_cast<std::uint32_t>(lefts[i]),
                         .is_split = 1,
                         .missing_right = sides[s] == 1,
                         .categorical = schema.column(columns[s]).categorical(),
                         .column = static_cast<std::uint32_t>(columns[s]) & ((1U << 29) - 1)};
        ++s;
    }
    return tree;
}

}  // namespace ockham::detail
