#pragma once

// How the numbers of a formula are shown.

#include "output.hpp"

#include <ockham/symbolic/curve_statistics.hpp>

namespace ockham::cli {

/// A value with six digits, or as many more as it takes to show a change of a tenth of `error`.
std::string estimate_text(double value, double error);

/// Parameter k's standard error, or why it has none; empty if the fit has none at all.
std::string error_text(const CurveStatistics& statistics, Index k);

/// Its profile interval; empty if it has none.
std::string interval_text(const CurveStatistics& statistics, Index k);

/// A line for each parameter, with its standard error and its interval.
std::string parameter_lines(const CurveStatistics& statistics);

/// The same as an object with a field for each parameter.
Json parameter_fields(const CurveStatistics& statistics);

/// The positions of the parameters that have standard errors, and so correlations.
detail::List<Index> estimated_parameters(const CurveStatistics& statistics);

}  // namespace ockham::cli
