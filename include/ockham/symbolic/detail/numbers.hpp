#pragma once

// Numbers with short descriptions: fractions, their multiples of π, and round decimals.

#include <ockham/core/detail/text.hpp>

#include <charconv>
#include <cmath>
#include <numbers>
#include <optional>
#include <string>

namespace ockham::detail::symbolic {

/// `value` to some significant digits.
inline double round_to_digits(double value, int digits) {
    char text[32];
    const char* end =
        std::to_chars(text, text + sizeof text, value, std::chars_format::scientific, digits - 1)
            .ptr;
    std::from_chars(text, end, value);
    return value;
}

/// (numerator / denominator) π^pi_power, which is above 0.
struct Fraction {
    double numerator = 1;
    double denominator = 1;
    int pi_power = 0;

    /// Rounded as its text is when read from left to right.
    double value() const {
        constexpr double pi = std::numbers::pi, powers[] = {1, pi, pi * pi};
        return pi_power >= 0 ? numerator * powers[pi_power] / denominator
                             : numerator / (denominator * powers[-pi_power]);
    }

    /// The nats that it takes to write down (Bartlett, Desmond and Ferreira, 2023).
    double cost() const {
        return std::log(numerator * denominator) + (pi_power != 0 ? 1 + std::abs(pi_power) : 0);
    }
};

/// The cheapest fraction within `tolerance` of `magnitude`.
inline std::optional<Fraction> fraction_near(double magnitude, double tolerance) {
    constexpr int largest_denominator = 64, largest_numerator = 1000;
    std::optional<Fraction> best;
    for (const int power : {0, 1, -1, 2, -2}) {
        const double ratio = magnitude / Fraction{1, 1, power}.value();
        for (int q = 1; q <= largest_denominator && ratio * q < largest_numerator; ++q) {
            const Fraction near{std::rint(ratio * q), static_cast<double>(q), power};
            if (near.numerator == 0 || std::abs(near.value() - magnitude) > tolerance) continue;
            if (!best || near.cost() < best->cost()) best = near;
            break;
        }
    }
    return best;
}

/// The nats that it takes to write `value` down, as a fraction or in decimal digits.
inline double cost_of_exact(double value) {
    if (const auto fraction = fraction_near(std::abs(value), 0)) return fraction->cost();
    int digits = 1;
    while (digits < 17 && round_to_digits(value, digits) != value) ++digits;
    return digits * std::numbers::ln10;
}

/// An exact number that could stand for a fitted one.
struct ExactNumber {
    double value = 0;
    /// How much shorter its description is, in nats.
    double saving = 0;
};

/// The simplest number within `tolerance` of `value`, unless one so simple would be that near by
/// chance. About e^c numbers cost c nats or less, so c must be well below log(|value| / tolerance).
inline std::optional<ExactNumber> exact_number_near(double value, double tolerance) {
    const double magnitude = std::abs(value);
    if (magnitude <= tolerance) return ExactNumber{0, infinity};
    const double precision = std::log(magnitude / tolerance), margin = 2.5;
    if (const auto fraction = fraction_near(magnitude, tolerance)) {
        const double cost = fraction->cost();
        if (cost < std::max(precision - margin, 0.7)) {
            return ExactNumber{std::copysign(fraction->value(), value), precision - cost};
        }
    }
    for (int digits = 1; digits <= 8; ++digits) {
        const double cost = digits * std::numbers::ln10, near = round_to_digits(value, digits);
        if (cost > precision - 2 * margin) break;
        if (std::abs(near - value) <= tolerance) return ExactNumber{near, precision - cost};
    }
    return std::nullopt;
}

}  // namespace ockham::detail::symbolic
