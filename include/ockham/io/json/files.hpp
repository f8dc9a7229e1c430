#pragma once

// Model files as text and on the disk.

#include <ockham/detail/platform/files.hpp>
#include <ockham/io/json.hpp>
#include <ockham/io/json/document.hpp>

#include <filesystem>

namespace ockham {

namespace detail::json {

inline std::string read_text(const FilePath& path) {
    const auto check = [](bool succeeded) {
        if (!succeeded) fail(std::generic_category().message(errno));
    };
    std::error_code absent;
    const std::filesystem::path native = native_path(path.text());
    require(!std::filesystem::is_directory(native, absent), "it is a directory");
    const OpenFile file(open_to_read(path.text()));
    check(file != nullptr);
    std::error_code no_size;
    const std::uintmax_t size = std::filesystem::file_size(native, no_size);
    if (!no_size) require_within_size(size);
    std::string text;
    for (char block[1 << 16]; std::feof(file.get()) == 0;) {
        text.append(block, std::fread(block, 1, sizeof block, file.get()));
        check(std::ferror(file.get()) == 0);
        // So that a long file of another kind is not read to its end.
        if (text.size() == sizeof block) parse(text, false);
        require_within_size(text.size());
    }
    return text;
}

template <Real T>
SavedModel<T> load_text(std::string_view text, const ModelLoaders<T>& own) {
    try {
        return load_document(parse(text), own);
    } catch (const Error& error) {
        fail("cannot load the model: ", error.what());
    }
}

template <Real T>
SavedModel<T> load_file(const FilePath& path, const ModelLoaders<T>& own) {
    try {
        const Field document = parse(read_text(path));
        return load_document(document, own);
    } catch (const Error& error) {
        fail("cannot load '", path.text(), "': ", error.what());
    }
}

}  // namespace detail::json

template <Real T>
std::string model_to_json(const SavedModel<T>& saved) {
    return detail::json::print(detail::json::save_document(saved));
}

OCKHAM_INLINE nlohmann::ordered_json as_json(const Field& fields) {
    return detail::json::to_value(fields, false);
}

}  // namespace ockham
