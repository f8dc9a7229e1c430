#pragma once

#include "input.hpp"

namespace ockham::cli {

/// `ockham formula`: searches for formulas and prints their front, or fits the numbers of one.
struct FormulaCommand {
    Input input = {};
    std::optional<double> seconds = {};
    std::optional<Index> rounds = {};
    /// Names or signs; all of the library's if empty.
    std::vector<std::string> functions = {};
    std::vector<double> constants = {};
    std::vector<std::string> starts = {};
    std::optional<Index> max_size = {};
    bool plain = false;
    /// A formula whose named numbers are fitted, in place of a search.
    std::optional<std::string> known = {};
    std::optional<std::string> save = {};

    void run() const;
};

}  // namespace ockham::cli
