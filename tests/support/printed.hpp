#pragma once

// Works out predictions from a model's printed forms, as a reader would.

#include <ockham/core/dataset.hpp>

namespace ockham::testing {

/// Σ coefficient × term, for terms that are named like `(Intercept)`, `a^2*b` and `colour=red`.
Eigen::VectorXd by_coefficients(const std::vector<std::pair<std::string, double>>& terms,
                                const Dataset<>& data);

/// The same from the table of a streamed `Summary`.
Eigen::VectorXd by_summary(const std::string& text, const Dataset<>& data);

/// Follows a tree's indented rules.
Eigen::VectorXd by_rules(const std::string& text, const Dataset<>& data);

}  // namespace ockham::testing
