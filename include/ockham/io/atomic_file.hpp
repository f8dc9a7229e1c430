#pragma once

#include <ockham/core/error.hpp>
#include <ockham/io/file_path.hpp>

#include <memory>
#include <string_view>
#include <system_error>

namespace ockham {

/// A file that replaces `path` all at once, on `commit`. Until then, and after any failure, what
/// was there stays whole. A link is followed. A pipe, a device or an open descriptor such as
/// /dev/stdout is written directly.
class AtomicFile {
public:
    /// Opens the draft, or throws if `path` cannot be written.
    explicit AtomicFile(const FilePath& path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    /// Appends `text`, unbuffered.
    void write(std::string_view text);

    /// Flushes the text to the disk, and then puts it in place.
    void commit();

private:
    struct Draft;

    void check(bool succeeded) const;
    [[noreturn]] void refuse(const std::error_code& cause) const;

    std::string name_;
    std::unique_ptr<Draft> draft_;
};

/// Makes `text` the content of the file at `path`, atomically.
inline void replace_file(const FilePath& path, std::string_view text) {
    AtomicFile file(path);
    file.write(text);
    file.commit();
}

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/io/detail/drafts.hpp>
#endif
