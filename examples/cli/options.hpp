#pragma once

// The options that several subcommands share.

#include "input.hpp"

#include <CLI/CLI.hpp>

namespace ockham::cli {

/// Adds an option that takes names with commas between them.
void add_list(CLI::App& command, const std::string& name, std::vector<std::string>& values,
              const std::string& help);

/// Adds one whose lists stay whole, since only the table can show which commas are part of an item.
void add_columns(CLI::App& command, const std::string& name, std::vector<std::string>& lists,
                 const std::string& help);

/// Adds the options that say how a file is written, and returns their group.
CLI::App& add_file_format(CLI::App& parser, Input& input);

/// Adds the file, its format, the target and the other roles of its columns.
void add_table(CLI::App& parser, Input& input);

/// Adds --weights.
void add_weights(CLI::App& parser, Input& input);

/// Adds a subcommand that reads a table and runs `command`.
template <class Command>
CLI::App& add_command(CLI::App& app, Command& command, const std::string& name,
                      const std::string& help) {
    CLI::App& parser = *app.add_subcommand(name, help);
    add_table(parser, command.input);
    parser.callback([&command] {
        require(!command.input.csv.target.empty(), "--target is empty, but must name a column");
        command.run();
    });
    return parser;
}

/// Adds a subcommand that takes a model file and runs `command`.
template <class Command>
CLI::App& add_model_command(CLI::App& app, Command& command, const std::string& name,
                            const std::string& help) {
    CLI::App& parser = *app.add_subcommand(name, help);
    parser.add_option("model", command.model, "A file that --save wrote")->required();
    parser.callback([&command] { command.run(); });
    return parser;
}

/// The library's messages name its options, which the command line spells as flags.
std::string with_flags(std::string message);

}  // namespace ockham::cli
