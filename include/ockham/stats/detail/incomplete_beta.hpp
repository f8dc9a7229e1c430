#pragma once

#include <ockham/stats/distributions.hpp>

#include <cmath>
#include <numbers>

namespace ockham {

namespace detail {

/// log Γ(x) minus Stirling's approximation, (x - ½) log x - x + ½ log 2π. It avoids `std::lgamma`,
/// which writes to a global.
inline double stirling_error(double x) {
    double steps = 0;
    while (x < 20) {
        steps += (x + 0.5) * std::log1p(1 / x) - 1;
        x += 1;
    }
    const double s = 1 / (x * x);
    return steps +
           (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188)))) / x;
}

/// The regularised incomplete beta function I_x(a, b), where x / (1 - x) = `odds`. Eigen's takes x
/// itself and subtracts log-gammas, and so loses digits with each tenfold in the degrees of
/// freedom.
inline double incomplete_beta(double a, double b, double odds) {
    if (std::isnan(odds)) return odds;
    if (odds <= 0 || std::isinf(odds)) return odds > 0 ? 1 : 0;
    const bool mirrored = odds > (a + 1) / (b + 1);  // the fraction converges below the mean
    if (mirrored) {
        std::swap(a, b);
        odds = 1 / odds;
    }
    const double x = odds / (1 + odds);
    // xᵃ (1 - x)ᵇ / B(a, b), with the large parts of the gamma functions cancelled by hand.
    const double front = std::sqrt(a * b / (a + b) / (2 * std::numbers::pi)) *
                         std::exp(a * (std::log1p(b / a) - std::log1p(1 / odds)) +
                                  b * (std::log1p(a / b) - std::log1p(odds)) +
                                  stirling_error(a + b) - stirling_error(a) - stirling_error(b));

    // 1 + d₁ / (1 + d₂ / ...) of Abramowitz and Stegun 26.5.8, by Lentz's method.
    double fraction = 1, upper = 1, lower = 0;
    const auto extend = [&](double d) {
        const auto nonzero = [](double value) { return value == 0 ? 1e-300 : value; };
        upper = nonzero(1 + d / upper);
        lower = 1 / nonzero(1 + d * lower);
        fraction *= upper * lower;
        return std::abs(upper * lower - 1);
    };
    for (int step = 0; step < 1000000; ++step) {
        const double m = step;
        const double change = extend(-(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)));
        extend((m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2)));
        if (change < 1e-15) break;
    }
    const double tail = front / (a * fraction);
    return mirrored ? 1 - tail : tail;
}

inline void require_freedom(double degrees) {
    require(degrees > 0 && std::isfinite(degrees), "the degrees of freedom are ", degrees,
            ", but must be finite and above 0");
}

}  // namespace detail

OCKHAM_INLINE double f_tail(double f, double numerator_degrees, double denominator_degrees) {
    detail::require_freedom(numerator_degrees);
    detail::require_freedom(denominator_degrees);
    if (f <= 0) return 1;
    return detail::incomplete_beta(denominator_degrees / 2, numerator_degrees / 2,
                                   denominator_degrees / (numerator_degrees * f));
}

OCKHAM_INLINE double t_critical(double level, double degrees) {
    detail::require(level > 0 && level < 1, "the level is ", level,
                    ", but must be between 0 and 1");
    double low = 0, high = 1;
    while (t_tails(high, degrees) > 1 - level) low = std::exchange(high, 2 * high);
    for (int step = 0; step < 60; ++step) {
        const double middle = low / 2 + high / 2;
        (t_tails(middle, degrees) > 1 - level ? low : high) = middle;
    }
    return high;
}

}  // namespace ockham
