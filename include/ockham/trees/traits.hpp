#pragma once

// How trees and their ensembles are saved, loaded, shown and exported.

#include <ockham/family/traits.hpp>
#include <ockham/trees/boosting.hpp>
#include <ockham/trees/forest.hpp>
#include <ockham/trees/tree_model.hpp>
#include <ockham/validate/traits.hpp>

namespace ockham {

template <Real T>
struct StageTraits<TreeModel<T>> {
    using M = TreeModel<T>;
    static constexpr const char* kind = "tree";

    static Index size(const M& model) { return model.tree().nodes.size(); }

    static Fields save(const M& model);
    static M load(const FieldReader& stage, const Schema& columns);
    static void show(const M& model, ModelView& view);
    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells);
};

template <Real T>
struct StageTraits<EnsembleModel<T>> {
    using M = EnsembleModel<T>;
    static constexpr const char* kind = "ensemble";

    static Index size(const M& model) {
        Index nodes = 1;
        for (const DecisionTree& tree : model.trees()) nodes += tree.nodes.size();
        return nodes;
    }

    static Fields save(const M& model);
    static M load(const FieldReader& stage, const Schema& columns);
    static void show(const M& model, ModelView& view);
    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells);
};

template <Real T>
using EnsembleTraits = StageTraits<EnsembleModel<T>>;

template <Real T>
struct StageTraits<ForestModel<T>> : EnsembleTraits<T> {
    static constexpr const char* kind = "forest";

    static Fields save(const ForestModel<T>& model);
    static ForestModel<T> load(const FieldReader& stage, const Schema& columns);
};

template <Real T>
struct StageTraits<BoostingModel<T>> : EnsembleTraits<T> {
    static constexpr const char* kind = "boosting";

    static Fields save(const BoostingModel<T>& model);
    static BoostingModel<T> load(const FieldReader& stage, const Schema& columns);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/trees/detail/stages.hpp>
#endif
