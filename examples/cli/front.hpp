#pragma once

// What `ockham formula` says about the formulas that a search found.

#include "output.hpp"

#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham::cli {

/// Prints the front, and then the chosen formula with its numbers, units and poles. `rows` are
/// those that it was fitted to.
void print_front(const SymbolicModel<double>& model, const Dataset<>& rows);

/// The same as fields of a result.
Json front_fields(const SymbolicModel<double>& model, const Dataset<>& rows);

}  // namespace ockham::cli
