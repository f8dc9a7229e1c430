#pragma once

// `AtomicFile` writes a draft, and renames it over its target.

#include <ockham/detail/platform/files.hpp>
#include <ockham/io/atomic_file.hpp>

#include <cerrno>
#include <utility>

namespace ockham {

struct AtomicFile::Draft {
    detail::OpenFile file;
    std::filesystem::path target;
    std::filesystem::path path;  // empty when writing directly

    ~Draft() {
        file.reset();  // Windows removes no open file
        std::error_code ignored;
        if (!path.empty()) std::filesystem::remove(path, ignored);
    }
};

OCKHAM_INLINE AtomicFile::AtomicFile(const FilePath& path)
    : name_(path.text()), draft_(std::make_unique<Draft>()) {
    namespace fs = std::filesystem;
    detail::require(!name_.empty(), "the name of the file to write is empty");
    const fs::path given = detail::native_path(name_);
    if (detail::is_stream(given)) {
        draft_->file.reset(detail::open_existing(given));
        check(draft_->file != nullptr);
    } else {
        std::error_code cause;
        const fs::file_type type = fs::status(given, cause).type();
        if (type == fs::file_type::none) refuse(cause);
        if (type == fs::file_type::directory) refuse(make_error_code(std::errc::is_a_directory));
        // A rename would replace even a file that may not be written.
        if (type == fs::file_type::regular)
            check(detail::OpenFile(detail::open_existing(given)) != nullptr);
        draft_->target = detail::follow_links(given);
    }
    // A rename is atomic only within one file system, so the draft lies beside its target.
    for (int attempt = 0; draft_->file == nullptr; ++attempt) {
        const fs::path beside =
            draft_->target.parent_path() / (".ockham-" + std::to_string(attempt));
        draft_->file.reset(detail::create_like(beside, draft_->target));
        check(draft_->file != nullptr || errno == EEXIST);
        if (draft_->file != nullptr) draft_->path = beside;
    }
    std::setvbuf(draft_->file.get(), nullptr, _IONBF, 0);
}

OCKHAM_INLINE AtomicFile::~AtomicFile() = default;

OCKHAM_INLINE void AtomicFile::write(std::string_view text) {
    detail::require(draft_->file != nullptr, "'", name_, "' is already committed");
    while (!text.empty()) {
        text.remove_prefix(std::fwrite(text.data(), 1, text.size(), draft_->file.get()));
        check(text.empty() || errno == EINTR);
    }
}

OCKHAM_INLINE void AtomicFile::commit() {
    detail::require(draft_->file != nullptr, "'", name_, "' is already committed");
    const bool direct = draft_->path.empty();
    check(direct || detail::flush_to_disk(draft_->file.get()));
    check(std::fclose(draft_->file.release()) == 0);
    if (direct) return;
    std::error_code cause;
    std::filesystem::rename(draft_->path, draft_->target, cause);
    if (cause) refuse(cause);
    draft_->path.clear();
    // The new name survives a power cut only once the folder is flushed too.
    detail::flush_folder(draft_->target.parent_path());
}

OCKHAM_INLINE void AtomicFile::check(bool succeeded) const {
    if (!succeeded) refuse({errno, std::generic_category()});
}

OCKHAM_INLINE void AtomicFile::refuse(const std::error_code& cause) const {
    detail::fail("cannot write '", name_, "': ", cause.message());
}

}  // namespace ockham
