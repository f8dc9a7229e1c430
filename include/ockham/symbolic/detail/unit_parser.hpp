#pragma once

#include <ockham/symbolic/detail/numbers.hpp>
#include <ockham/symbolic/detail/sequences.hpp>
#include <ockham/symbolic/detail/unit_symbols.hpp>
#include <ockham/symbolic/unit.hpp>

namespace ockham {
namespace detail::symbolic {

/// Reads a unit by recursive descent:
///
///     product  = factor { ("*" | "·" | "/" | " ") factor }
///     factor   = (symbol | "1" | "(" product ")") [ ("^" | "**") exponent | "²" | "³" ]
///     exponent = number | "(" number [ "/" number ] ")"
class UnitParser {
public:
    explicit UnitParser(std::string_view text) : text_(text), rest_(text) {}

    Unit parse() {
        Unit unit = product(0);
        expect(rest_.empty(), "has a ')' too many");
        expect_tame(unit.highest_power());
        return unit;
    }

private:
    Unit product(Index nesting) {
        expect(nesting < 20, "is nested too deeply");
        Unit unit = factor(nesting);
        for (bool divided = false; !at_end_of_product();) {
            if (take("/")) {
                unit = unit / factor(nesting);
                divided = true;
                continue;
            }
            // Some read J/kg*K as J/(kg*K), and some as (J/kg)*K.
            expect(!divided, "needs parentheses around the product after its '/'");
            if (!take("*")) take("·");
            unit = unit * factor(nesting);
        }
        return unit;
    }

    Unit factor(Index nesting) {
        Unit base;
        if (take("(")) {
            base = product(nesting + 1);
            expect(take(")"), "lacks a ')'");
        } else if (rest_.empty() || !is_digit(rest_.front())) {
            base = Unit::named(symbol());
        } else {
            expect(number() == 1, "has a number other than 1 that is not an exponent");
        }
        expect_tame(base.highest_power());
        if (take("^") || take("**")) return base.pow(exponent());
        return base.pow(take("²") ? 2 : take("³") ? 3 : 1);
    }

    std::string_view symbol() {
        std::size_t length = 0;
        const auto ends_it = [&](std::string_view sign) {
            return rest_.substr(length).starts_with(sign);
        };
        constexpr std::string_view signs[] = {" ", "*", "·", "/", "^", "(", ")", "²", "³"};
        while (length < rest_.size() && !any_of(signs, ends_it)) ++length;
        expect(length > 0, "lacks a symbol");
        return std::exchange(rest_, rest_.substr(length)).substr(0, length);
    }

    double exponent() {
        const bool bracketed = take("(");
        double value = number();
        if (bracketed && take("/")) value /= number();
        expect(!bracketed || take(")"), "lacks a ')'");
        expect_tame(value);
        return value;
    }

    double number() {
        skip_spaces();
        double value = 0;
        const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
        expect(error == std::errc{}, "lacks a number");
        rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
        return value;
    }

    void skip_spaces() {
        rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size()));
    }

    bool at_end_of_product() {
        skip_spaces();
        return rest_.empty() || rest_.front() == ')';
    }

    bool take(std::string_view sign) {
        skip_spaces();
        const bool found = rest_.starts_with(sign);
        if (found) rest_.remove_prefix(sign.size());
        return found;
    }

    void expect_tame(double exponent) const {
        expect(std::abs(exponent) <= 1000, "has an exponent that is not from -1000 to 1000");
    }

    void expect(bool rule, const char* fault) const {
        if (!rule) fail("the unit '", printable(text_), "' ", fault);
    }

    std::string_view text_;
    std::string_view rest_;
};

}  // namespace detail::symbolic

OCKHAM_INLINE Unit parse_unit(std::string_view text) {
    return detail::symbolic::UnitParser(text).parse();
}

OCKHAM_INLINE Unit Unit::named(std::string_view symbol) {
    Unit unit;
    unit.powers_.push_back({std::string(symbol), 1});
    unit.si_ = detail::symbolic::in_si(symbol);
    return unit;
}

OCKHAM_INLINE Unit Unit::operator*(const Unit& other) const {
    Unit product = *this;
    for (std::size_t k = 0; k < si_.size(); ++k) product.si_[k] += other.si_[k];
    for (const Power& factor : other.powers_) {
        const Index k = detail::symbolic::find_if(
            product.powers_, [&](const Power& own) { return own.symbol == factor.symbol; });
        if (k == product.powers_.size()) product.powers_.push_back({factor.symbol, 0});
        product.powers_[k].exponent += factor.exponent;
    }
    return product;
}

OCKHAM_INLINE Unit Unit::pow(double exponent) const {
    Unit unit = *this;
    for (double& entry : unit.si_) entry *= exponent;
    for (Power& power : unit.powers_) power.exponent *= exponent;
    return unit;
}

OCKHAM_INLINE double Unit::highest_power() const {
    double highest = 0;
    for (std::size_t k = 0; k + 1 < si_.size(); ++k) highest = std::max(highest, std::abs(si_[k]));
    for (const Power& power : powers_) highest = std::max(highest, std::abs(power.exponent));
    return highest;
}

OCKHAM_INLINE bool Unit::operator==(const Unit& other) const {
    return detail::symbolic::all_of((*this / other).si_,
                                    [](double entry) { return std::abs(entry) <= rounding; });
}

OCKHAM_INLINE std::string Unit::text() const {
    detail::List<Power> own = powers_, base;
    for (std::size_t k = 0; const std::string_view symbol : detail::symbolic::base_symbols)
        base.push_back({std::string(symbol), si_[k++]});
    const auto cancels = [](const Power& power) { return std::abs(power.exponent) <= 1e-12; };
    std::erase_if(own, cancels);
    std::erase_if(base, cancels);
    const bool coherent = std::abs(si_.back()) <= rounding;
    return written(coherent && base.size() < own.size() ? base : own);
}

OCKHAM_INLINE std::string Unit::written(const std::vector<Power>& powers) {
    std::string above, below;
    for (const auto& [symbol, exponent] : powers) {
        const double size = detail::symbolic::round_to_digits(std::abs(exponent), 14);
        const std::string factor = size == 1 ? symbol : symbol + "^" + detail::shortest(size);
        std::string& side = exponent > 0 ? above : below;
        side += side.empty() ? factor : "*" + factor;
    }
    if (below.find('*') != std::string::npos) below = "(" + below + ")";
    return (above.empty() ? "1" : above) + (below.empty() ? "" : "/" + below);
}

}  // namespace ockham
