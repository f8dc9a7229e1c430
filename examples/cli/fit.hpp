#pragma once

#include "input.hpp"

#include <ockham/compare/compare.hpp>

namespace ockham::cli {

/// `ockham fit`: fits one family on all rows, and shows the model.
struct FitCommand {
    Input input = {};
    std::string model = "linear";
    Metric metric = rmse;
    /// If empty, the target itself is fitted, unless the metric is relative or the model a blend.
    std::optional<TargetScale> scale = {};
    std::optional<std::string> save = {};
    /// Whether to read the table a chunk at a time. If empty, its size decides.
    std::optional<bool> stream = {};
    /// For the k-fold error of a streamed fit.
    std::optional<Index> folds = {};

    void run() const;
};

}  // namespace ockham::cli
