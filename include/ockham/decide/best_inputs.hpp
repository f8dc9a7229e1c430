#pragma once

#include <ockham/decide/input_search.hpp>
#include <ockham/io/saved_model.hpp>

namespace ockham {

/// The inputs that a search chose, and what the model says of them.
struct BestInputs {
    /// One row, of the columns that matter to the model.
    Dataset<> inputs;
    double prediction = detail::not_a_number;
    /// The interval for a new observation there; NaN if the model has none of that level.
    double lower = detail::not_a_number;
    double upper = detail::not_a_number;
    /// From the training rows, as by `TrainingRegion::distances`; NaN if the model has no region.
    double distance = detail::not_a_number;
    /// Whether the point is at the edge of where it had to stay, so that a better prediction may
    /// lie beyond.
    bool held_back = false;
};

/// Searches a model's inputs for the best prediction. Labels stay labels, and whole numbers whole.
/// If the fixed columns and bounds leave no point near the training rows, it stays as near as they
/// allow, and `distance` is above 1.
BestInputs best_inputs(const SavedModel<>& saved, const InputSearch& search = {},
                       double level = 0.95);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/decide/detail/best_prediction.hpp>
#endif
