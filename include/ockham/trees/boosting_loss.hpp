#pragma once

namespace ockham {

/// What `Boosting` minimises, and so what it predicts: the mean, the median or another quantile.
enum class BoostingLoss { squared, absolute, quantile };

}  // namespace ockham
