#pragma once

// The bounds of a prediction interval in C, as `Forecaster` computes them.

#include <ockham/io/c/chain.hpp>
#include <ockham/io/c/curve_band.hpp>
#include <ockham/io/forecaster.hpp>

namespace ockham::detail::c {

/// How far an interval reaches on each side of the prediction.
struct Reach {
    Expr below;
    Expr above;
};

inline Expr at_least(const Expr& value, const Expr& least) {
    return value.with((value.single ? "fmaxf(" : "fmax(") + value.text + ", " + least.text + ")",
                      [&](Index i) { return std::fmax(value.values[i], least.values[i]); });
}

/// `SizeFactor::at` for a number.
inline Expr interpolated(Program& code, const SizeFactor& factor, const Expr& x) {
    if (factor.column < 0 && factor.knots.size() == 1) return code.constant(factor.values[0]);
    const std::string name =
        code.helper("between", R"(/* Linear between n knots, constant beyond them, and 1 for NaN. */
static @ $_between(@ x, const @ knots[], const @ values[], int n) {
    int k = 1;
    if (isnan(x)) return 1;
    if (x <= knots[0]) return values[0];
    while (k < n && knots[k] <= x) ++k;
    if (k == n) return values[n - 1];
    const @ part = (x - knots[k - 1]) / (knots[k] - knots[k - 1]);
    return (1 - part) * values[k - 1] + part * values[k];
}
)");
    const Table knots = code.numbered_table("knots", factor.knots);
    const Table values = code.numbered_table("factors", factor.values);
    const SizeFactor stored{factor.column, knots.values, values.values};
    return x.with(name + "(" + x.text + ", " + knots.name + ", " + values.name + ", " +
                      std::to_string(knots.values.size()) + ")",
                  [&](Index i) { return stored.at(x.values[i]); });
}

/// `ErrorSize::at`, where `inputs` are the cells of `schema`.
inline Expr error_size(Program& code, const ErrorSize& size, const Schema& schema,
                       const Cells& inputs, const Expr& prediction) {
    Expr product = code.variable(code.constant(1));
    const auto source = [&](Index j) { return schema.find(size.columns.column(j).name); };
    for (Index j = 0; j < size.columns.size(); ++j) {
        if (size.if_missing[j] == 1) continue;
        const Expr widened = at_least(product, code.constant(size.if_missing[j]));
        code.assign(product, choose(is_missing(inputs[source(j)]), widened, product));
    }
    for (const SizeFactor& factor : size.factors) {
        const Expr& x = factor.column < 0 ? prediction : inputs[source(factor.column)];
        if (!factor.knots.empty()) {
            code.assign(product, product * interpolated(code, factor, x));
            continue;
        }
        List<double> by_code;
        for (const Index level :
             match_levels(size.columns.column(factor.column), schema.column(source(factor.column))))
            by_code.push_back(factor.at(static_cast<double>(level)));
        by_code.push_back(1);
        const Expr of_label = code.numbered_table("factors", by_code)[x];
        code.assign(product, product * choose(is_missing(x), code.constant(1), of_label));
    }
    return product;
}

template <Real T>
Cells fitted_terms(Program& code, const LeastSquaresModel<T>& model, const Cells& cells) {
    return translate(code, model.encoding(), cells);
}

/// Products of Chebyshev polynomials, by Tₖ = 2 u Tₖ₋₁ - Tₖ₋₂, and then the indicators.
template <Real T>
Cells fitted_terms(Program& code, const PolynomialModel<T>& model, const Cells& cells) {
    const ChebyshevBasis& basis = model.terms().basis();
    List<Cells> chebyshev(cells.size());
    Cells terms;
    for (Index k = 0; k < basis.size(); ++k) {
        std::optional<Expr> product;
        for (const auto& [j, power] : basis.monomials().factors(k)) {
            Cells& own = chebyshev[j];
            if (own.empty()) {
                own.push_back(code.constant(1));
                own.push_back(on_unit_range(code, model, cells, j));
            }
            if (own.size() == power)
                own.push_back(code.let(own[1] * own[power - 1] * 2.0 - own[power - 2]));
            product = product ? *product * own[power] : own[power];
        }
        terms.push_back(*product);
    }
    const OneHotModel<T>& encoding = model.terms().encoding();
    for (Index k = 0; const Expr& indicator : translate(code, encoding, cells)) {
        if (encoding.level(k++) >= 0) terms.push_back(indicator);
    }
    return terms;
}

/// `Solution::unit_leverage`: 1 / weight + ‖L⁻¹ z‖², for the centred and scaled terms z.
inline Expr leverage(Program& code, const Solution& fit, Cells terms) {
    Expr of_mean = code.constant(fit.frame.intercept ? 1 / fit.weight : 0);
    if (terms.empty()) return of_mean;
    List<double> triangle;
    for (Index j = 0; j < terms.size(); ++j) {
        const double scale = fit.frame.scale[j];
        terms[j] = centred(terms[j], fit.frame.centre[j], 1 / scale) * scale - fit.means[j];
        triangle.insert(triangle.end(), &fit.inverse(j, 0), &fit.inverse(j, j) + 1);
    }
    const Table inverse = code.table("inverse", triangle);
    const std::string name = code.helper(
        "squared_norm", R"(/* Of a lower triangle, stored row after row, times the vector z. */
static @ $_squared_norm(const @ triangle[], const @ z[], long n) {
    @ total = 0;
    for (long j = 0; j < n; ++j) {
        @ sum = 0;
        for (long k = 0; k <= j; ++k) sum += *triangle++ * z[k];
        total += sum * sum;
    }
    return total;
}
)");
    const auto at_row = [&, single = code.single()](Index i) {
        double total = 0;
        for (Index j = 0, next = 0; j < terms.size(); ++j) {
            double sum = 0;
            for (Index k = 0; k <= j; ++k)
                sum = rounded(sum + rounded(inverse.values[next++] * terms[k].values[i], single),
                              single);
            total = rounded(total + rounded(sum * sum, single), single);
        }
        return total;
    };
    return of_mean + of_mean.with(name + "(" + inverse.name + ", " + code.array(terms) + ", " +
                                      std::to_string(terms.size()) + ")",
                                  at_row);
}

/// t σ √(1 + leverage), on both sides.
template <Real T>
Reach exact_reach(Program& code, const AnyModel<T>& model, const Cells& inputs, double level) {
    Expr half = code.constant(0);
    through_steps(code, model, inputs, [&](const auto& last, const Cells& cells) {
        if constexpr (requires { last.solution(); }) {
            const Expr variance =
                leverage(code, last.solution(), fitted_terms(code, last, cells)) + 1.0;
            const auto freedom = static_cast<double>(last.residual_degrees_of_freedom());
            half = code.let(call("sqrt", variance, [](auto x) { return std::sqrt(x); }) *
                            (t_critical(level, freedom) * last.residual_standard_error()));
        }
    });
    return {half, half};
}

/// The function NAME_interval, with its tables and helpers, and its bounds at each row.
struct IntervalCode {
    std::string text = {};
    Index table_bytes = 0;
    List<double> lower = {};
    List<double> upper = {};
};

/// Follows it at `rows`, where NAME_predict gives `predictions`.
template <Real T>
IntervalCode translate_interval(const std::string& name, bool single, const AnyModel<T>& model,
                                const Forecaster<T>& forecaster, double level,
                                const RowMatrix<T>& rows, const List<double>& predictions) {
    Program code(name + "_interval", single, rows.rows());
    const Expr prediction{"prediction", predictions, single};
    const Cells inputs = input_cells(code, model.schema(), rows);
    const IntervalShape& shape = forecaster.held_out().shape();
    const Expr size = error_size(code, shape.size, model.schema(), inputs, prediction);
    Reach reach;
    if (forecaster.interval_method() == IntervalMethod::exact) {
        reach = exact_reach(code, model, inputs, level);
    } else if (forecaster.interval_method() == IntervalMethod::band) {
        const auto& curve = *model.template get_if<SymbolicModel<T>>();
        reach.below = reach.above = band_half_width(code, curve, inputs, prediction, level);
    } else {
        const auto [below, above] = forecaster.held_out().reach(level);
        reach = {interpolated(code, below, prediction), interpolated(code, above, prediction)};
    }
    const auto bound = [&](const char* output, Expr value) {
        if (std::isfinite(shape.floor)) value = at_least(value, code.constant(shape.floor));
        code.output(output, value);
        return value.values;
    };
    IntervalCode made{.lower = bound("*lower", prediction - size * reach.below),
                      .upper = bound("*upper", prediction + size * reach.above)};
    const Program::Finished done = code.finish(prediction, "");
    made.table_bytes = done.table_bytes;
    made.text = done.globals +
                code.spell("@ $(const @ x[], @ *lower, @ *upper) {\n    const @ prediction = ") +
                name + "_predict(x);\n    *lower = *upper = prediction;\n" +
                "    if (!isfinite(prediction)) return prediction;\n" + done.body + "}\n\n";
    return made;
}

}  // namespace ockham::detail::c
