#pragma once

// A file for more rows than the memory holds. Each call that fails leaves the cause in `errno`.

#include <ockham/detail/platform/posix.hpp>
#include <ockham/detail/platform/streams.hpp>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <utility>

#ifdef _WIN32
#include <ockham/detail/platform/files.hpp>
#endif

namespace ockham::detail {

/// One that is on a disk, as /tmp often is not.
inline std::string folder_for_large_files() {
#ifdef _WIN32
    std::error_code absent;
    const std::u8string folder = std::filesystem::temp_directory_path(absent).u8string();
    return {folder.begin(), folder.end()};
#else
    return "/var/tmp";
#endif
}

/// A new file, which goes when it is closed, however the program ends.
inline std::FILE* open_temporary([[maybe_unused]] const std::string& folder) {
#if defined(OCKHAM_POSIX)
    std::string path = folder + "/ockham-XXXXXX";
    const int descriptor = ::mkstemp(path.data());
    if (descriptor < 0) return nullptr;
    std::remove(path.c_str());
    return ::fdopen(descriptor, "w+b");
#elif defined(_WIN32)
    for (int attempt = 0;; ++attempt) {
        const int descriptor =
            _wopen(native_path(folder + "/ockham-" + std::to_string(attempt)).c_str(),
                   _O_RDWR | _O_CREAT | _O_EXCL | _O_BINARY | _O_TEMPORARY, _S_IREAD | _S_IWRITE);
        if (descriptor >= 0) return _fdopen(descriptor, "w+b");
        if (errno != EEXIST) return nullptr;
    }
#else
    return std::tmpfile();
#endif
}

/// `std::fseek` takes a `long`, which may have only 32 bits.
inline bool seek_to(std::FILE* file, std::int64_t offset) {
    errno = EOVERFLOW;
#if defined(OCKHAM_POSIX)
    return std::in_range<off_t>(offset) &&
           ::fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
#elif defined(_WIN32)
    return _fseeki64(file, offset, SEEK_SET) == 0;
#else
    return std::in_range<long>(offset) &&
           std::fseek(file, static_cast<long>(offset), SEEK_SET) == 0;
#endif
}

}  // namespace ockham::detail
