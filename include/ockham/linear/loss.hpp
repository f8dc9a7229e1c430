#pragma once

namespace ockham {

/// What a residual r costs.
enum class Loss {
    squared,   ///< r², which fits the mean.
    absolute,  ///< |r|, which fits the median and ignores how far outliers lie.
    huber      ///< r² up to a threshold t, and t (2 |r| - t) beyond it.
};

}  // namespace ockham
