#pragma once

// The prediction band of a fitted curve in C, by one reverse sweep through its formula.

#include <ockham/symbolic/curve_bands.hpp>
#include <ockham/symbolic/detail/c_source.hpp>

namespace ockham::detail::c {

/// The derivative of f = operation(a, b) by a, or by b if `second`. A unary operation has a = b.
inline Expr slope_of(Program& code, Operation operation, bool second, const Expr& a, const Expr& b,
                     const Expr& f) {
    Expr one = code.constant(1), zero = code.constant(0), minus_one = code.constant(-1);
    const auto of = [&](Operation function, const Expr& x) {
        return applied(code, function, x, x);
    };
    switch (operation) {
        case Operation::add: return one;
        case Operation::subtract: return second ? minus_one : one;
        case Operation::negate: return minus_one;
        case Operation::multiply: return second ? a : b;
        case Operation::divide: return second ? zero - f / b : one / b;
        case Operation::power: return second ? of(Operation::log, a) * f : b / a * f;
        case Operation::square: return a + a;
        case Operation::sqrt: return one / (f + f);
        case Operation::exp: return f;
        case Operation::log: return one / a;
        case Operation::log10: return code.constant(std::numbers::log10e) / a;
        case Operation::sin: return of(Operation::cos, a);
        case Operation::cos: return zero - of(Operation::sin, a);
        case Operation::tan: return one + f * f;
        case Operation::asin: return one / of(Operation::cos, f);
        case Operation::acos: return minus_one / of(Operation::sin, f);
        case Operation::atan: return one / (one + a * a);
        case Operation::sinh: return of(Operation::cosh, a);
        case Operation::cosh: return of(Operation::sinh, a);
        case Operation::tanh: return one - f * f;
        case Operation::erf:
            return of(Operation::exp, zero - a * a) * (2 * std::numbers::inv_sqrtpi);
        case Operation::abs: return choose(exceeds(zero - a, 0), minus_one, one);
        default:  // min and max
            return choose(equals(f - a, 0), second ? zero : one, second ? one : zero);
    }
}

/// The derivative of the formula by each parameter; nothing for one that is fixed.
template <Real T>
List<std::optional<Expr>> gradient(Program& code, const SymbolicModel<T>& model,
                                   const Cells& cells) {
    const Cells terms = EncodingTraits<T>::to_c(code, model.encoding(), cells);
    const symbolic::Expression nodes = model.expression().nodes();
    Cells values;
    for (Index i = 0; const FormulaNode& node : nodes) {
        if (arity(node.operation) > 0) {
            const Expr& first = values[symbolic::first_operand(nodes.data(), i)];
            values.push_back(code.let(applied(code, node.operation, first, values.back())));
        } else {
            values.push_back(symbolic::is_number({&node, 1}) ? code.constant(node.value)
                                                             : code.let(terms[node.index]));
        }
        ++i;
    }
    List<std::optional<Expr>> sums(std::ssize(model.parameters()));
    auto parameter = model.statistics().parameter_of_number.rbegin();
    Cells adjoints(nodes.size(), code.constant(1));
    for (Index i = nodes.size() - 1; i >= 0; --i) {
        if (nodes[i].fitted) {
            // As in the library, 0 × ∞ where a curve has flattened out is 0.
            const Expr& slope = adjoints[i];
            const Expr finite =
                slope.with("isfinite(" + slope.text + ")",
                           [&](Index row) -> double { return std::isfinite(slope.values[row]); });
            const Expr term = code.let(choose(finite, slope, code.constant(0)));
            std::optional<Expr>& sum = sums[*parameter++];
            sum = sum ? code.let(*sum + term) : term;
        }
        for (int k = 0; k < arity(nodes[i].operation); ++k) {
            const Index first = symbolic::first_operand(nodes.data(), i),
                        operand = k == 0 ? first : i - 1;
            if (symbolic::count_fitted(nodes.at(operand)) == 0) continue;
            adjoints[operand] =
                code.let(adjoints[i] * slope_of(code, nodes[i].operation, k == 1, values[first],
                                                values[i - 1], values[i]));
        }
    }
    return sums;
}

/// t √(σ² + ‖Fᵀg‖²), which is half the width of `prediction_band`.
template <Real T>
Expr band_half_width(Program& code, const SymbolicModel<T>& model, const Cells& cells,
                     const Expr& prediction, double level) {
    const CurveStatistics& statistics = model.statistics();
    const List<std::optional<Expr>> slopes = gradient(code, model, cells);
    Expr length = code.constant(statistics.typical_deviation);
    if (model.error_scale() == ErrorScale::relative) length = length * prediction;
    for (Index j = 0; j < statistics.covariance_root.cols(); ++j) {
        Expr along = code.constant(0);
        for (Index k = 0; k < slopes.size(); ++k) {
            const double entry = statistics.covariance_root(k, j);
            if (slopes[k] && entry != 0) along = code.let(along + *slopes[k] * entry);
        }
        length =
            code.let(call("hypot", length, along, [](auto x, auto y) { return std::hypot(x, y); }));
    }
    return code.let(length * statistics.critical_value(level));
}

}  // namespace ockham::detail::c
