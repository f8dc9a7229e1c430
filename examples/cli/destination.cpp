#include "destination.hpp"

#include "common.hpp"

#include <ockham/io/process.hpp>

#include <cstdio>

namespace ockham::cli {
namespace {

using process::file_behind, process::native_path;

/// Whether both names lead to one ordinary file. Pipes and terminals have no content to lose.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
    std::error_code absent;
    return std::filesystem::is_regular_file(a, absent) && std::filesystem::equivalent(a, b, absent);
}

bool is_read(const std::filesystem::path& path, const std::string& input) {
    return same_file(path, input == "-" ? file_behind(stdin) : native_path(input));
}

}  // namespace

void require_output_path(const std::string& path, const std::string& input) {
    const std::filesystem::path file = native_path(path);
    require(!is_read(file, input), "'", path,
            "' is being read, and would be lost: write to another file");
    require(process::is_stream(file) || !same_file(file, file_behind(stdout)), "'", path,
            "' is also standard output, which would be lost: write to another file");
    // Opening a pipe to try it would end its reader's input.
    std::error_code absent;
    if (!std::filesystem::is_fifo(file, absent)) const AtomicFile trial(path);
}

void require_output_paths(const std::optional<std::string>& save,
                          const std::optional<std::string>& report, const std::string& input) {
    if (save) require_output_path(*save, input);
    if (report) require_output_path(*report, input);
    if (!save || !report) return;
    const auto landing = [](const std::string& path) {
        const std::filesystem::path end =
            std::filesystem::absolute(process::follow_links(native_path(path)));
        return std::filesystem::weakly_canonical(end.parent_path()) / end.filename();
    };
    require(
        landing(*save) != landing(*report) && !same_file(native_path(*save), native_path(*report)),
        "--save and --report name the same file, but need one each");
}

Destination::Destination(const std::optional<std::string>& path,
                         const std::vector<std::string>& inputs) {
    const bool to_file = path && *path != "-";
    for (const std::string& input : inputs) {
        if (to_file) require_output_path(*path, input);
        require(to_file || !is_read(file_behind(stdout), input), "standard output is '", input,
                "', which is being read: write to another file");
    }
    if (to_file) file_.emplace(*path);
}

void Destination::write(std::string_view text) {
    if (file_) return file_->write(text);
    if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
        return;
    fail("cannot write to standard output: ", std::generic_category().message(errno));
}

void Destination::commit() {
    if (file_) file_->commit();
}

}  // namespace ockham::cli
