#pragma once

// The findings of `compare` in words, which the terminal and the report share.

#include "families.hpp"
#include "input.hpp"

#include <ockham/compare/compare.hpp>

namespace ockham::cli {

/// Reads and screens the table, with notes on all that should be known before any score.
Table load_and_review(const Input& input);

/// The error whose digits all errors of a ranking are shown with.
inline double ranking_scale(const Comparison<double>& result) {
    return std::max(result.ranking.front().rmse, result.training.target_summary().deviation / 1000);
}

/// A finished comparison.
struct Analysis {
    Input input;
    Compare procedure;
    std::vector<Candidate<>> families;
    Table table;
    Comparison<double> result;
    /// With --save, that model refitted on all rows.
    std::optional<AnyModel<>> saved = {};

    const std::string& target() const { return table.data.target_name(); }
    const std::string& description(const std::string& family) const {
        return find_family(families, family).description;
    }
    const Candidate<>& chosen_family() const { return find_family(families, result.chosen); }
    /// Those of the model that was tested.
    std::string settings() const { return chosen_family().settings_of(result.model); }

    /// What was chosen, and why.
    std::string choice() const;
    /// How the chosen model did on the test rows.
    std::string test() const;
    /// A sentence on each thing that was sampled.
    std::vector<std::string> sampling() const;
};

}  // namespace ockham::cli
