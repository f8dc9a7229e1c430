#pragma once

// The derivatives of the functions of <math.h>.

#include <ockham/family/detail/c_partials.hpp>

#include <numbers>
#include <optional>

namespace ockham {

namespace detail::c {

/// The derivative of f = name(x), unless that function is not one of these.
inline std::optional<c99::Expr> derivative(const std::string& name, const c99::Expr& x,
                                           const c99::Expr& f) {
    const c99::Expr one = x.constant(1);
    const auto root = [](const c99::Expr& of) {
        return call("sqrt", of, [](auto v) { return std::sqrt(v); });
    };
    if (name == "exp") return f;
    if (name == "expm1") return f + 1.0;
    if (name == "log") return one / x;
    if (name == "log1p") return one / (x + 1.0);
    if (name == "log10") return x.constant(std::numbers::log10e) / x;
    if (name == "sqrt") return x.constant(0.5) / f;
    if (name == "sin") return call("cos", x, [](auto v) { return std::cos(v); });
    if (name == "cos") return call("sin", x, [](auto v) { return std::sin(v); }) * -1.0;
    if (name == "tan") return one + f * f;
    if (name == "asin") return one / root((one - x) * (one + x));
    if (name == "acos") return x.constant(-1) / root((one - x) * (one + x));
    if (name == "atan") return one / (one + x * x);
    if (name == "sinh") return call("cosh", x, [](auto v) { return std::cosh(v); });
    if (name == "cosh") return call("sinh", x, [](auto v) { return std::sinh(v); });
    if (name == "tanh") return one - f * f;
    if (name == "asinh") return one / root(one + x * x);
    if (name == "fabs") return choose(exceeds(x * -1.0, 0), x.constant(-1), one);
    if (name != "erf") return std::nullopt;
    return call("exp", x * x * -1.0, [](auto v) { return std::exp(v); }) *
           (2 * std::numbers::inv_sqrtpi);
}

/// The derivative of f = name(a, b) by a, or by b if `second`, for pow, hypot, fmin or fmax.
inline c99::Expr derivative(const std::string& name, bool second, const c99::Expr& a,
                            const c99::Expr& b, const c99::Expr& f) {
    const c99::Expr zero = a.constant(0), one = a.constant(1);
    if (name == "hypot") return (second ? b : a) / f;
    if (name != "pow") return choose(equals(f - a, 0), second ? zero : one, second ? one : zero);
    if (second)
        return choose(equals(f, 0), zero, f * call("log", a, [](auto v) { return std::log(v); }));
    if (!is_literal(b)) return choose(equals(b, 0), zero, b * raised(a, b - 1.0));
    return b.values[0] == 0 ? zero : b * raised(a, b.constant(b.values[0] - 1));
}

}  // namespace detail::c

namespace c99 {

OCKHAM_INLINE Expr flat(Expr value) { return detail::c::holding(std::move(value), {}); }

OCKHAM_INLINE Expr with_partials(Expr value, const std::vector<Expr>& operands,
                                 const std::vector<Expr>& slopes) {
    detail::require(operands.size() == slopes.size(), "with_partials has ", slopes.size(),
                    " derivatives for ", operands.size(), " operands");
    List<Partial> sums;
    for (std::size_t k = 0; k < operands.size(); ++k) {
        if (!detail::c::has_derivatives(operands[k])) return detail::c::bare(value);
        detail::c::add_chain(sums, operands[k], slopes[k]);
    }
    return detail::c::holding(std::move(value), std::move(sums));
}

OCKHAM_INLINE Expr with_partials_of(const std::string& name, Expr value, const Expr& a,
                                    const Expr& b) {
    using detail::c::bare, detail::c::derivative, detail::c::has_derivatives;
    if (!has_derivatives(a) || !has_derivatives(b)) return value;
    if (name == "floor" || name == "ceil" || name == "round" ||
        !(detail::c::varies(a) || detail::c::varies(b)))
        return flat(std::move(value));
    if (name == "pow" || name == "hypot" || name == "fmin" || name == "fmax") {
        return detail::c::chained(value, a, b, [&](bool second) {
            return derivative(name, second, bare(a), bare(b), value);
        });
    }
    const std::optional<Expr> slope = derivative(name, bare(a), value);
    return slope ? with_partials(std::move(value), {a}, {*slope}) : value;
}

}  // namespace c99

}  // namespace ockham
