#pragma once

#include "options.hpp"

#include <ockham/decide/input_search.hpp>

namespace ockham::cli {

/// `ockham optimize`: the best inputs of a saved model, or the next experiments to run.
struct OptimizeCommand {
    std::string model = {};
    bool minimize = false;
    bool maximize = false;
    std::optional<double> aim = {};
    /// As typed: `column=value`, `column=low:high` and `column`.
    std::vector<std::string> fixed = {};
    std::vector<std::string> bounds = {};
    std::vector<std::string> continuous = {};
    /// Only what needs no look at the model.
    InputSearch search = {};
    std::optional<Index> suggest = {};
    std::optional<std::string> output = {};
    std::optional<double> level = {};
    bool json = false;

    void run() const;
};

/// Adds the subcommand and its options.
void add_optimize(CLI::App& app, OptimizeCommand& command);

}  // namespace ockham::cli
