#pragma once

// The bounds of a prediction interval in C, as `Forecaster` computes them.

#include <ockham/io/c/chain.hpp>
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
    if (forecaster.interval_method() == IntervalMethod::conformal) {
        const auto [below, above] = forecaster.held_out().reach(level);
        reach = {interpolated(code, below, prediction), interpolated(code, above, prediction)};
    } else {
        reach.below = reach.above =
            through_steps(code, model, inputs, [&](const auto& last, const Cells& cells) {
                return last.half_width_to_c(code, cells, prediction, level);
            });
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
