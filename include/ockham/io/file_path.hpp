#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace ockham {

/// Names a file: as text, which is UTF-8 on every system, or as a `std::filesystem::path`.
class FilePath {
public:
    template <std::convertible_to<std::string_view> Text>
    FilePath(const Text& text) : text_(std::string_view(text)) {}

    template <class Path>
        requires requires(const Path& path) { path.u8string(); }
    FilePath(const Path& path) {
        for (const auto byte : path.u8string()) text_ += static_cast<char>(byte);
    }

    /// In UTF-8.
    const std::string& text() const { return text_; }

private:
    std::string text_;
};

}  // namespace ockham
