#pragma once

// Physical units, as products of powers of the symbols that the user wrote.

#include <ockham/core/types.hpp>

#include <array>
#include <string>
#include <string_view>

namespace ockham {

/// A unit such as kg*m/s^2. The default is that of a pure number.
class Unit {
public:
    Unit() = default;

    /// One symbol, with or without an SI prefix.
    static Unit named(std::string_view symbol);

    /// The product of two units.
    Unit operator*(const Unit& other) const;
    /// Their quotient.
    Unit operator/(const Unit& other) const { return *this * other.pow(-1); }

    /// This unit to a power, which need not be whole.
    Unit pow(double exponent) const;

    /// The largest magnitude among its exponents, as written or in SI's base units.
    double highest_power() const;

    /// Whether two units have one dimension and one size: N*m is J, but km is not m.
    bool operator==(const Unit& other) const;

    /// In the symbols that it was made of, or in SI's base units if that takes fewer: "m/s^2".
    std::string text() const;

private:
    struct Power {
        std::string symbol;
        double exponent;
    };
    static constexpr double rounding = 1e-8;

    static std::string written(const std::vector<Power>& powers);

    detail::List<Power> powers_;
    /// The exponents of kg, m, s, A, K, mol and cd, and then the logarithm of the size in those.
    std::array<double, 8> si_ = {};
};

/// Reads a unit such as "m/s^2", "kg m**-3", "J/(mol*K)" or "1". An unknown symbol is an error.
Unit parse_unit(std::string_view text);

}  // namespace ockham

#ifndef OCKHAM_COMPILED
#include <ockham/symbolic/detail/unit_parser.hpp>
#endif
