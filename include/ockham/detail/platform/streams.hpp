#pragma once

// C's streams, as bytes and by names in UTF-8. Only Windows needs more than the standard calls.

#include <cstdio>
#include <memory>
#include <string>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>

#include <filesystem>
#endif

namespace ockham::detail {

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using OpenFile = std::unique_ptr<std::FILE, CloseFile>;

/// Null on failure, with the cause in `errno`.
inline std::FILE* open_to_read(const std::string& path) {
#ifdef _WIN32
    return _wfopen(std::filesystem::path(std::u8string(path.begin(), path.end())).c_str(), L"rb");
#else
    return std::fopen(path.c_str(), "rb");
#endif
}

/// Keeps a standard stream from changing line ends, and from ending at a Ctrl-Z.
inline std::FILE* as_binary(std::FILE* stream) {
#ifdef _WIN32
    _setmode(_fileno(stream), _O_BINARY);
#endif
    return stream;
}

}  // namespace ockham::detail
