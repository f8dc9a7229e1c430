#pragma once

#include "curve.hpp"

#include <ockham/symbolic/error_scale.hpp>

namespace ockham::cli {

/// `ockham formula`: searches for formulas and prints their front, or fits the numbers of one.
struct FormulaCommand {
    Input input = {};
    std::optional<double> seconds = {};
    std::optional<Index> rounds = {};
    /// Names or signs; all of the library's if empty.
    std::vector<std::string> functions = {};
    std::vector<double> constants = {};
    std::vector<std::string> starts = {};
    std::optional<Index> max_size = {};
    bool plain = false;
    /// Lists of NAME=UNIT.
    std::vector<std::string> units = {};
    CurveOptions curve = {};
    std::optional<std::string> save = {};
    /// The column of one-sigma error bars, which become the weights 1/σ².
    std::optional<std::string> errors = {};
    /// The column of weights, which are precisions up to a common factor.
    std::optional<std::string> weights = {};
    ErrorScale error = ErrorScale::automatic;

    void run() const;
};

/// Adds the subcommand and its options.
void add_formula(CLI::App& app, FormulaCommand& command);

}  // namespace ockham::cli
