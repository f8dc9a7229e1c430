#pragma once

#include "input.hpp"

#include <ockham/compare/compare.hpp>

namespace ockham::cli {

/// `ockham compare`: ranks the families by cross-validation, chooses one and tests it.
struct CompareCommand {
    Input input = {};
    Compare procedure = {};
    /// The families to try beside the baseline; all of them if empty.
    std::vector<std::string> models = {};
    /// Where to write the chosen model, refitted on all rows, and the HTML report.
    std::optional<std::string> save = {};
    std::optional<std::string> report = {};

    void run() const;
};

}  // namespace ockham::cli
