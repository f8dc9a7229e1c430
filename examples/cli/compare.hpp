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

    void run() const;
};

}  // namespace ockham::cli
