#pragma once

#include <ockham/core/error.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

namespace ockham {

/// A file that replaces `path` all at once, on `commit`. Until then, and after any failure, what
/// was there stays whole. A link is followed, and a pipe or a device is written directly.
class AtomicFile {
public:
    /// Opens the draft, or throws if `path` cannot be written.
    explicit AtomicFile(const std::filesystem::path& path) : name_(path.string()) {
        detail::require(!name_.empty(), "the name of the file to write is empty");
        struct stat old = {};
        const bool exists = ::stat(path.c_str(), &old) == 0;
        check(exists ? ::access(path.c_str(), W_OK) == 0 : errno == ENOENT);
        if (exists && !S_ISREG(old.st_mode)) {
            descriptor_ = ::open(path.c_str(), O_WRONLY | O_CLOEXEC);
            check(descriptor_ >= 0);
            return;
        }
        target_ = path;
        while (std::filesystem::is_symlink(target_))
            target_ = target_.parent_path() / std::filesystem::read_symlink(target_);
        // A rename is atomic only within one file system, so the draft lies beside its target.
        for (int attempt = 0; descriptor_ < 0; ++attempt) {
            draft_ = target_.parent_path() /
                     (".ockham-" + std::to_string(::getpid()) + "-" + std::to_string(attempt));
            descriptor_ = ::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
            check(descriptor_ >= 0 || errno == EEXIST);
        }
        if (exists) ::fchmod(descriptor_, old.st_mode & 0777);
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
        check(draft_.empty() || ::rename(draft_.c_str(), target_.c_str()) == 0);
        draft_.clear();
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
