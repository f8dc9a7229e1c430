#pragma once

// An additive model in C. Each term is a table of polynomials, one for each piece of its axes: an
// interval between knots, a label, or a missing value.

#include <ockham/smooth/additive_traits.hpp>
#include <ockham/smooth/detail/b_splines.hpp>

namespace ockham::detail::additive {

/// The coefficients of each piece's polynomial.
inline Index powers_along(const TermAxis& axis) { return axis.is_spline() ? 4 : 1; }

/// The spline with these coefficients as polynomials in t, which runs from 0 to 1 across a piece.
inline List<double> polynomial_pieces(const TermAxis& axis, const List<double>& coefficients) {
    if (!axis.is_spline()) return coefficients;
    const List<double> knots = axis.knots;
    const auto coefficient = [&](Index j) { return coefficients[j]; };
    const auto value = [&](Index k) { return combine(b_splines(knots, knots[k]), coefficient); };
    const auto slope = [&](Index k) {
        return combine(b_splines<true>(knots, knots[k]), coefficient, 0);
    };
    List<double> pieces;
    for (Index k = 0; k + 1 < knots.size(); ++k) {  // Hermite's cubic
        const double width = knots[k + 1] - knots[k], rise = value(k + 1) - value(k);
        const double left = width * slope(k), right = width * slope(k + 1);
        pieces.insert(pieces.end(),
                      {value(k), left, 3 * rise - 2 * left - right, left + right - 2 * rise});
    }
    pieces.insert(pieces.end(), {coefficients.back(), 0, 0, 0});
    return pieces;
}

/// The same for each column of a row-major matrix, with the result transposed.
inline List<double> pieces_of_columns(const TermAxis& axis, const List<double>& matrix) {
    const Index width = matrix.size() / axis.size();
    List<double> result, column(axis.size());
    for (Index k = 0; k < width; ++k) {
        for (Index j = 0; j < axis.size(); ++j) column[j] = matrix[j * width + k];
        const List<double> pieces = polynomial_pieces(axis, column);
        result.insert(result.end(), pieces.begin(), pieces.end());
    }
    return result;
}

/// A cell's piece, its t there, and how far it is beyond the knots.
struct PlaceOnAxis {
    c99::Expr piece;
    c99::Expr t = {};
    c99::Expr beyond = {};
};

inline PlaceOnAxis place_on(c99::Program& code, const TermAxis& axis, const c99::Expr& cell) {
    const c99::Expr zero = code.constant(0);
    if (!axis.is_spline()) {
        return {
            code.let(choose(is_missing(cell), code.constant(static_cast<double>(axis.size() - 1)),
                            axis.levels > 0 ? cell : zero))};
    }
    const double low = axis.knots.front(), range = axis.knots.back() - low;
    List<double> starts = axis.knots, scales(starts.size());
    for (Index k = 0; k + 1 < starts.size(); ++k) scales[k] = 1 / (starts[k + 1] - starts[k]);
    for (double& start : starts) start -= low;
    const c99::Table knots = code.numbered_table("knots", starts);
    const std::string search =
        code.helper("piece", R"(static @ $_piece(const @ knots[], int last, @ x) {
    int k = 0;
    if (isnan(x)) return (@)last;
    while (k + 1 < last && knots[k + 1] <= x) ++k;
    return (@)k;
}
)");
    const Index last = starts.size() - 1;
    const c99::Expr x = code.let(centred(cell, low, range));
    const std::string call = concatenated(search, "(", knots.name, ", ", last, ", ", x.text, ")");
    const c99::Expr piece = code.let(flat(x.with(call, [&](Index i) {
        const double at = x.values[i];
        return static_cast<double>(std::isnan(at) ? last : interval_of(knots.values, at));
    })));
    // The end knots count as inside, so that the gradient there is the spline's.
    const c99::Expr inside = code.let(choose(
        is_missing(x), zero,
        choose(exceeds(x, range), code.constant(range), choose(exceeds(x * -1.0, 0), zero, x))));
    return {piece, code.let((inside - knots[piece]) * code.numbered_table("scales", scales)[piece]),
            code.let(choose(is_missing(x), zero, x - inside))};
}

/// Σ coefficient(r) tʳ, by Horner's rule.
inline c99::Expr horner(Index powers, const c99::Expr& t,
                        const std::function<c99::Expr(double)>& coefficient) {
    c99::Expr sum = coefficient(static_cast<double>(powers - 1));
    for (Index r = powers - 2; r >= 0; --r) sum = sum * t + coefficient(static_cast<double>(r));
    return sum;
}

inline c99::Expr term_to_c(c99::Program& code, const AdditiveTerm& term, const c99::Cells& cells) {
    const TermAxis &a = term.axes.front(), &b = term.axes.back();
    const c99::Expr& cell = cells[a.column];
    if (term.is_line()) {
        const double low = a.knots.front();
        return choose(
            is_missing(cell), code.constant(term.coefficients.back()),
            centred(cell, low, a.knots.back() - low) * term.outer_slopes[0] + term.value(low));
    }
    const PlaceOnAxis on_a = place_on(code, a, cell);
    List<double> pieces = pieces_of_columns(a, term.coefficients);
    if (!term.is_pair()) {
        const c99::Table table = code.numbered_table("term", pieces);
        const c99::Expr first = code.let(on_a.piece * static_cast<double>(powers_along(a)));
        c99::Expr within =
            horner(powers_along(a), on_a.t, [&](double r) { return table[first + r]; });
        if (!a.is_spline()) return within;
        const auto [below, above] = term.outer_slopes;
        return within + on_a.beyond * choose(exceeds(on_a.beyond, 0), code.constant(above),
                                             code.constant(below));
    }
    const PlaceOnAxis on_b = place_on(code, b, cells[b.column]);
    const Index rows = pieces.size() / b.size();
    pieces = pieces_of_columns(b, pieces);
    const Index columns = pieces.size() / rows;
    const auto width = static_cast<double>(columns);
    const c99::Table table = code.numbered_table("term", pieces);
    const c99::Expr first = code.let(on_a.piece * (width * static_cast<double>(powers_along(a))) +
                                     on_b.piece * static_cast<double>(powers_along(b)));
    return horner(powers_along(a), on_a.t, [&](double r) {
        return code.let(horner(powers_along(b), on_b.t,
                               [&](double s) { return table[first + (r * width + s)]; }));
    });
}

OCKHAM_INLINE c99::Expr to_c(c99::Program& code, const AdditiveParts& parts, const Schema& columns,
                             const c99::Cells& cells) {
    c99::Expr sum = code.variable(code.constant(0));
    for (const AdditiveTerm& term : parts.terms)
        code.add(sum, term_to_c(code, term, cells), name_of(term, columns));
    return sum + parts.intercept;
}

}  // namespace ockham::detail::additive
