#pragma once

#include <ockham/family/traits.hpp>

namespace ockham::detail::json {

/// Makes the model of one `kind` from its stage in a file, its columns and the models it wraps.
template <Real T>
struct ModelLoader {
    std::string_view kind;
    AnyModel<T> (*load)(const FieldReader&, const Schema&, const std::vector<AnyModel<T>>&);
};

template <Real T>
using ModelLoaders = std::vector<ModelLoader<T>>;

template <Real T, class M>
ModelLoader<T> loader_of() {
    return {StageTraits<M>::kind, [](const FieldReader& stage, const Schema& columns,
                                     const std::vector<AnyModel<T>>& wrapped) {
                return AnyModel<T>(ModelStage<M>::load(stage, columns, wrapped));
            }};
}

}  // namespace ockham::detail::json
