#pragma once

#include <ockham/core/error.hpp>
#include <ockham/detail/platform/streams.hpp>
#include <ockham/io/file_path.hpp>

#include <cerrno>
#include <cstdio>
#include <functional>
#include <istream>
#include <memory>
#include <system_error>

namespace ockham {

/// Where a table's text comes from.
struct ByteSource {
    /// What errors call it.
    std::string name = "the input";
    /// Fills a buffer and returns how many bytes it got, which is fewer only at the end.
    std::function<std::size_t(char*, std::size_t)> read = {};

    /// A file, or standard input if `path` is "-".
    static ByteSource file(const FilePath& path) {
        const bool standard = path.text() == "-";
        const std::string called = standard ? "standard input" : path.text();
        const auto check = [called](bool fine) {
            if (fine) return;
            detail::fail("cannot read ", called, ": ", std::generic_category().message(errno));
        };
        std::FILE* const opened =
            standard ? detail::as_binary(stdin) : detail::open_to_read(path.text());
        check(opened != nullptr);
        const std::shared_ptr<std::FILE> owner(
            opened, [](std::FILE* open) { return open == stdin ? 0 : std::fclose(open); });
        return {called, [owner, check](char* buffer, std::size_t size) {
                    const std::size_t got = std::fread(buffer, 1, size, owner.get());
                    check(std::ferror(owner.get()) == 0);
                    return got;
                }};
    }

    /// A stream, which must outlive the reading.
    static ByteSource stream(std::istream& in, const std::string& called = "the input") {
        detail::require(!in.fail(), "cannot read ", called);
        return {called, [&in](char* buffer, std::size_t size) {
                    return static_cast<std::size_t>(
                        in.rdbuf()->sgetn(buffer, static_cast<std::streamsize>(size)));
                }};
    }
};

}  // namespace ockham
