#pragma once

#include <ockham/core/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>

namespace ockham {

/// The number of the open descriptor that `path` itself names, as /dev/fd/1 does; or else nothing.
inline std::optional<int> descriptor_named(const std::filesystem::path& path) {
    std::error_code absent;
    const std::string name = path.filename().string();
    int number = 0;
    if (std::from_chars(name.data(), name.data() + name.size(), number).ptr !=
            name.data() + name.size() ||
        !std::filesystem::equivalent(path.parent_path(), "/dev/fd", absent))
        return std::nullopt;
    return number;
}

/// Where a write to `path` lands: the end of its chain of links, which need not exist yet.
inline std::filesystem::path follow_links(std::filesystem::path path) {
    std::error_code absent;
    for (int hops = 0;
         hops < 64 && !descriptor_named(path) && std::filesystem::is_symlink(path, absent); ++hops)
        path = path.parent_path() / std::filesystem::read_symlink(path);
    return path;
}

/// A file that replaces `path` all at once, on `commit`. Until then, and after any failure, what
/// was there stays whole. A link is followed. A pipe, a device or an open descriptor such as
/// /dev/stdout is written directly.
class AtomicFile {
public:
    /// Opens the draft, or throws if `path` cannot be written.
    explicit AtomicFile(const std::filesystem::path& path)
        : name_(path.string()), target_(follow_links(path)) {
        detail::require(!name_.empty(), "the name of the file to write is empty");
        if (const std::optional<int> open = descriptor_named(target_)) {
            // Opening it afresh would lose its position, and renaming would replace its file.
            descriptor_ = ::fcntl(*open, F_DUPFD_CLOEXEC, 0);
            check(descriptor_ >= 0);
            return;
        }
        struct stat old = {};
        const bool exists = ::stat(path.c_str(), &old) == 0;
        check(exists ? ::access(path.c_str(), W_OK) == 0 : errno == ENOENT);
        if (exists && !S_ISREG(old.st_mode)) {
            descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
            check(descriptor_ >= 0);
            return;
        }
        // A rename is atomic only within one file system, so the draft lies beside its target.
        for (int attempt = 0; descriptor_ < 0; ++attempt) {
            draft_ = target_.parent_path() /
                     (".ockham-" + std::to_string(::getpid()) + "-" + std::to_string(attempt));
            descriptor_ = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                                 exists ? 0600 : 0666);
            check(descriptor_ >= 0 || errno == EEXIST);
        }
        if (!exists) return;
        // Only root may give a file away, but a member may keep its group.
        if (::fchown(descriptor_, old.st_uid, old.st_gid) != 0)
            std::ignore = ::fchown(descriptor_, static_cast<uid_t>(-1), old.st_gid);
        ::fchmod(descriptor_, old.st_mode & 0777);
    }

    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    ~AtomicFile() {
        if (descriptor_ >= 0) ::close(descriptor_);
        if (!draft_.empty()) ::unlink(draft_.c_str());
    }

    /// Appends `text`, unbuffered.
    void write(std::string_view text) {
        while (!text.empty()) {
            const ssize_t written = ::write(descriptor_, text.data(), text.size());
            check(written >= 0 || errno == EINTR);
            if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
        }
    }

    /// Flushes the text to the disk, and then puts it in place.
    void commit() {
        check(draft_.empty() || ::fsync(descriptor_) == 0);
        check(::close(std::exchange(descriptor_, -1)) == 0);
        if (draft_.empty()) return;
        check(::rename(draft_.c_str(), target_.c_str()) == 0);
        draft_.clear();
        // The new name survives a power cut only once the directory is flushed too. The file is
        // in place by now, so a directory that cannot be read or flushed is no failure.
        const int folder = ::open((target_.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
        if (folder < 0) return;
        ::fsync(folder);
        ::close(folder);
    }

private:
    void check(bool succeeded) const {
        if (succeeded) return;
        const std::error_code cause(errno, std::generic_category());
        detail::fail("cannot write '", name_, "': ", cause.message());
    }

    std::string name_;
    std::filesystem::path target_;
    std::filesystem::path draft_;  // empty when writing directly
    int descriptor_ = -1;
};

/// Makes `text` the content of the file at `path`, atomically.
inline void replace_file(const std::filesystem::path& path, std::string_view text) {
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace ockham
