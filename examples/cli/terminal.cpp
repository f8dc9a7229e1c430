#include "terminal.hpp"

#include <ockham/io/process.hpp>

#include <fmt/format.h>

namespace ockham::cli {
namespace {

std::size_t characters_in(std::string_view utf8) {
    return static_cast<std::size_t>(
        std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; }));
}

std::string wrapped_line(std::string_view line, std::size_t width, std::size_t hanging) {
    const std::size_t margin = std::min(line.find_first_not_of(' '), line.size());
    if (hanging == 0) hanging = margin + (line.substr(margin).starts_with("- ") ? 2 : 0);
    std::string lines;
    for (std::size_t used = 0; !line.empty();) {
        const std::size_t spaces = std::min(line.find_first_not_of(' '), line.size());
        std::string_view word = line.substr(0, line.find(' ', spaces));
        line.remove_prefix(word.size());
        if (used > hanging && used + characters_in(word) > width) {
            lines.append("\n").append(used = hanging, ' ');
            word.remove_prefix(spaces);
        }
        lines += word;
        used += characters_in(word);
    }
    return lines;
}

}  // namespace

std::string wrapped(std::string_view text, std::size_t width, std::size_t hanging) {
    std::string lines;
    for (std::size_t end = 0; (end = text.find('\n')) != text.npos; text.remove_prefix(end + 1))
        lines.append(wrapped_line(text.substr(0, end), width, hanging)).append("\n");
    return lines + wrapped_line(text, width, hanging);
}

std::size_t width_of(std::FILE* stream) {
    const std::optional<int> width = process::terminal_width(stream);
    return width ? static_cast<std::size_t>(*width) : std::string::npos;
}

void print_wrapped(std::FILE* stream, std::string_view text) {
    const std::string lines = wrapped(text, width_of(stream));
    std::fwrite(lines.data(), 1, lines.size(), stream);
}

void StatusLine::show(const std::string& text) const {
    const std::optional<int> width = process::terminal_width(stderr);
    if (!width) return;
    // Spaces clear the line on any console. One that is too long could not be written over.
    const int room = std::max(*width - 1, 1);
    std::fputs(fmt::format("\r{0:<{1}.{1}}\r", text, room).c_str(), stderr);
}

}  // namespace ockham::cli
