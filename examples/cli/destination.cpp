#include "destination.hpp"

#include <cstdio>

namespace ockham::cli {
namespace {

/// Whether both names lead to one ordinary file. Pipes and terminals have no content to lose.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code absent;
    return std::filesystem::is_regular_file(a, absent) && std::filesystem::equivalent(a, b, absent);
}

bool is_read(const std::string& path, const std::string& input) {
    return same_file(path, input == "-" ? "/dev/stdin" : input);
}

}  // namespace

void require_output_path(const std::string& path, const std::string& input) {
    detail::require(!is_read(path, input), "'", path,
                    "' is being read, and would be lost: write to another file");
    detail::require(descriptor_named(follow_links(path)) || !same_file(path, "/dev/stdout"), "'",
                    path, "' is also standard output, which would be lost: write to another file");
    // Opening a pipe to try it would end its reader's input.
    std::error_code absent;
    if (!std::filesystem::is_fifo(path, absent)) const AtomicFile trial(path);
}

void require_output_paths(const std::optional<std::string>& save,
                          const std::optional<std::string>& report, const std::string& input) {
    if (save) require_output_path(*save, input);
    if (report) require_output_path(*report, input);
    if (!save || !report) return;
    const auto landing = [](const std::string& path) {
        const std::filesystem::path end = std::filesystem::absolute(follow_links(path));
        return std::filesystem::weakly_canonical(end.parent_path()) / end.filename();
    };
    detail::require(landing(*save) != landing(*report) && !same_file(*save, *report),
                    "--save and --report name the same file, but need one each");
}

Destination::Destination(const std::optional<std::string>& path,
                         const std::vector<std::string>& inputs) {
    const bool to_file = path && *path != "-";
    for (const std::string& input : inputs) {
        if (to_file) require_output_path(*path, input);
        detail::require(to_file || !is_read("/dev/stdout", input), "standard output is '", input,
                        "', which is being read: write to another file");
    }
    if (to_file) file_.emplace(*path);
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
