#pragma once

// Formulas in C: the same operations in the same order, with no guards.

#include <ockham/prepare/traits.hpp>
#include <ockham/symbolic/detail/expression.hpp>
#include <ockham/symbolic/symbolic_model.hpp>

namespace ockham::detail::c {

/// A unary operation ignores `b`.
inline Expr applied(Program& code, Operation operation, const Expr& a, const Expr& b) {
    const std::string name(name_of(operation));
    switch (operation) {
        case Operation::add: return a + b;
        case Operation::subtract: return a - b;
        case Operation::multiply: return a * b;
        case Operation::divide: return a / b;
        case Operation::power: return raised(a, b);
        case Operation::negate:
            return with_partials(a.with("-(" + a.text + ")", [&](Index i) { return -a.values[i]; }),
                                 {a}, {a.constant(-1)});
        case Operation::sqrt: return call(name, a, [](auto x) { return std::sqrt(x); });
        case Operation::exp: return call(name, a, [](auto x) { return std::exp(x); });
        case Operation::log: return call(name, a, [](auto x) { return std::log(x); });
        case Operation::sin: return call(name, a, [](auto x) { return std::sin(x); });
        case Operation::cos: return call(name, a, [](auto x) { return std::cos(x); });
        case Operation::tanh: return call(name, a, [](auto x) { return std::tanh(x); });
        case Operation::asin: return call(name, a, [](auto x) { return std::asin(x); });
        case Operation::abs: return call("fabs", a, [](auto x) { return std::abs(x); });
        case Operation::tan: return call(name, a, [](auto x) { return std::tan(x); });
        case Operation::atan: return call(name, a, [](auto x) { return std::atan(x); });
        case Operation::acos: return call(name, a, [](auto x) { return std::acos(x); });
        case Operation::sinh: return call(name, a, [](auto x) { return std::sinh(x); });
        case Operation::cosh: return call(name, a, [](auto x) { return std::cosh(x); });
        case Operation::log10: return call(name, a, [](auto x) { return std::log10(x); });
        case Operation::erf: return call(name, a, [](auto x) { return std::erf(x); });
        case Operation::min:
            return call("fmin", a, b, [](auto x, auto y) { return std::fmin(x, y); });
        case Operation::max:
            return call("fmax", a, b, [](auto x, auto y) { return std::fmax(x, y); });
        case Operation::square: {
            const Expr base = code.let(a);
            return base * base;
        }
        default: fail("the operation ", name, " cannot be exported");
    }
}

/// The formula in `terms`. Its numbers, from left to right, are `numbers`.
inline Expr translate(Program& code, const Formula& formula, const Cells& terms,
                      const Cells& numbers) {
    Cells stack;
    for (Index number = 0; const FormulaNode& node : formula.nodes()) {
        const Index operands = arity(node.operation);
        if (operands == 0) {
            stack.push_back(node.operation == Operation::number ? numbers[number++]
                                                                : terms[node.index]);
            continue;
        }
        // The derivative of a function or a quotient repeats its operands and its value.
        const bool reused = code.differentiates() && node.operation >= Operation::divide &&
                            node.operation != Operation::negate;
        for (Index k = stack.size() - operands; reused && k < stack.size(); ++k)
            stack[k] = code.let(stack[k]);
        const Expr value =
            applied(code, node.operation, stack[stack.size() - operands], stack.back());
        stack.resize(stack.size() - operands);
        // Short lines also stay within C99's 63 levels of brackets.
        stack.push_back(reused || value.text.size() > 60 ? code.let(value) : value);
    }
    return stack.back();
}

inline Cells numbers_of(const Program& code, const Formula& formula) {
    Cells numbers;
    for (const FormulaNode& node : formula.nodes()) {
        if (node.operation == Operation::number) numbers.push_back(code.constant(node.value));
    }
    return numbers;
}

template <Real T>
Expr translate(Program& code, const SymbolicModel<T>& model, const Cells& cells) {
    return translate(code, model.expression(),
                     EncodingTraits<T>::to_c(code, model.encoding(), cells),
                     numbers_of(code, model.expression()));
}

}  // namespace ockham::detail::c
