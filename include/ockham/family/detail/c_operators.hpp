#pragma once

#include <ockham/family/c_expression.hpp>

namespace ockham::c99 {

OCKHAM_INLINE Expr Expr::constant(double value) const {
    return {literal(value, single), List<double>(values.size(), rounded(value, single)), single};
}

OCKHAM_INLINE std::string Expr::within(Binding loosest) const {
    return binding > loosest ? "(" + text + ")" : text;
}

OCKHAM_INLINE Expr operator+(const Expr& a, const Expr& b) {
    return infix(a, " + ", b, Binding::sum, std::plus{});
}

OCKHAM_INLINE Expr operator-(const Expr& a, const Expr& b) {
    return infix(a, " - ", b, Binding::sum, std::minus{});
}

OCKHAM_INLINE Expr operator*(const Expr& a, const Expr& b) {
    return infix(a, " * ", b, Binding::product, std::multiplies{});
}

OCKHAM_INLINE Expr operator/(const Expr& a, const Expr& b) {
    return infix(a, " / ", b, Binding::product, std::divides{});
}

OCKHAM_INLINE Expr operator+(const Expr& a, double b) {
    if (b == 0) return a;
    return b < 0 ? a - a.constant(-b) : a + a.constant(b);
}

OCKHAM_INLINE Expr operator-(const Expr& a, double b) { return a + -b; }

OCKHAM_INLINE Expr operator*(const Expr& a, double b) { return b == 1 ? a : a * a.constant(b); }

OCKHAM_INLINE Expr operator/(const Expr& a, double b) { return b == 1 ? a : a / a.constant(b); }

OCKHAM_INLINE Expr equals(const Expr& a, Index b) {
    return infix(a, " == ", a.constant(static_cast<double>(b)), Binding::comparison,
                 std::equal_to{});
}

OCKHAM_INLINE Expr exceeds(const Expr& a, double b) {
    return infix(a, " > ", a.constant(b), Binding::comparison, std::greater{});
}

OCKHAM_INLINE Expr is_missing(const Expr& a) {
    return a.with("isnan(" + a.text + ")",
                  [&](Index i) -> double { return std::isnan(a.values[i]); });
}

OCKHAM_INLINE Expr choose(const Expr& condition, const Expr& yes, const Expr& no) {
    return yes.with(
        condition.text + " ? " + yes.within(Binding::sum) + " : " + no.text,
        [&](Index i) { return condition.values[i] != 0 ? yes.values[i] : no.values[i]; },
        Binding::choice);
}

OCKHAM_INLINE Expr raised(const Expr& a, const Expr& b) {
    return call("pow", a, b, [](auto x, auto y) { return std::pow(x, y); });
}

OCKHAM_INLINE Expr centred(const Expr& x, double centre, double width) {
    const double lost = centre - rounded(centre, x.single);
    return std::abs(centre) > 4 * width ? x - centre - lost : x - centre;
}

}  // namespace ockham::c99
