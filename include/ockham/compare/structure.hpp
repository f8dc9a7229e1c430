#pragma once

// Signs that rows are not independent, so that a random split would flatter a model.

#include <ockham/core/dataset.hpp>

#include <optional>

namespace ockham {

/// Columns that come in only a few combinations, as if many rows measured each of a few things.
struct RepeatedCombinations {
    std::vector<std::string> columns = {};
    /// Enough of them to tell the combinations apart: what to give `group_by`.
    std::vector<std::string> key = {};
    Index count = 0;
};

/// The largest set of columns that repeat together, in at least 5 combinations of 2 or more rows
/// on average; or a repeating column that is named like an identifier.
template <Real T>
std::optional<RepeatedCombinations> repeated_combinations(const Dataset<T>& data);

/// The first numeric column that is named like a time, and by which the rows are sorted.
template <Real T>
std::optional<std::string> likely_time_column(const Dataset<T>& data);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/compare/detail/repeats.hpp>
#endif
