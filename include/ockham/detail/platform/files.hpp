#pragma once

// What replacing a file safely asks of the system beyond standard C++. Each call that can fail
// leaves the cause in `errno`.

#include <ockham/detail/platform/posix.hpp>
#include <ockham/detail/platform/streams.hpp>

#include <charconv>
#include <filesystem>
#include <optional>
#include <tuple>

#if defined(OCKHAM_POSIX) || defined(_WIN32)
#include <fcntl.h>
#include <sys/stat.h>
#endif

namespace ockham::detail {

/// From UTF-8. Windows would read a plain string in its local code page.
inline std::filesystem::path native_path(const std::string& text) {
    return std::u8string(text.begin(), text.end());
}

/// The number of the open descriptor that `path` itself names, as /dev/fd/1 does; or else nothing.
inline std::optional<int> descriptor_named([[maybe_unused]] const std::filesystem::path& path) {
#ifdef OCKHAM_POSIX
    std::error_code absent;
    const std::string name = path.filename().string();
    const char* const last = name.data() + name.size();
    int number = 0;
    if (std::from_chars(name.data(), last, number).ptr == last &&
        std::filesystem::equivalent(path.parent_path(), "/dev/fd", absent))
        return number;
#endif
    return std::nullopt;
}

/// Where a write to `path` lands: the end of its chain of links, which need not exist yet.
inline std::filesystem::path follow_links(std::filesystem::path path) {
    std::error_code absent;
    for (int hops = 0;
         hops < 64 && !descriptor_named(path) && std::filesystem::is_symlink(path, absent); ++hops)
        path = path.parent_path() / std::filesystem::read_symlink(path);
    return path;
}

/// Whether `path` is a pipe, a device or an open descriptor, which no other file can replace.
inline bool is_stream(const std::filesystem::path& path) {
#ifdef _WIN32
    if (_wcsicmp(path.c_str(), L"nul") == 0 || _wcsicmp(path.c_str(), L"con") == 0) return true;
#endif
    std::error_code absent;
    return descriptor_named(follow_links(path)) || std::filesystem::is_other(path, absent);
}

/// Opens what exists for writing, and leaves its content as it is.
inline std::FILE* open_existing(const std::filesystem::path& path) {
#if defined(OCKHAM_POSIX)
    // Opening a descriptor's file afresh would lose its position.
    const std::optional<int> named = descriptor_named(follow_links(path));
    const int descriptor =
        named ? ::fcntl(*named, F_DUPFD_CLOEXEC, 0) : ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
    std::FILE* const file = descriptor >= 0 ? ::fdopen(descriptor, "wb") : nullptr;
    if (descriptor >= 0 && file == nullptr) ::close(descriptor);
    return file;
#elif defined(_WIN32)
    return _wfopen(path.c_str(), L"ab");
#else
    return std::fopen(path.string().c_str(), "ab");
#endif
}

/// Creates a file that must not exist yet, with the owner and permissions of `like` if that does.
inline std::FILE* create_like(const std::filesystem::path& path,
                              [[maybe_unused]] const std::filesystem::path& like) {
#if defined(OCKHAM_POSIX)
    struct stat old = {};
    const bool exists = ::stat(like.c_str(), &old) == 0;
    const int descriptor =
        ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
    if (descriptor < 0) return nullptr;
    // Only root may give a file away, but a member may keep its group.
    if (exists && ::fchown(descriptor, old.st_uid, old.st_gid) != 0)
        std::ignore = ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid);
    if (exists) ::fchmod(descriptor, old.st_mode & 0777);
    return ::fdopen(descriptor, "wb");
#elif defined(_WIN32)
    const int descriptor =
        _wopen(path.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT,
               _S_IREAD | _S_IWRITE);
    return descriptor >= 0 ? _fdopen(descriptor, "wb") : nullptr;
#else
    return std::fopen(path.string().c_str(), "wbx");
#endif
}

/// Waits until what was written is on the disk, and says whether that succeeded.
inline bool flush_to_disk(std::FILE* file) {
    if (std::fflush(file) != 0) return false;
#if defined(OCKHAM_POSIX)
    return ::fsync(::fileno(file)) == 0;
#elif defined(_WIN32)
    return _commit(_fileno(file)) == 0;
#else
    return true;
#endif
}

/// The same for the names in a folder, if it can be done.
inline void flush_folder([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef OCKHAM_POSIX
    const int descriptor = ::open((folder / ".").c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return;
    ::fsync(descriptor);
    ::close(descriptor);
#endif
}

}  // namespace ockham::detail
