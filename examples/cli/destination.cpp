#include "destination.hpp"

#include <cstdio>

namespace ockham::cli {

void require_output_path(const std::string& path, const std::string& input) {
    std::error_code absent;
    detail::require(!std::filesystem::equivalent(path, input, absent), "'", path,
                    "' is being read, and would be lost: write to another file");
    // Opening a pipe to try it would end its reader's input.
    if (!std::filesystem::is_fifo(path, absent)) const AtomicFile trial(path);
}

Destination::Destination(const std::optional<std::string>& path,
                         const std::vector<std::string>& inputs) {
    if (!path || *path == "-") return;
    for (const std::string& input : inputs) require_output_path(*path, input);
    file_.emplace(*path);
}

void Destination::write(std::string_view text) {
    if (file_) return file_->write(text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
        return;
    detail::fail("cannot write to standard output: ", std::generic_category().message(errno));
}

void Destination::commit() {
    if (file_) file_->commit();
}

}  // namespace ockham::cli
