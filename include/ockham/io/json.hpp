#pragma once

// Saving and loading models. This header is not part of ockham.hpp, since it needs nlohmann/json.

#include <ockham/io/atomic_file.hpp>
#include <ockham/io/json/document.hpp>

#include <cstdio>

namespace ockham {
namespace detail {

inline std::string read_model_text(const std::filesystem::path& path) {
    const auto check = [](bool succeeded) {
        if (!succeeded) fail(std::generic_category().message(errno));
    };
    const auto close = [](std::FILE* opened) { std::fclose(opened); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
    check(file != nullptr);
    const std::uintmax_t size =
        std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0;
    json::require_within_size(size);
    std::string text;
    for (char block[1 << 16]; std::feof(file.get()) == 0;) {
        text.append(block, std::fread(block, 1, sizeof block, file.get()));
        check(std::ferror(file.get()) == 0);
        // So that a long file of another kind is not read to its end.
        if (text.size() == sizeof block) json::parse(text, false);
        json::require_within_size(text.size());
    }
    return text;
}

template <Real T, class... Own, std::invocable Text>
SavedModel<T> read_model(const std::string& name, const Text& text) {
    try {
        const Field document = json::parse(text());
        return json::load_document<T, Own...>(document);
    } catch (const Error& error) {
        fail("cannot load ", name, ": ", error.what());
    }
}

}  // namespace detail

/// The text of a model file.
template <Real T>
std::string model_to_json(const SavedModel<T>& saved) {
    return detail::json::print(detail::json::save_document(saved));
}

template <detail::KnowsColumns M>
std::string model_to_json(const M& model) {
    return model_to_json(SavedModel<typename M::Scalar>{model});
}

/// The model in the text of a model file. It predicts what the saved one did, bit for bit.
/// `Own` are the types of any models of your own that it may hold.
template <Real T = double, class... Own>
SavedModel<T> model_from_json(std::string_view text) {
    return detail::read_model<T, Own...>("the model", [&] { return text; });
}

/// Writes a model or a `SavedModel` to a file. If that fails, an old file stays whole.
template <class M>
    requires requires(const M& model) { model_to_json(model); }
void save_model(const std::filesystem::path& path, const M& model) {
    replace_file(path, model_to_json(model));
}

/// Reads a file that `save_model` wrote, in this release or an earlier one.
template <Real T = double, class... Own>
SavedModel<T> load_model(const std::filesystem::path& path) {
    return detail::read_model<T, Own...>("'" + path.string() + "'",
                                         [&] { return detail::read_model_text(path); });
}

}  // namespace ockham
