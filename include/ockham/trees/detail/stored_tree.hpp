#pragma once

// The nodes of a tree in a model file.

#include <ockham/family/field_reader.hpp>
#include <ockham/trees/decision_tree.hpp>

#include <map>

namespace ockham::detail {

inline Field save_level_sets(const List<LevelSet>& sets) {
    return list_of(sets, [](const LevelSet& set) { return set.codes(); });
}

inline List<LevelSet> load_level_sets(const FieldReader& sets) {
    return sets.each([](const FieldReader& set) { return LevelSet(set.wholes()); });
}

/// All of a tree but its sets of levels.
inline Fields save_nodes(const DecisionTree& tree) {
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
    return {{"left", packed_list(lefts)},
            {"value", packed_list(values)},
            {"column", packed_list(columns)},
            {"missing_right", packed_list(sides)}};
}

/// The model's constructor checks that the nodes make one tree.
inline DecisionTree load_nodes(const FieldReader& entry, const Schema& schema,
                               List<LevelSet> level_sets) {
    const List<Index> lefts = entry["left"].wholes(), columns = entry["column"].wholes(),
                      sides = entry["missing_right"].wholes();
    const List<double> values = entry["value"].list();
    const Index splits = lefts.size() - std::ranges::count(lefts, 0);
    entry["value"].require_size(lefts.size());
    entry["column"].require_size(splits);
    entry["missing_right"].require_size(splits);

    DecisionTree tree{List<TreeNode>(lefts.size()), std::move(level_sets)};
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

/// An ensemble's `trees`, and the `level_sets` that they share.
inline Fields save_trees(const std::vector<DecisionTree>& trees) {
    List<LevelSet> sets;
    std::map<LevelSet, Index> positions;
    const auto save = [&](const DecisionTree& tree) {
        List<std::uint32_t> own;
        for (const LevelSet& set : tree.level_sets) {
            const auto [known, added] = positions.emplace(set, sets.size());
            if (added) sets.push_back(set);
            own.push_back(static_cast<std::uint32_t>(known->second));
        }
        return save_nodes(tree) + Fields{{"level_sets", packed_list(own)},
                                         {"leaf_weights", packed_list(tree.leaf_weights)}};
    };
    Fields stage{{"trees", list_of(trees, save)}};
    stage.push_back({"level_sets", save_level_sets(sets)});
    return stage;
}

inline std::vector<DecisionTree> load_trees(const FieldReader& stage, const Schema& schema) {
    if (!stage.has("level_sets")) {  // before version 3, each tree had its own
        return stage["trees"].each([&](const FieldReader& entry) {
            return load_nodes(entry, schema, load_level_sets(entry["level_sets"]));
        });
    }
    const List<LevelSet> sets = load_level_sets(stage["level_sets"]);
    return stage["trees"].each([&](const FieldReader& entry) {
        List<LevelSet> own;
        for (const Index position : entry["level_sets"].wholes()) {
            entry["level_sets"].expect(position < sets.size(),
                                       "positions among the ensemble's level_sets");
            own.push_back(sets[position]);
        }
        DecisionTree tree = load_nodes(entry, schema, std::move(own));
        const Eigen::VectorXf weights = entry["leaf_weights"].vector<float>();
        tree.leaf_weights.assign(weights.data(), weights.data() + weights.size());
        return tree;
    });
}

}  // namespace ockham::detail
