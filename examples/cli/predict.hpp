#pragma once

#include "options.hpp"

namespace ockham::cli {

/// `ockham predict`: copies a table, adding a saved model's prediction to each row.
struct PredictCommand {
    std::string model = {};
    /// Only the file and its format count.
    Input input = {};
    std::optional<std::string> output = {};
    bool intervals = false;
    std::optional<double> level = {};
    /// Whether the intervals are those of a fitted curve itself.
    bool confidence = false;
    /// An input to find from the target's column, in place of predicting the target.
    std::optional<std::string> solve_for = {};
    /// The column that says how precise each new measurement will be.
    std::optional<std::string> errors = {};
    std::optional<std::string> weights = {};

    void run() const;
};

/// Adds the subcommand and its options.
void add_predict(CLI::App& app, PredictCommand& command);

}  // namespace ockham::cli
