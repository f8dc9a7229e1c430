#pragma once

// A C expression together with its value at each of some rows. Every operation writes its text and
// does its arithmetic, rounded as the C will round it. So one description of a model yields both
// the code and the measure of its error, without a compiler.
//
// Each operation also knows its derivative, so the same description yields the gradient. An
// expression holds its partial derivatives by the named values in it, and `Program` goes back
// through the names: reverse mode, with each statement preaccumulated (Hogan, 2014).

#include <ockham/family/c_text.hpp>

#include <memory>

namespace ockham::c99 {

/// How loosely an expression's outermost operator binds.
enum class Binding { atom, product, sum, comparison, choice };

struct Partial;

struct Expr {
    std::string text = {};
    List<double> values = {};
    bool single = false;
    Binding binding = Binding::atom;
    /// Null if its derivatives are unknown, as they are for what `with` or a helper gives.
    std::shared_ptr<const List<Partial>> partials = {};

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

/// The derivative of an expression by one of a program's named values.
struct Partial {
    Index by = 0;
    Expr slope = {};
};

/// `value`, which is a function of `operands` with the derivatives `slopes`: the chain rule.
Expr with_partials(Expr value, const std::vector<Expr>& operands, const std::vector<Expr>& slopes);

/// `value`, whose derivatives are all 0: it is a label, or moves only in jumps.
Expr flat(Expr value);

/// `value` with the derivatives of the function `name` of <math.h>, if those are known.
Expr with_partials_of(const std::string& name, Expr value, const Expr& a, const Expr& b);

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
    Expr value = a.with(name + (a.single ? "f(" : "(") + a.text + ")", [&](Index i) -> double {
        return a.single ? function(static_cast<float>(a.values[i])) : function(a.values[i]);
    });
    return with_partials_of(name, std::move(value), a, a);
}

/// The same for a function of two arguments.
template <class Function>
Expr call(const std::string& name, const Expr& a, const Expr& b, Function function) {
    Expr value = a.with(
        name + (a.single ? "f(" : "(") + a.text + ", " + b.text + ")", [&](Index i) -> double {
            if (!a.single) return function(a.values[i], b.values[i]);
            return function(static_cast<float>(a.values[i]), static_cast<float>(b.values[i]));
        });
    return with_partials_of(name, std::move(value), a, b);
}

Expr raised(const Expr& a, const Expr& b);

/// x - centre. Where a float would round the centre by much beside the column's `width`, what is
/// lost is subtracted too.
Expr centred(const Expr& x, double centre, double width);

}  // namespace ockham::c99

#ifndef OCKHAM_COMPILED

#include <ockham/family/detail/c_operators.hpp>
#endif
