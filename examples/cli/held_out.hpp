#pragma once

#include "input.hpp"

#include <ockham/core/any_learner.hpp>
#include <ockham/validate/conformal.hpp>

namespace ockham::cli {

/// The errors of `learner` on rows that it did not see, for a saved model's intervals. A long table
/// has enough of them from one further fit. If nothing can be held out, a note says so.
/// If `learner` searches, pass the model that is `kept`, since it may be worse than those of the
/// folds.
Conformal held_out_errors(const AnyLearner<>& learner, const Dataset<>& data, std::uint64_t seed,
                          std::vector<std::string>& notes, const AnyModel<>* kept = nullptr);

}  // namespace ockham::cli
