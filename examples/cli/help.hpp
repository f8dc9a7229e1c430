#pragma once

#include <CLI/CLI.hpp>

namespace ockham::cli {

/// Writes --help: the options by group, wrapped to the terminal, and the footer as an example.
class Help final : public CLI::FormatterBase {
public:
    std::string make_help(const CLI::App* app, std::string name,
                          CLI::AppFormatMode mode) const override;
};

}  // namespace ockham::cli
