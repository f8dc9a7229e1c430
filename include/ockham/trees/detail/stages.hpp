#pragma once

// The fields, printed form and C source of trees and their ensembles.

#include <ockham/trees/detail/c_source.hpp>
#include <ockham/trees/detail/stored_tree.hpp>
#include <ockham/trees/traits.hpp>

namespace ockham {

namespace detail {

void show_gains(const auto& model, ModelView& view) {
    view.add_line("Each column's share of what the splits gain:");
    view.add_importance(model.schema(), model.importance());
}

}  // namespace detail

template <Real T>
Fields StageTraits<TreeModel<T>>::save(const M& model) {
    const auto candidate = [](const PruningStep& step) -> Fields {
        return {{"penalty", step.penalty},
                {"leaves", step.leaves},
                {"sse", step.sse},
                {"validation", detail::save_score(step.validation)}};
    };
    Fields stage = detail::save_nodes(model.tree());
    stage += {{"level_sets", detail::save_level_sets(model.tree().level_sets)},
              {"weights", packed_list(model.weights())},
              {"sse", model.sse()},
              {"candidates", list_of(model.candidates(), candidate)}};
    if (model.penalty()) stage.push_back({"penalty", *model.penalty()});
    return stage;
}

template <Real T>
TreeModel<T> StageTraits<TreeModel<T>>::load(const FieldReader& stage, const Schema& columns) {
    const auto candidate = [](const FieldReader& step) {
        return PruningStep{step["penalty"].number(), step["leaves"].whole(), step["sse"].number(),
                           detail::load_score(step["validation"])};
    };
    return {columns,
            {detail::load_nodes(stage, columns, detail::load_level_sets(stage["level_sets"])),
             stage["weights"].list(), stage["sse"].number(),
             stage.has("penalty") ? std::optional(stage["penalty"].number()) : std::nullopt,
             stage["candidates"].each(candidate)}};
}

template <Real T>
void StageTraits<TreeModel<T>>::show(const M& model, ModelView& view) {
    view.fields += {{"leaves", model.leaf_count()}, {"depth", model.depth()}};
    if (!view.brief || model.leaf_count() <= 32) view.text += model.rules() + '\n';
    view.shows_effects = true;
    detail::show_gains(model, view);
}

template <Real T>
c99::Expr StageTraits<TreeModel<T>>::to_c(c99::Program& code, const M& model,
                                          const c99::Cells& cells) {
    return detail::c::sum_of_trees(code, {model.tree()}, 0, model.schema(), cells);
}

template <Real T>
Fields StageTraits<EnsembleModel<T>>::save(const M& model) {
    return Fields{{"base", model.base()},
                  {"log_link", model.parts().log_link},
                  {"gains", model.parts().gains},
                  {"stop_reason", name_in(stop_reason_names, model.stop_reason())}} +
           detail::save_trees(model.trees());
}

template <Real T>
EnsembleModel<T> StageTraits<EnsembleModel<T>>::load(const FieldReader& stage,
                                                     const Schema& columns) {
    return {columns,
            {stage["base"].number(), detail::load_trees(stage, columns), stage["gains"].vector(),
             stage["stop_reason"].named<StopReason>(stop_reason_names),
             stage.has("log_link") && stage["log_link"].flag()}};
}

template <Real T>
void StageTraits<EnsembleModel<T>>::show(const M& model, ModelView& view) {
    Index leaves = 0;
    for (const DecisionTree& tree : model.trees()) leaves += tree.leaf_count();
    view.fields += {{"trees", model.trees().size()}, {"leaves", leaves}};
    view.add_line("It has ", detail::counted(std::ssize(model.trees()), "tree"), ", with ", leaves,
                  " leaves in all.");
    if (model.parts().log_link) view.add_line("They add up to the logarithm of the prediction.");
    view.add_line();
    detail::show_gains(model, view);
}

template <Real T>
c99::Expr StageTraits<EnsembleModel<T>>::to_c(c99::Program& code, const M& model,
                                              const c99::Cells& cells) {
    const c99::Expr sum =
        detail::c::sum_of_trees(code, model.trees(), model.base(), model.schema(), cells);
    return model.parts().log_link ? call("exp", sum, [](auto value) { return std::exp(value); })
                                  : sum;
}

template <Real T>
Fields StageTraits<ForestModel<T>>::save(const ForestModel<T>& model) {
    return EnsembleTraits<T>::save(model) +
           Fields{{"out_of_bag_predictions", packed_list(model.out_of_bag_predictions())},
                  {"out_of_bag_error", model.out_of_bag_error()}};
}

template <Real T>
ForestModel<T> StageTraits<ForestModel<T>>::load(const FieldReader& stage, const Schema& columns) {
    return {EnsembleTraits<T>::load(stage, columns), stage["out_of_bag_predictions"].vector<T>(),
            stage["out_of_bag_error"].number()};
}

template <Real T>
Fields StageTraits<BoostingModel<T>>::save(const BoostingModel<T>& model) {
    return EnsembleTraits<T>::save(model) + Fields{{"errors", model.errors()}};
}

template <Real T>
BoostingModel<T> StageTraits<BoostingModel<T>>::load(const FieldReader& stage,
                                                     const Schema& columns) {
    return {EnsembleTraits<T>::load(stage, columns), stage["errors"].list()};
}

}  // namespace ockham
