#pragma once

#include <ockham/core/types.hpp>

#include <cmath>
#include <numbers>

namespace ockham::detail {

/// E max(z − Z, 0) = φ(z) + z Φ(z), for a standard normal Z.
inline double normal_shortfall(double z) {
    return std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi) +
           z * std::erfc(-z / std::numbers::sqrt2) / 2;
}

/// ln E max(best − Y, 0) for Y ~ N(mean, deviation²). The logarithm still has a slope where the
/// improvement itself would underflow, which is nearly everywhere late in a search.
inline double log_expected_improvement(double mean, double deviation, double best) {
    const double z = (best - mean) / deviation;
    if (!std::isfinite(z)) return std::log(std::max(best - mean, 0.0));
    if (z > -30) return std::log(deviation * normal_shortfall(z));
    // φ(z) + z Φ(z) = φ(z) / z² × (1 − 3 / z² + ...)
    return std::log(deviation / std::sqrt(2 * std::numbers::pi)) - z * z / 2 - std::log(z * z + 3);
}

/// ln E max(2 deviation − |Y − aim|, 0): high where the aim may be met, and it is unsure whether it
/// is. It is the expected feasibility of Bichon and others (2008).
inline double log_expected_feasibility(double mean, double deviation, double aim) {
    const double z = -std::abs(mean - aim) / deviation;
    if (!(z > -20)) return log_expected_improvement(std::abs(mean - aim), deviation, 2 * deviation);
    return std::log(deviation *
                    (normal_shortfall(z + 2) - 2 * normal_shortfall(z) + normal_shortfall(z - 2)));
}

}  // namespace ockham::detail
