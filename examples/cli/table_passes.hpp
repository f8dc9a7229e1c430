#pragma once

#include "input.hpp"
#include "output.hpp"

#include <ockham/io/csv_reader.hpp>
#include <ockham/io/process.hpp>

#include <filesystem>

namespace ockham::cli {

/// Reads a table a chunk at a time, as often as needed, and gives the same rows each time.
class TablePasses {
public:
    /// A table of fewer cells is kept, so that even a pipe allows more passes.
    static constexpr Index kept_cells = 1 << 20;

    explicit TablePasses(const Input& input) : input_(input) {}

    /// Hands each chunk to `take`. `what` names the pass on the status line.
    void read(const char* what, const std::function<void(const Dataset<>&)>& take) {
        if (is_kept()) {
            for (const Dataset<>& chunk : kept_) take(chunk);
            return;
        }
        const bool first = !first_digest_;
        CsvOptions options = options_to_read(input_);
        options.on_note = [&](const std::string& note) {
            if (first && notes_.size() < 100) notes_.push_back(note);
        };
        std::uint64_t digest = 0;
        CsvReader<> reader(digested(open_input(input_), digest), options);
        if (first) format_ = reader.format();
        for (Index rows = 0; const std::optional<Dataset<>> chunk = reader.next();) {
            cells_ += chunk->rows() * (chunk->cols() + 1);
            cells_ < kept_cells ? kept_.push_back(*chunk) : kept_.clear();
            take(*chunk);
            status_.show(fmt::format("{}: {} rows ...", what, rows += chunk->rows()));
        }
        require(digest == first_digest_.value_or(digest), input_.file,
                " changed between two passes over it: fit a copy that nothing writes to");
        first_digest_ = digest;
        if (first) format_ = reader.format();
    }

    /// Refuses a pipe that would have to be read again, for the given reason.
    void require_another_pass(const std::string& reason, std::string_view other_remedy) const {
        require(
            is_kept() || (input_.file != "-" &&
                          std::filesystem::is_regular_file(process::native_path(input_.file))),
            reason,
            " That takes a second pass, which a pipe does not allow: save the table to a file, or "
            "use ",
            other_remedy);
    }

    /// What the reader said of the table.
    const std::vector<std::string>& notes() const { return notes_; }
    const CsvFormat& format() const { return format_; }

private:
    bool is_kept() const { return first_digest_ && cells_ < kept_cells; }

    /// The same bytes, which are mixed into `digest` as they pass. Equal files are read in equal
    /// blocks.
    static ByteSource digested(const ByteSource& bytes, std::uint64_t& digest) {
        return {bytes.name, [read = bytes.read, &digest](char* buffer, std::size_t size) {
                    const std::size_t got = read(buffer, size);
                    digest = 31 * digest + std::hash<std::string_view>{}({buffer, got});
                    return got;
                }};
    }

    const Input& input_;
    std::optional<std::uint64_t> first_digest_;
    Index cells_ = 0;
    std::vector<Dataset<>> kept_;
    std::vector<std::string> notes_;
    CsvFormat format_;
    StatusLine status_;
};

}  // namespace ockham::cli
