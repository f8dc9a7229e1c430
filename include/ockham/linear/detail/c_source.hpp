#pragma once

// Linear models and polynomials in C. Each `translate` gives the prediction.

#include <ockham/linear/detail/polynomial_terms.hpp>
#include <ockham/linear/least_squares.hpp>
#include <ockham/linear/polynomial.hpp>
#include <ockham/prepare/detail/c_source.hpp>

#include <map>

namespace ockham::detail::c {

/// The level is added last, so that a large one does not round each term.
template <Real T>
Expr translate(Program& code, const LinearModel<T>& model, const Cells& cells) {
    Expr sum = code.variable(code.constant(0));
    for (Index j = 0; j < cells.size(); ++j) {
        const Column& column = model.schema().column(j);
        const Index k = model.encoding().first_output(j);
        if (column.categorical()) {
            const Eigen::ArrayXd& effects = model.level_effects(j);
            code.add(sum,
                     look_up(code, "effects", {effects.data(), column.levels.size() + 1}, cells[j]),
                     column.name);
        } else if (const double slope = model.coefficients()[k]; slope != 0) {
            const Expr gap =
                centred(cells[j], model.parts().centre[k], width_of(model.schema(), j));
            code.add(sum, gap * slope, column.name);
        }
    }
    return sum + model.parts().level;
}

/// A coefficient, and the powers of columns that it multiplies, by ascending column.
struct Monomial {
    std::span<const std::pair<Index, Index>> factors;
    double coefficient;
};

/// Horner's rule in one column after another: Σ u_j (q₁ + u_j (q₂ + ...)), where each q is such a
/// sum over the later columns.
inline Expr horner(Program& code, const List<Monomial>& terms, const Cells& scaled) {
    double constant = 0;
    std::map<Index, std::map<Index, List<Monomial>>> by_column;  // and then by its power
    for (const auto& [factors, coefficient] : terms) {
        if (factors.empty()) {
            constant += coefficient;
        } else if (coefficient != 0) {
            by_column[factors[0].first][factors[0].second].push_back(
                {factors.subspan(1), coefficient});
        }
    }
    std::optional<Expr> total;
    for (auto& [column, by_power] : by_column) {
        const Index degree = by_power.rbegin()->first;
        Expr part = code.variable(horner(code, by_power[degree], scaled) * scaled[column]);
        for (Index power = degree - 1; power > 0; --power)
            code.assign(part, (horner(code, by_power[power], scaled) + part) * scaled[column]);
        if (total) {
            code.add(*total, part);
        } else {
            total = std::move(part);
        }
    }
    return total ? *total + constant : code.constant(constant);
}

/// Column j, with its training range mapped to [-1, 1].
template <Real T>
Expr on_unit_range(Program& code, const PolynomialModel<T>& model, const Cells& cells, Index j) {
    const ChebyshevBasis& basis = model.terms().basis();
    return code.let(centred(cells[j], basis.middle(j), width_of(model.schema(), j)) * basis.gain(j),
                    model.schema().column(j).name);
}

/// In powers of each column's range mapped to [-1, 1]. Raw powers would cancel most digits.
template <Real T>
Expr translate(Program& code, const PolynomialModel<T>& model, const Cells& cells) {
    const Schema& schema = model.schema();
    const ChebyshevBasis& basis = model.terms().basis();
    const auto& parts = model.parts();

    List<ColumnSummary> unit_ranges = schema.summaries();
    Cells scaled(cells.size());
    for (Index j = 0; j < cells.size(); ++j) {
        unit_ranges[j].low = -1;
        unit_ranges[j].high = 1;
        if (!schema.column(j).categorical()) scaled[j] = on_unit_range(code, model, cells, j);
    }
    List<DoubleDouble> powers(basis.size() + 1);  // the constant first
    powers[0] = parts.level;
    for (Index k = 0; k < parts.slopes.size(); ++k)
        powers[0] -= DoubleDouble(parts.centre[k]) * parts.slopes[k];
    ChebyshevBasis(schema.with_summaries(unit_ranges), basis.monomials())
        .expand([&](Index term, Index monomial, DoubleDouble factor) {
            powers[monomial + 1] += factor * parts.slopes[term];
        });
    List<Monomial> terms;
    for (Index k = 0; k < basis.size(); ++k)
        terms.push_back({basis.monomials().factors(k), powers[k + 1].high});
    Expr sum = horner(code, terms, scaled);

    const OneHotModel<T>& encoding = model.terms().encoding();
    const Cells encoded = translate(code, encoding, cells);
    if (schema.has_categories()) sum = code.variable(sum);
    for (Index k = 0, term = basis.size(); k < encoded.size(); ++k) {
        if (encoding.level(k) >= 0) code.add(sum, encoded[k] * parts.slopes[term++]);
    }
    return sum + powers[0].high;
}

}  // namespace ockham::detail::c
