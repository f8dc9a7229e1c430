#pragma once

// What a command-line program needs of the system. This header is not part of ockham.hpp, since
// it includes the system's own.

#include <ockham/detail/platform/console.hpp>
#include <ockham/detail/platform/files.hpp>
#include <ockham/detail/platform/memory_limit.hpp>

namespace ockham::process {

/// While one lives, the standard output and error take UTF-8 as it is. From then on a closed pipe
/// or a limit on file size fails a write, and does not end the process.
using detail::Console;

/// `arguments(argc, argv)` are those after the program's name, in UTF-8.
using detail::arguments;

/// `terminal_width(stream)` is in characters; nothing if the stream is no terminal.
using detail::terminal_width;

/// `native_path(text)` is the `std::filesystem::path` of a name in UTF-8.
using detail::native_path;

/// `file_behind(stream)` leads to the file that an open stream reads or writes, if it has one.
using detail::file_behind;

/// `follow_links(path)` is where a write lands, which need not exist yet.
using detail::follow_links;

/// `is_stream(path)` holds for a pipe, a device or an open descriptor, which is written in place.
using detail::is_stream;

/// `memory_limit()` is the installed memory in bytes, or what `ulimit -v` allows if that is less.
using detail::memory_limit;

/// `save_address_space()` starts fewer threads under `ulimit -v`. Call it before any starts.
using detail::save_address_space;

}  // namespace ockham::process
