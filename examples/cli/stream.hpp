#pragma once

#include "fit.hpp"
#include "output.hpp"

#include <ockham/compare/candidate.hpp>
#include <ockham/validate/conformal.hpp>

#include <array>

namespace ockham::cli {

/// What `ockham fit` found, whether it held the table or streamed it.
struct FitOutcome {
    TableFacts table;
    AnyModel<> model;
    double training_rmse = 0;
    double training_r2 = 0;
    /// For the intervals of a saved model.
    Conformal held_out = {};
    /// For its region, as in `FitToSave`.
    std::optional<Dataset<>> rows = {};
    std::optional<ColumnSummary> whole_target = {};
    bool streamed = false;
    std::optional<double> cv_rmse = {};
    /// That of --metric, if it is not the RMSE.
    std::optional<double> training_score = {};
};

inline constexpr std::array streaming_models = {"linear", "ridge", "polynomial", "subset", "sgd"};

/// Fits one of those to the table, a chunk at a time.
FitOutcome fit_streamed(const FitCommand& command, const Candidate<>& candidate);

}  // namespace ockham::cli
