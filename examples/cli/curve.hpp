#pragma once

#include "options.hpp"
#include "output.hpp"

#include <ockham/symbolic/curve_statistics.hpp>

namespace ockham::cli {

/// The options of `ockham formula --fit`.
struct CurveOptions {
    /// A formula whose named numbers are fitted, in place of a search.
    std::optional<std::string> formula = {};
};

/// Adds those options, and returns --fit.
CLI::Option* add_curve_options(CLI::App& parser, CurveOptions& options);

struct FormulaCommand;

/// All of `ockham formula --fit`: fits the formula to the table, prints the result and saves it.
void run_curve_fit(const FormulaCommand& command, Table& table);

/// A line for each parameter, with its standard error.
std::string parameter_lines(const std::vector<FittedParameter>& parameters);

/// The same as an object with a field for each parameter.
Json parameter_fields(const std::vector<FittedParameter>& parameters);

}  // namespace ockham::cli
