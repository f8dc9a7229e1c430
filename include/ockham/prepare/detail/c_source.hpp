#pragma once

// Fitted steps in C. Each `translate` takes the cells of its input columns, and gives its outputs.

#include <ockham/family/c_program.hpp>
#include <ockham/prepare.hpp>

namespace ockham::detail::c {

inline double width_of(const Schema& schema, Index j) {
    return schema.summary(j).high - schema.summary(j).low;
}

/// The table's entry for a level code, or NaN for a missing one.
inline Expr look_up(Program& code, const std::string& stem, std::span<const double> entries,
                    const Expr& level) {
    return choose(is_missing(level), level, code.numbered_table(stem, entries)[level]);
}

template <Real T>
Cells translate(Program& code, const ImputeModel<T>& step, const Cells& cells) {
    const Expr zero = code.constant(0), one = code.constant(1);
    Cells outputs = cells;
    for (const Index j : step.indicated()) {
        if (step.schema().column(j).categorical()) {  // the later levels make room for the new one
            outputs[j] = cells[j] + choose(exceeds(cells[j], step.fills()[j] - 1.0), one, zero);
        } else {
            outputs.push_back(code.let(choose(is_missing(cells[j]), one, zero),
                                       step.output_schema().column(outputs.size()).name));
        }
    }
    for (Index j = 0; j < cells.size(); ++j) {
        outputs[j] =
            code.let(choose(is_missing(cells[j]), code.constant(step.fills()[j]), outputs[j]),
                     step.schema().column(j).name);
    }
    return outputs;
}

template <Real T>
Cells translate(Program& code, const ScaleModel<T>& step, Cells cells) {
    for (Index j = 0; j < cells.size(); ++j) {
        const double spread = step.spreads()[j];
        cells[j] = code.let(
            spread > 0 ? centred(cells[j], step.centres()[j], spread) / spread : cells[j] * 0.0,
            step.schema().column(j).name);
    }
    return cells;
}

/// Levels that training did not see, though the column lists them, become any other label.
inline Expr merge_unseen(Program& code, const List<double>& shares, const Expr& level) {
    if (std::ranges::count(shares, 0.0) == 0) return level;
    List<double> codes(shares.size() + 1, static_cast<double>(shares.size()));
    for (Index k = 0; k < shares.size(); ++k) {
        if (shares[k] > 0) codes[k] = static_cast<double>(k);
    }
    return code.let(look_up(code, "seen", codes, level));
}

template <Real T>
Cells translate(Program& code, const OneHotModel<T>& step, const Cells& cells) {
    Cells terms;
    for (Index j = 0; j < cells.size(); ++j) {
        const List<double>& shares = step.schema().summary(j).shares;
        if (shares.empty()) {
            terms.push_back(cells[j]);
            continue;
        }
        const Expr level = merge_unseen(code, shares, cells[j]);
        for (Index k = step.first_output(j); k < step.first_output(j + 1); ++k) {
            const Expr share = code.constant(static_cast<T>(shares[step.level(k)]));
            const Expr other = choose(equals(level, shares.size()), share, level * 0.0);
            terms.push_back(code.let(choose(equals(level, step.level(k)), code.constant(1), other),
                                     step.output_schema().column(k).name));
        }
    }
    return terms;
}

template <Real T>
Cells translate(Program& code, const PcaModel<T>& step, const Cells& cells) {
    Cells terms = translate(code, step.encoding(), cells), components;
    for (Index j = 0; j < cells.size(); ++j) {
        for (Index k = step.encoding().first_output(j); k < step.encoding().first_output(j + 1);
             ++k)
            terms[k] =
                code.let(centred(terms[k], step.parts().means[k], width_of(step.schema(), j)));
    }
    for (Index c = 0; c < step.axes().cols(); ++c) {
        components.push_back(code.variable(code.constant(0)));
        for (Index k = 0; k < terms.size(); ++k)
            code.add(components[c], terms[k] * step.axes()(k, c));
    }
    return components;
}

template <Real T>
Cells translate(Program& code, const PowersModel<T>& step, const Cells& cells) {
    const Monomials& terms = step.monomials();
    Cells outputs;
    // The same products in the same order as `Monomials::evaluate`, so that they round alike.
    for (Index k = 0; k < terms.size(); ++k) {
        const Monomials::Factors& factors = terms.factors(k);
        const auto [column, power] = factors.back();
        const auto own = [&, j = column](Index exponent) {
            return outputs[terms.find(Monomials::Factors(1, {j, exponent}))];
        };
        Expr value = cells[column];
        if (factors.size() > 1) {
            value = outputs[terms.find({factors.begin(), factors.end() - 1})] * own(power);
        } else if (power > 1) {
            value = value * own(power - 1);
        }
        outputs.push_back(code.let(value, step.output_schema().column(k).name));
    }
    for (Index j = 0; j < cells.size(); ++j) {
        if (step.schema().column(j).categorical()) outputs.push_back(cells[j]);
    }
    return outputs;
}

/// As `CardinalSplines::evaluate`, with the factor gap² / 6 folded into tables of the bends.
inline void append_splines(Program& code, const CardinalSplines& splines, const Expr& x,
                           Cells& outputs) {
    const List<double>& at = splines.knots();
    const Table knots = code.numbered_table("knots", at);
    const Expr zero = code.constant(0), one = code.constant(1);
    Expr k = code.variable(zero);
    for (Index inner = 1; inner + 1 < at.size(); ++inner)
        code.add(k, choose(exceeds(x, at[inner]), one, zero));
    const Expr right = code.let((x - knots[k]) / (knots[k + 1.0] - knots[k]));
    const Expr left = code.let(one - right);
    const auto cubic = [&](const Expr& u) {
        const Expr inside = code.let(choose(exceeds(u, 1), one, choose(exceeds(u, 0), u, zero)));
        return code.let(inside * inside * (u * 3.0 - inside * 2.0) - u);
    };
    const Expr from_left = cubic(left), from_right = cubic(right);
    for (Index j = 1; j < at.size(); ++j) {
        const auto bends = [&](Index side) {
            List<double> scaled(at.size() - 1);
            for (Index i = 0; i < scaled.size(); ++i)
                scaled[i] = splines.bend(i + side, j) * splines.gap(i) * splines.gap(i) / 6;
            return code.numbered_table("bends", scaled)[k];
        };
        const Expr chord = choose(equals(k, j), left, choose(equals(k, j - 1), right, zero));
        const Expr partial = chord + from_left * bends(0);
        outputs.push_back(code.let(partial + from_right * bends(1)));
    }
}

template <Real T>
Cells translate(Program& code, const SplinesModel<T>& step, const Cells& cells) {
    Cells outputs;
    for (Index j = 0; j < cells.size(); ++j) {
        if (step.basis(j).knots().empty()) {
            outputs.push_back(cells[j]);
        } else {
            append_splines(code, step.basis(j), cells[j], outputs);
        }
    }
    return outputs;
}

inline Expr term_of(const Term& term, const Expr& a, const Expr& b) {
    switch (term.form) {
        case Term::Form::log: return call("log", a, [](auto x) { return std::log(x); });
        case Term::Form::root: return call("sqrt", a, [](auto x) { return std::sqrt(x); });
        case Term::Form::reciprocal: return a.constant(1) / a;
        case Term::Form::power: return raised(a, a.constant(term.exponent));
        case Term::Form::product: return a * b;
        case Term::Form::ratio: return a / b;
        case Term::Form::custom: break;
    }
    return a;
}

template <Real T>
Cells translate(Program& code, const BasisModel<T>& step, const Cells& cells) {
    Cells outputs;
    for (const Term& term : step.terms()) {
        const Expr& a = cells[step.schema().find(term.columns.front())];
        const Expr& b = cells[step.schema().find(term.columns.back())];
        outputs.push_back(term.function ? code.let(term_of(term, a, b), term.name) : a);
        if (!term.function) continue;
        // A later stage must not take the NaN of log(-1) for a missing value.
        const Expr& value = outputs.back();
        const Expr gap = is_missing(term.columns.size() > 1 ? a + b : a);
        code.refuse_if(
            value.with("!isfinite(" + value.text + ") && !" + gap.text, [&](Index i) -> double {
                return !std::isfinite(value.values[i]) && gap.values[i] == 0;
            }));
    }
    return outputs;
}

}  // namespace ockham::detail::c
