#pragma once

#include <ockham/core/types.hpp>

#include <string>
#include <vector>

namespace ockham {

/// A feature's name and, if it is categorical, its labels. A cell then holds a label's position.
struct Column {
    std::string name = {};
    std::vector<std::string> levels = {};

    /// Whether its cells are level codes, and not numbers.
    bool categorical() const { return !levels.empty(); }
    /// The number of labels; 0 for a numeric column.
    Index level_count() const { return std::ssize(levels); }
    bool operator==(const Column&) const = default;
};

/// What a column held, over the rows with weight above 0 and a value. Without any, all is NaN.
struct ColumnSummary {
    double low = detail::not_a_number;
    double high = detail::not_a_number;
    /// Weighted, as is the deviation. Neither means anything for a categorical column.
    double mean = detail::not_a_number;
    /// With divisor n - 1, and exactly 0 for a constant column or a single row.
    double deviation = detail::not_a_number;
    /// The number of missing cells.
    Index missing = 0;
    /// Each level's share of the weight; 0 for a level that did not occur.
    detail::List<double> shares = {};
};

}  // namespace ockham
