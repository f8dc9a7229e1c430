#pragma once

#include <string>
#include <vector>

namespace ockham {

/// What one term of a model adds to the prediction along a column, with a confidence band.
struct TermPlot {
    /// The term's values and the ends of its band, at each of `x`.
    struct Line {
        /// Where a second column is held, as in "smoker = yes"; empty for a term of one column.
        std::string given = {};
        std::vector<double> values = {};
        std::vector<double> lower = {};
        std::vector<double> upper = {};
    };

    /// The term's name, and that of the column that it is drawn along.
    std::string term = {};
    std::string column = {};
    /// Ascending values of the column. For a categorical one, the codes of `labels`.
    std::vector<double> x = {};
    /// Empty for a numeric column.
    std::vector<std::string> labels = {};
    std::vector<Line> lines = {};
};

}  // namespace ockham
