#pragma once

// A C expression together with its value at each of some rows. Every operation writes its text and
// does its arithmetic, rounded as the C will round it. So one description of a model yields both
// the code and the measure of its error, without a compiler.

#include <ockham/family/c_text.hpp>

namespace ockham::c99 {

/// How loosely an expression's outermost operator binds.
enum class Binding { atom, product, sum, comparison, choice };

struct Expr {
    std::string text = {};
    List<double> values = {};
    bool single = false;
    Binding binding = Binding::atom;

    /// A constant, at as many rows.
    Expr constant(double value) const {
        return {literal(value, single), List<double>(values.size(), rounded(value, single)),
                single};
    }

    /// The expression `written`, whose value at row i is `value(i)` before rounding. For + - × /
    /// and roots, rounding the double result gives what float arithmetic does (Figueroa, 1995).
    template <std::invocable<Index> Value>
    Expr with(std::string written, const Value& value, Binding how = Binding::atom) const {
        Expr result{std::move(written), List<double>(values.size()), single, how};
        for (Index i = 0; i < values.size(); ++i) result.values[i] = rounded(value(i), single);
        return result;
    }

    /// In brackets, if it binds more loosely than `loosest`.
    std::string within(Binding loosest) const {
        return binding > loosest ? "(" + text + ")" : text;
    }
};

/// A value for each column that a stage takes or makes. As in the library, a missing one is NaN, a
/// label is its code, and the code after a column's last stands for any other label.
using Cells = List<Expr>;

template <std::invocable<double, double> Operation>
Expr infix(const Expr& a, const char* sign, const Expr& b, Binding how, Operation operation) {
    const auto tighter = static_cast<Binding>(static_cast<int>(how) - 1);
    return a.with(
        a.within(how) + sign + b.within(tighter),
        [&](Index i) -> double { return operation(a.values[i], b.values[i]); }, how);
}

inline Expr operator+(const Expr& a, const Expr& b) {
    return infix(a, " + ", b, Binding::sum, std::plus{});
}
inline Expr operator-(const Expr& a, const Expr& b) {
    return infix(a, " - ", b, Binding::sum, std::minus{});
}
inline Expr operator*(const Expr& a, const Expr& b) {
    return infix(a, " * ", b, Binding::product, std::multiplies{});
}
inline Expr operator/(const Expr& a, const Expr& b) {
    return infix(a, " / ", b, Binding::product, std::divides{});
}

inline Expr operator+(const Expr& a, double b) {
    if (b == 0) return a;
    return b < 0 ? a - a.constant(-b) : a + a.constant(b);
}
inline Expr operator-(const Expr& a, double b) { return a + -b; }
inline Expr operator*(const Expr& a, double b) { return b == 1 ? a : a * a.constant(b); }
inline Expr operator/(const Expr& a, double b) { return b == 1 ? a : a / a.constant(b); }

/// Conditions, whose values are 0 and 1.
inline Expr equals(const Expr& a, Index b) {
    return infix(a, " == ", a.constant(static_cast<double>(b)), Binding::comparison,
                 std::equal_to{});
}
inline Expr exceeds(const Expr& a, double b) {
    return infix(a, " > ", a.constant(b), Binding::comparison, std::greater{});
}
inline Expr is_missing(const Expr& a) {
    return a.with("isnan(" + a.text + ")",
                  [&](Index i) -> double { return std::isnan(a.values[i]); });
}

inline Expr choose(const Expr& condition, const Expr& yes, const Expr& no) {
    return yes.with(
        condition.text + " ? " + yes.within(Binding::sum) + " : " + no.text,
        [&](Index i) { return condition.values[i] != 0 ? yes.values[i] : no.values[i]; },
        Binding::choice);
}

/// A function of <math.h>. `function` is generic, so that float gets float's own.
template <class Function>
Expr call(const std::string& name, const Expr& a, Function function) {
    return a.with(name + (a.single ? "f(" : "(") + a.text + ")", [&](Index i) -> double {
        return a.single ? function(static_cast<float>(a.values[i])) : function(a.values[i]);
    });
}

/// The same for a function of two arguments.
template <class Function>
Expr call(const std::string& name, const Expr& a, const Expr& b, Function function) {
    return a.with(
        name + (a.single ? "f(" : "(") + a.text + ", " + b.text + ")", [&](Index i) -> double {
            if (!a.single) return function(a.values[i], b.values[i]);
            return function(static_cast<float>(a.values[i]), static_cast<float>(b.values[i]));
        });
}

inline Expr raised(const Expr& a, const Expr& b) {
    return call("pow", a, b, [](auto x, auto y) { return std::pow(x, y); });
}

/// x - centre. Where a float would round the centre by much beside the column's `width`, what is
/// lost is subtracted too.
inline Expr centred(const Expr& x, double centre, double width) {
    const double lost = centre - rounded(centre, x.single);
    return std::abs(centre) > 4 * width ? x - centre - lost : x - centre;
}

}  // namespace ockham::c99
