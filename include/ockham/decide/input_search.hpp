#pragma once

#include <ockham/core/limits.hpp>

#include <map>
#include <string>
#include <variant>

namespace ockham {

/// What is wanted of a model's prediction.
enum class Goal { minimize, maximize, aim };

/// The options of `best_inputs` and `suggest_runs`.
struct InputSearch {
    Goal goal = Goal::minimize;
    /// The value to hit, for `Goal::aim`.
    double aim = detail::not_a_number;
    /// Columns to hold at a number or a label.
    std::map<std::string, std::variant<double, std::string>> fixed = {};
    /// The lowest and highest value of numeric columns. Unless set, those of the training rows.
    std::map<std::string, std::pair<double, double>> bounds = {};
    /// Columns that may take fractions, though they held only whole numbers.
    std::vector<std::string> continuous = {};
    /// Whether to stay within the model's `TrainingRegion`. Unless set, `best_inputs` does, and
    /// `suggest_runs`, whose job is to explore, does not.
    std::optional<bool> near_data = {};
    /// An iteration is a local search of `best_inputs`, or a run that is suggested.
    Limits limits = {};
    ProgressCallback progress = {};
    std::uint64_t seed = 0;
};

}  // namespace ockham
