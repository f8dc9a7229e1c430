#pragma once

// The findings of `compare` in words, which the terminal and the report share.

#include "families.hpp"
#include "input.hpp"

#include <ockham/compare/compare.hpp>

#include <array>

namespace ockham::cli {

/// Reads and screens the table, with notes on all that should be known before any score.
Table load_and_review(const Input& input);

/// The numbers in one line of a ranking: the metric, its standard error, a second metric and R².
using RankingCells = std::array<std::string, 4>;

/// A family's name in a ranking, with its scale.
inline std::string ranked_name(const Standing& entry) {
    return entry.family + (entry.log_scale ? " (log)" : "");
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
    /// How many test rows lie within 95% intervals made without them; empty if there are none.
    std::string coverage() const;
    /// A sentence on each thing that was sampled.
    std::vector<std::string> sampling() const;
    /// A sentence on the log scale if it was tried, and one on any families that were dropped.
    std::vector<std::string> ranking_notes() const;

    RankingCells ranking_headings() const;
    RankingCells ranking_cells(const Standing& entry) const;
};

}  // namespace ockham::cli
