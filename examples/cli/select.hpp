#pragma once

#include "input.hpp"

namespace ockham::cli {

/// `ockham select`: finds the best columns of each size, chooses a size and cross-validates that.
struct SelectCommand {
    Input input = {};
    std::string model = "linear";
    std::string search = "forward";
    /// If empty, BIC for the linear model and k-fold for the others.
    std::string criterion = {};
    std::vector<std::string> forced = {};
    std::optional<Index> max_size = {};
    /// For each search, of which there is one a fold and one on all rows.
    std::optional<double> seconds = {};
    Index folds = 5;

    /// What `search` and `criterion` may be, for the help.
    static std::string search_names();
    static std::string criterion_names();

    void run() const;
};

}  // namespace ockham::cli
