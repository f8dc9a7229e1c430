#pragma once

#include "options.hpp"
#include "output.hpp"

#include <ockham/symbolic/parameter_text.hpp>

namespace ockham::cli {

/// The options of `ockham formula --fit`.
struct CurveOptions {
    /// A formula whose named numbers are fitted, in place of a search.
    std::optional<std::string> formula = {};
    /// Items such as a=1, or a=0:5 for bounds.
    std::vector<std::string> initial = {};
    std::vector<std::string> bounds = {};
    std::vector<std::string> fixed = {};
    std::vector<std::string> per_group = {};
    double level = 0.95;
    /// Whether to find profile intervals; by default, if that is quick.
    std::optional<bool> profile = {};
    std::optional<Index> tries = {};
    std::optional<Index> steps = {};
    std::optional<std::string> report = {};
};

/// Adds those options, and returns --fit.
CLI::Option* add_curve_options(CLI::App& parser, CurveOptions& options);

struct FormulaCommand;

/// How to read the command's table: with --per-group, the columns of --group are kept as labels.
Input curve_input(const FormulaCommand& command);

/// All of `ockham formula --fit`: fits the formula to the table, prints the result and saves it.
void run_curve_fit(const FormulaCommand& command, Table& table);

}  // namespace ockham::cli
