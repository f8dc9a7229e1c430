#pragma once

// Physical units, as products of powers of the symbols that the user wrote.

#include <ockham/symbolic/detail/numbers.hpp>
#include <ockham/symbolic/detail/unit_symbols.hpp>

namespace ockham {

/// A unit such as kg*m/s^2. The default is that of a pure number.
class Unit {
public:
    Unit() = default;

    /// One symbol, with or without an SI prefix.
    static Unit named(std::string_view symbol) {
        Unit unit;
        unit.powers_.emplace_back(symbol, 1);
        unit.si_ = detail::gp::in_si(symbol);
        return unit;
    }

    /// The product of two units.
    friend Unit operator*(Unit a, const Unit& b) {
        a.si_ += b.si_;
        for (const auto& [symbol, exponent] : b.powers_) {
            auto same = std::ranges::find(a.powers_, symbol, &Power::first);
            if (same == a.powers_.end()) same = a.powers_.emplace(same, symbol, 0);
            same->second += exponent;
        }
        return a;
    }
    /// Their quotient.
    friend Unit operator/(Unit a, const Unit& b) { return std::move(a) * b.pow(-1); }

    /// This unit to a power, which need not be whole.
    Unit pow(double exponent) const {
        Unit unit = *this;
        unit.si_ *= exponent;
        for (Power& power : unit.powers_) power.second *= exponent;
        return unit;
    }

    /// The largest magnitude among its exponents, as written or in SI's base units.
    double highest_power() const {
        double highest = si_.head<7>().abs().maxCoeff();
        for (const Power& power : powers_) highest = std::max(highest, std::abs(power.second));
        return highest;
    }

    /// Whether two units have one dimension and one size: N*m is J, but km is not m.
    bool operator==(const Unit& other) const { return (si_ - other.si_).isZero(rounding); }

    /// In the symbols that it was made of, or in SI's base units if that takes fewer: "m/s^2".
    std::string text() const {
        std::vector<Power> own = powers_, base;
        for (Index k = 0; const std::string_view symbol : detail::gp::base_symbols)
            base.emplace_back(symbol, si_[k++]);
        const auto cancels = [](const Power& power) { return std::abs(power.second) <= 1e-12; };
        std::erase_if(own, cancels);
        std::erase_if(base, cancels);
        const bool coherent = std::abs(si_.tail<1>()[0]) <= rounding;
        return written(coherent && base.size() < own.size() ? base : own);
    }

private:
    using Power = std::pair<std::string, double>;
    static constexpr double rounding = 1e-8;

    static std::string written(const std::vector<Power>& powers) {
        std::string above, below;
        for (const auto& [symbol, exponent] : powers) {
            const double size = detail::gp::round_to_digits(std::abs(exponent), 14);
            const std::string factor = size == 1 ? symbol : symbol + "^" + detail::shortest(size);
            std::string& side = exponent > 0 ? above : below;
            side += side.empty() ? factor : "*" + factor;
        }
        if (below.find('*') != std::string::npos) below = "(" + below + ")";
        return (above.empty() ? "1" : above) + (below.empty() ? "" : "/" + below);
    }

    std::vector<Power> powers_;
    detail::gp::SiExponents si_ = detail::gp::SiExponents::Zero();
};

}  // namespace ockham
