#pragma once

#include "fit.hpp"
#include "output.hpp"

#include <ockham/core/any_model.hpp>

namespace ockham::cli {

/// What `ockham fit` found, whether it held the table or streamed it.
struct FitOutcome {
    TableFacts table;
    AnyModel<> model;
    double training_rmse = 0;
    double training_r2 = 0;
    /// For the intervals of a saved model.
    Eigen::VectorXd held_out_residuals = {};
    bool streamed = false;
    std::optional<double> cv_rmse = {};
};

/// Streams the table if the command asks for that, or if the table is too large for the memory.
/// Otherwise calls `in_memory`.
FitOutcome fit_within_memory(const FitCommand& command,
                             const std::function<FitOutcome()>& in_memory);

}  // namespace ockham::cli
