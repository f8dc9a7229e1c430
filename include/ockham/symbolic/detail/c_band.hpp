#pragma once

// The prediction band of a fitted curve in C.

#include <ockham/symbolic/curve_bands.hpp>
#include <ockham/symbolic/detail/c_source.hpp>

namespace ockham::detail::c {

/// The derivative of the formula by each parameter; nothing for one that is fixed.
template <Real T>
List<std::optional<Expr>> by_parameters(Program& code, const SymbolicModel<T>& model,
                                        const Cells& cells) {
    Cells terms = EncodingTraits<T>::to_c(code, model.encoding(), cells);
    for (Expr& term : terms) term = flat(std::move(term));
    Cells numbers = numbers_of(code, model.expression()), fitted;
    for (Index k = 0; const FormulaNode& node : model.expression().nodes()) {
        if (node.fitted) numbers[k] = fitted.emplace_back(code.independent(numbers[k]));
        if (node.operation == Operation::number) ++k;
    }
    const Cells slopes = code.gradient(translate(code, model.expression(), terms, numbers), fitted);

    List<std::optional<Expr>> sums(std::ssize(model.parameters()));
    for (Index k = 0; const Index parameter : model.statistics().parameter_of_number) {
        // As in the library, 0 × ∞ where a curve has flattened out is 0.
        const Expr slope = code.let(slopes[k++]);
        const Expr finite = slope.with("isfinite(" + slope.text + ")", [&](Index row) -> double {
            return std::isfinite(slope.values[row]);
        });
        const Expr term = code.let(choose(finite, slope, code.constant(0)));
        sums[parameter] = sums[parameter] ? code.let(*sums[parameter] + term) : term;
    }
    return sums;
}

/// t √(σ² + ‖Fᵀg‖²), which is half the width of `prediction_band`.
template <Real T>
Expr band_half_width(Program& code, const SymbolicModel<T>& model, const Cells& cells,
                     const Expr& prediction, double level) {
    const CurveStatistics& statistics = model.statistics();
    const List<std::optional<Expr>> slopes = by_parameters(code, model, cells);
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
