#pragma once

// Saving and loading models. This header is not part of ockham.hpp, since it needs nlohmann/json.

#include <ockham/compare/detail/knows_columns.hpp>
#include <ockham/io/atomic_file.hpp>
#include <ockham/io/json/loaders.hpp>
#include <ockham/io/saved_model.hpp>

#include <nlohmann/json_fwd.hpp>

namespace ockham {
namespace detail::json {

template <Real T>
SavedModel<T> load_text(std::string_view text, const ModelLoaders<T>& own);

template <Real T>
SavedModel<T> load_file(const FilePath& path, const ModelLoaders<T>& own);

}  // namespace detail::json

/// The text of a model file.
template <Real T>
std::string model_to_json(const SavedModel<T>& saved);

template <detail::KnowsColumns M>
std::string model_to_json(const M& model) {
    return model_to_json(SavedModel<typename M::Scalar>{model});
}

/// The model in the text of a model file. It predicts what the saved one did, bit for bit.
/// `Own` are the types of any models of your own that it may hold.
template <Real T = double, class... Own>
SavedModel<T> model_from_json(std::string_view text) {
    return detail::json::load_text<T>(text, {detail::json::loader_of<T, Own>()...});
}

/// Writes a model or a `SavedModel` to a file. If that fails, an old file stays whole.
template <class M>
    requires requires(const M& model) { model_to_json(model); }
void save_model(const FilePath& path, const M& model) {
    replace_file(path, model_to_json(model));
}

/// Reads a file that `save_model` wrote, in this release or an earlier one.
template <Real T = double, class... Own>
SavedModel<T> load_model(const FilePath& path) {
    return detail::json::load_file<T>(path, {detail::json::loader_of<T, Own>()...});
}

/// Fields, such as a `ModelView`'s, for nlohmann/json. It prints NaN and the infinities as null.
nlohmann::ordered_json as_json(const Field& fields);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/json/files.hpp>
#endif
