#pragma once

// How k-NN is saved, loaded, shown and exported. A file holds the points, and no index.

#include <ockham/family/traits.hpp>
#include <ockham/neighbors/knn_model.hpp>

namespace ockham {

template <Real T>
struct StageTraits<KnnModel<T>> {
    using M = KnnModel<T>;
    static constexpr const char* kind = "knn";
    static constexpr std::string_view weightings[] = {"uniform", "inverse_distance"};
    static constexpr std::string_view distances[] = {"euclidean", "manhattan"};
    static constexpr std::string_view methods[] = {"automatic", "kd_tree", "scan"};

    static Index size(const M& model) {
        return model.targets().size() * (model.schema().size() + 1);
    }

    static Fields save(const M& model);

    static M load(const FieldReader& stage, const Schema& columns);

    static void show(const M& model, ModelView& view);

    static c99::Expr to_c(c99::Program& code, const M& model, const c99::Cells& cells);
};

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/neighbors/detail/stored_fields.hpp>
#endif
