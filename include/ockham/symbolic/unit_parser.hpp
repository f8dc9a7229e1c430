#pragma once

#include <ockham/symbolic/unit.hpp>

namespace ockham {
namespace detail::gp {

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
                unit = std::move(unit) / factor(nesting);
                divided = true;
                continue;
            }
            // Some read J/kg*K as J/(kg*K), and some as (J/kg)*K.
            expect(!divided, "needs parentheses around the product after its '/'");
            if (!take("*")) take("·");
            unit = std::move(unit) * factor(nesting);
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
        while (length < rest_.size() && std::ranges::none_of(signs, ends_it)) ++length;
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

}  // namespace detail::gp

/// Reads a unit such as "m/s^2", "kg m**-3", "J/(mol*K)" or "1". An unknown symbol is an error.
inline Unit parse_unit(std::string_view text) { return detail::gp::UnitParser(text).parse(); }

}  // namespace ockham
