#pragma once

#include <ockham/io/atomic_file.hpp>

#include <optional>
#include <vector>

namespace ockham::cli {

/// Refuses a `path` that cannot be written, or whose file is also `input` (which may be "-") or
/// standard output. Call it before long work.
void require_output_path(const std::string& path, const std::string& input);

/// The same for the values of --save and --report, which may not lead to one file either.
void require_output_paths(const std::optional<std::string>& save,
                          const std::optional<std::string>& report, const std::string& input);

/// Standard output, or a file that appears whole on `commit`.
class Destination {
public:
    /// Refuses a `path` that is one of the files being read.
    Destination(const std::optional<std::string>& path, const std::vector<std::string>& inputs);

    bool is_file() const { return file_.has_value(); }
    void write(std::string_view text);
    void commit();

private:
    std::optional<AtomicFile> file_;
};

}  // namespace ockham::cli
