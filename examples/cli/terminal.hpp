#pragma once

// Text that fits the terminal.

#include <cstdio>
#include <string>
#include <string_view>

namespace ockham::cli {

/// Breaks each line between words, so that it has at most `width` characters if its words allow.
/// Further lines are indented by `hanging` or, by default, as the line's own text is.
std::string wrapped(std::string_view text, std::size_t width, std::size_t hanging = 0);

/// The width of the terminal that `stream` writes to, or else more than any line needs.
std::size_t width_of(std::FILE* stream);

/// Prints sentences, wrapped if they go to a terminal.
void print_wrapped(std::FILE* stream, std::string_view text);

/// Shows what is being worked on, if standard error is a terminal, and clears it at the end.
class StatusLine {
public:
    StatusLine() = default;
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine() { show(""); }

    void show(const std::string& text) const;
};

}  // namespace ockham::cli
