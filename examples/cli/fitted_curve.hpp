#pragma once

#include "output.hpp"

#include <ockham/symbolic/parameter_text.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham::cli {

/// What `ockham formula --fit` found, and the sentences that the terminal and the report share.
struct FittedCurve {
    /// As the user typed it.
    std::string formula;
    SymbolicModel<double> model;
    Dataset<> rows;
    /// The columns that the formula and its groups read.
    std::vector<Index> inputs;
    double level = 0.95;

    const CurveStatistics& statistics() const { return model.statistics(); }
    bool converged() const { return model.stop_reason() == StopReason::converged; }
    /// Both count the rows by their weights.
    double rmse() const { return std::sqrt(model.front()[0].error); }
    double r2() const;

    /// How the fit ended, and how well it fits.
    std::string outcome() const;
    /// What the noise was taken to be.
    std::string noise() const;
    /// Reasons to doubt the numbers.
    std::vector<std::string> cautions() const;

    void print() const;
    Json fields() const;
};

}  // namespace ockham::cli
