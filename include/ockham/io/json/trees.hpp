#pragma once

// Trees and their ensembles in a model file.

#include <ockham/io/json/steps.hpp>

namespace ockham::detail::json {

inline Value write(const DecisionTree& tree) {
    const List<TreeNode>& nodes = tree.nodes;
    List<std::uint32_t> columns;
    List<std::uint8_t> sides;
    columns.reserve(nodes.size() / 2);
    for (const TreeNode& node : nodes) {
        if (!node.is_split) continue;
        columns.push_back(node.column);
        sides.push_back(node.missing_right);
    }
    Value entry;
    entry["left"] = bulk<std::uint32_t>(
        nodes.size(), [&](Index i) { return nodes[i].is_split ? nodes[i].left : 0; });
    entry["value"] = bulk<double>(nodes.size(), [&](Index i) { return nodes[i].value; });
    entry["column"] = bulk(columns);
    entry["missing_right"] = bulk(sides);
    entry["level_sets"] = list_of(tree.level_sets, [](const LevelSet& set) { return set.codes(); });
    return entry;
}

/// The model's constructor checks that the nodes make one tree.
inline DecisionTree read_tree(const Field& entry, const Schema& schema) {
    const List<Index> lefts = entry["left"].wholes(), columns = entry["column"].wholes(),
                      sides = entry["missing_right"].wholes();
    const List<double> values = entry["value"].list();
    const Index splits = lefts.size() - std::ranges::count(lefts, 0);
    entry["value"].require_size(lefts.size());
    entry["column"].require_size(splits);
    entry["missing_right"].require_size(splits);

    DecisionTree tree{List<TreeNode>(lefts.size()), entry["level_sets"].each([](const Field& set) {
                          return LevelSet(set.wholes());
                      })};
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

template <Real T>
Value write(const TreeModel<T>& model) {
    const auto candidate = [](const PruningStep& step) -> Value {
        return {{"penalty", number(step.penalty)},
                {"leaves", step.leaves},
                {"sse", number(step.sse)},
                {"validation", write(step.validation)}};
    };
    Value stage = write(model.tree());
    stage["kind"] = "tree";
    stage["weights"] = bulk(model.weights());
    stage["sse"] = number(model.sse());
    stage["candidates"] = list_of(model.candidates(), candidate);
    if (model.penalty()) stage["penalty"] = number(*model.penalty());
    return stage;
}

template <Real T>
TreeModel<T> read_tree_model(const Field& stage, const Schema& columns) {
    const auto candidate = [](const Field& step) {
        return PruningStep{step["penalty"].number(), step["leaves"].whole(), step["sse"].number(),
                           read_score(step["validation"])};
    };
    return {columns,
            {read_tree(stage, columns), stage["weights"].list(), stage["sse"].number(),
             stage.has("penalty") ? std::optional(stage["penalty"].number()) : std::nullopt,
             stage["candidates"].each(candidate)}};
}

template <Real T>
Value write(const EnsembleModel<T>& model, const char* kind = "ensemble") {
    return {{"kind", kind},
            {"base", number(model.base())},
            {"trees", list_of(model.trees(), [](const DecisionTree& tree) { return write(tree); })},
            {"gains", numbers(model.parts().gains)},
            {"stop_reason", name_of(model.stop_reason(), stop_names)}};
}

template <Real T>
EnsembleModel<T> read_ensemble(const Field& stage, const Schema& columns) {
    return {columns,
            {stage["base"].number(),
             stage["trees"].each([&](const Field& tree) { return read_tree(tree, columns); }),
             stage["gains"].vector(), read_stop(stage)}};
}

template <Real T>
Value write(const ForestModel<T>& model) {
    Value stage = write(model, "forest");
    stage["out_of_bag_predictions"] = bulk(model.out_of_bag_predictions());
    stage["out_of_bag_error"] = number(model.out_of_bag_error());
    return stage;
}

template <Real T>
ForestModel<T> read_forest(const Field& stage, const Schema& columns) {
    return {read_ensemble<T>(stage, columns), stage["out_of_bag_predictions"].vector<T>(),
            stage["out_of_bag_error"].number()};
}

template <Real T>
Value write(const BoostingModel<T>& model) {
    Value stage = write(model, "boosting");
    stage["errors"] = numbers(model.errors());
    return stage;
}

template <Real T>
BoostingModel<T> read_boosting(const Field& stage, const Schema& columns) {
    return {read_ensemble<T>(stage, columns), stage["errors"].list()};
}

}  // namespace ockham::detail::json
