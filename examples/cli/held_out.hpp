#pragma once

#include "input.hpp"

#include <ockham/core/any_learner.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham::cli {

/// Errors on rows that a fit did not see, unless the model has exact intervals or nothing can be
/// held out. A long table has enough of them from one further fit.
Conformal held_out_errors(const AnyLearner<>& learner, const AnyModel<>& fitted, Table& table,
                          std::uint64_t seed);

}  // namespace ockham::cli
