#include "help.hpp"

#include "terminal.hpp"

#include <fmt/format.h>

namespace ockham::cli {
namespace {

constexpr std::size_t description_column = 27;

std::size_t help_width() {
    const std::size_t width = width_of(stdout);
    return width == std::string::npos ? 80 : std::clamp<std::size_t>(width, 50, 110);
}

std::string help_entry(const std::string& name, const std::string& description) {
    const bool fits = name.size() + 4 <= description_column;
    const std::string line =
        fmt::format("  {:<{}}{}\n", fits ? name : "", description_column - 2, description);
    return (fits ? "" : "  " + name + "\n") + wrapped(line, help_width(), description_column);
}

/// What stands for an option's value. CLI11's own names are those of C++ types and its checks.
std::string placeholder(const CLI::Option& option) {
    const std::string full = option.get_type_name(),
                      type = full.contains('=') ? full : full.substr(0, full.find(':'));
    if (type == "INT" || type == "UINT") return "N";
    if (type == "FLOAT") return "NUMBER";
    return type == "BOOLEAN" ? "true|false" : type;
}

std::string spelling(const CLI::Option& option) {
    std::string names;
    if (option.get_positional()) {
        for (const char letter : option.get_single_name())
            names += std::toupper(letter, std::locale::classic());
        return names;
    }
    for (const std::string& letter : option.get_snames()) names += "-" + letter + ", ";
    for (const std::string& word : option.get_lnames()) names += "--" + word + ", ";
    names.resize(names.size() - 2);
    return option.get_items_expected_max() == 0 ? names : names + " " + placeholder(option);
}

std::string option_entries(const CLI::App& app) {
    std::string entries;
    for (const CLI::Option* option : app.get_options()) {
        if (option != app.get_help_ptr())
            entries += help_entry(spelling(*option), option->get_description());
    }
    return entries;
}

}  // namespace

std::string Help::make_help(const CLI::App* app, std::string name,
                            CLI::AppFormatMode /*mode*/) const {
    std::string usage = std::move(name), commands, groups;
    for (const CLI::Option* option : app->get_options()) {
        if (option->get_required())
            usage += " " + spelling(*option).substr(option->get_snames().size() * 4);
    }
    for (const CLI::App* part : app->get_subcommands(nullptr)) {
        if (!part->get_name().empty()) {
            commands += help_entry(part->get_name(), part->get_description());
        } else {
            const std::string note = part->get_description();
            groups += fmt::format("\n{}{}:\n{}", part->get_group(),
                                  note.empty() ? "" : " (" + note + ")", option_entries(*part));
        }
    }
    std::string text = wrapped(fmt::format("{}\n\nUsage: {}{} [OPTIONS]\n", app->get_description(),
                                           usage, commands.empty() ? "" : " COMMAND"),
                               help_width());
    if (!commands.empty()) text += "\nCommands, each with its own --help:\n" + commands;
    text += "\nOptions:\n" + option_entries(*app) + help_entry("-h, --help", "Print this help") +
            groups;
    return app->get_footer().empty() ? text : text + "\nExample:\n  " + app->get_footer() + "\n";
}

}  // namespace ockham::cli
