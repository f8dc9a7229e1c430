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
    Expr constant(double value) const;

    /// The expression `written`, whose value at row i is `value(i)` before rounding. For + - × /
    /// and roots, rounding the double result gives what float arithmetic does (Figueroa, 1995).
    template <std::invocable<Index> Value>
    Expr with(std::string written, const Value& value, Binding how = Binding::atom) const {
        Expr result{std::move(written), List<double>(values.size()), single, how};
        for (Index i = 0; i < values.size(); ++i) result.values[i] = rounded(value(i), single);
        return result;
    }

    /// In brackets, if it binds more loosely than `loosest`.
    std::string within(Binding loosest) const;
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

Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator*(const Expr& a, const Expr& b);
Expr operator/(const Expr& a, const Expr& b);

Expr operator+(const Expr& a, double b);
Expr operator-(const Expr& a, double b);
Expr operator*(const Expr& a, double b);
Expr operator/(const Expr& a, double b);

/// Conditions, whose values are 0 and 1.
Expr equals(const Expr& a, Index b);
Expr exceeds(const Expr& a, double b);
Expr is_missing(const Expr& a);

Expr choose(const Expr& condition, const Expr& yes, const Expr& no);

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

Expr raised(const Expr& a, const Expr& b);

/// x - centre. Where a float would round the centre by much beside the column's `width`, what is
/// lost is subtracted too.
Expr centred(const Expr& x, double centre, double width);

}  // namespace ockham::c99

#ifndef OCKHAM_COMPILED
#include <ockham/family/detail/c_operators.hpp>
#endif
