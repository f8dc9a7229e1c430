#pragma once

#include <ockham/family/detail/c_derivatives.hpp>

namespace ockham::c99 {

OCKHAM_INLINE Expr Expr::constant(double value) const {
    return {literal(value, single), List<double>(values.size(), rounded(value, single)), single};
}

OCKHAM_INLINE std::string Expr::within(Binding loosest) const {
    return binding > loosest ? "(" + text + ")" : text;
}

OCKHAM_INLINE Expr operator+(const Expr& a, const Expr& b) {
    return detail::c::chained(infix(a, " + ", b, Binding::sum, std::plus{}), a, b,
                              [&](bool) { return a.constant(1); });
}

OCKHAM_INLINE Expr operator-(const Expr& a, const Expr& b) {
    return detail::c::chained(infix(a, " - ", b, Binding::sum, std::minus{}), a, b,
                              [&](bool second) { return a.constant(second ? -1 : 1); });
}

OCKHAM_INLINE Expr operator*(const Expr& a, const Expr& b) {
    return detail::c::chained(infix(a, " * ", b, Binding::product, std::multiplies{}), a, b,
                              [&](bool second) { return second ? a : b; });
}

OCKHAM_INLINE Expr operator/(const Expr& a, const Expr& b) {
    using detail::c::bare;
    const Expr quotient = infix(a, " / ", b, Binding::product, std::divides{});
    return detail::c::chained(quotient, a, b, [&](bool second) {
        return (second ? quotient * -1.0 : a.constant(1)) / bare(b);
    });
}

OCKHAM_INLINE Expr operator+(const Expr& a, double b) {
    if (b == 0) return a;
    return b < 0 ? a - a.constant(-b) : a + a.constant(b);
}

OCKHAM_INLINE Expr operator-(const Expr& a, double b) { return a + -b; }

OCKHAM_INLINE Expr operator*(const Expr& a, double b) { return b == 1 ? a : a * a.constant(b); }

OCKHAM_INLINE Expr operator/(const Expr& a, double b) { return b == 1 ? a : a / a.constant(b); }

OCKHAM_INLINE Expr equals(const Expr& a, Index b) {
    return flat(
        infix(a, " == ", a.constant(static_cast<double>(b)), Binding::comparison, std::equal_to{}));
}

OCKHAM_INLINE Expr exceeds(const Expr& a, double b) {
    return flat(infix(a, " > ", a.constant(b), Binding::comparison, std::greater{}));
}

OCKHAM_INLINE Expr is_missing(const Expr& a) {
    return flat(a.with("isnan(" + a.text + ")",
                       [&](Index i) -> double { return std::isnan(a.values[i]); }));
}

OCKHAM_INLINE Expr choose(const Expr& condition, const Expr& yes, const Expr& no) {
    using namespace detail::c;
    const auto select = [&](const Expr& first, const Expr& second) {
        return first.with(
            condition.text + " ? " + first.within(Binding::sum) + " : " + second.text,
            [&](Index i) { return condition.values[i] != 0 ? first.values[i] : second.values[i]; },
            Binding::choice);
    };
    if (!has_derivatives(yes) || !has_derivatives(no)) return select(yes, no);
    // Derivatives are selected, and not multiplied by 0, since the other branch's may be NaN.
    const Expr zero = yes.constant(0), one = yes.constant(1);
    List<Partial> if_yes, if_no, both;
    add_chain(if_yes, yes, one);
    add_chain(if_no, no, one);
    for (const auto& [by, slope] : if_yes) {
        const Partial* other = find_partial(if_no, by);
        both.push_back({by, select(slope, other != nullptr ? other->slope : zero)});
    }
    for (const auto& [by, slope] : if_no) {
        if (find_partial(if_yes, by) == nullptr) both.push_back({by, select(zero, slope)});
    }
    return holding(select(yes, no), std::move(both));
}

OCKHAM_INLINE Expr raised(const Expr& a, const Expr& b) {
    return call("pow", a, b, [](auto x, auto y) { return std::pow(x, y); });
}

OCKHAM_INLINE Expr centred(const Expr& x, double centre, double width) {
    const double lost = centre - rounded(centre, x.single);
    return std::abs(centre) > 4 * width ? x - centre - lost : x - centre;
}

}  // namespace ockham::c99
