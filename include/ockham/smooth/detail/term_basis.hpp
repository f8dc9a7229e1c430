#pragma once

// The functions that each term is a sum of, scaled so that its penalty is a plain ridge.
//
// A cubic smoothing spline's penalty ∫ f″² is the prior f = line + Σ θₘ sin(π m t) / m², with
// independent θₘ of one variance. Here t runs from 0 to 1 in equal steps from knot to knot, and the
// knots follow the data, so a skewed column may bend most where it has most rows. The line in t is
// counted among the bends, and the line in the column itself has a variance of its own.

#include <ockham/smooth/additive_term.hpp>
#include <ockham/smooth/detail/additive_rows.hpp>
#include <ockham/smooth/detail/b_splines.hpp>

#include <numbers>

namespace ockham::detail::additive {

/// The parts of a term, as in `AdditiveTerm::penalties`.
enum TermPart : std::size_t { straight_part, bent_part, missing_part };

/// Up to `count` of some ascending values, with both ends. They are evenly spaced in a blend of
/// three measures: the rows below them, the distinct values below them, which steps over heavy
/// ties, and their distance, which leaves some for a long tail. Each interval has several rows, or
/// one wild row could bend the curve there, and with that loosen its penalty everywhere.
inline List<double> choose_knots(const List<double>& sorted, Index count) {
    List<Index> ends;  // past the last copy of each value
    for (Index i = 1; i <= sorted.size(); ++i) {
        if (i == sorted.size() || sorted[i] > sorted[i - 1]) ends.push_back(i);
    }
    const auto share = [](Index part, Index whole) {
        return static_cast<double>(part) / static_cast<double>(whole);
    };
    const auto fewest = static_cast<Index>(std::sqrt(static_cast<double>(sorted.size())) / 4);
    const Index last = ends.size() - 1;
    List<double> knots(1, sorted[0]);
    for (Index k = 1, steps = 0, passed = ends[0]; k < last; ++k) {
        const double value = sorted[ends[k] - 1];
        const double place = 0.4 * share(ends[k - 1], ends[last - 1]) + 0.4 * share(k, last) +
                             0.2 * (value - sorted[0]) / (sorted.back() - sorted[0]);
        // The margin keeps a change of units from moving a knot of a regular grid.
        const auto reached = static_cast<Index>(place * static_cast<double>(count - 1) + 1e-7);
        if (last >= count && reached == steps) continue;
        if (ends[k] - passed < fewest || sorted.size() - ends[k] < fewest) continue;
        knots.push_back(value);
        steps = reached;
        passed = ends[k];
    }
    if (last > 0) knots.push_back(sorted.back());
    return knots;
}

/// A function along one axis.
struct AxisFunction {
    List<double> coefficients;
    /// Over the rows that have a value.
    double mean = 0;
    TermPart part = straight_part;
    /// What the prior divides it by.
    double roughness = 1;
    /// Whether it is the line in a column that has a line in t too.
    bool has_stand_in = false;
};

/// The indicator of each label that occurs. Of two, one says all.
inline List<AxisFunction> label_functions(const TermAxis& axis, const AdditiveRows& rows) {
    const ColumnSummary& seen = rows.schema.summary(axis.column);
    const double missing = static_cast<double>(seen.missing) / rows.count();
    List<AxisFunction> functions;
    const auto indicate = [&](Index slot, double share) {
        if (!(share > 0)) return;
        functions.push_back({List<double>(axis.size()), share});
        functions.back().coefficients[slot] = 1;
    };
    for (Index code = 0; code < axis.levels; ++code)
        indicate(code, seen.shares[code] * (1 - missing));
    indicate(axis.size() - 1, missing);
    if (functions.size() == 2) functions.pop_back();
    return functions;
}

/// The line and the bends of a spline, for a column with these `sorted` values. Each is 0 at the
/// first knot, and has its mean at a missing value.
inline List<AxisFunction> spline_functions(const TermAxis& axis, const AdditiveRows& rows,
                                           const List<double>& sorted) {
    const Index knots = std::ssize(axis.knots), splines = knots + 2;
    List<double> shares(splines), steps(knots);
    const Index samples = std::min<Index>(sorted.size(), 256);
    for (Index i = 0; i < samples; ++i) {
        const Band band = band_at(axis, sorted[(2 * i + 1) * sorted.size() / (2 * samples)]);
        for (int r = 0; r < 4; ++r)
            shares[band.first + r] += band.weights[r] / static_cast<double>(samples);
    }
    for (Index k = 0; k < knots; ++k)
        steps[k] = static_cast<double>(k) / static_cast<double>(knots - 1);

    List<AxisFunction> functions;
    const auto add = [&](TermPart part, double roughness, const auto& coefficient) {
        AxisFunction made{List<double>(axis.size()), 0, part, roughness};
        for (Index j = 0; j < splines; ++j) {
            made.coefficients[j] = coefficient(j) / roughness;
            made.mean += shares[j] * made.coefficients[j];
        }
        made.coefficients.back() = made.mean;
        functions.push_back(std::move(made));
    };
    // The width of an even spread of the same deviation, so that the two lines are alike in size.
    const double deviation = rows.schema.summary(axis.column).deviation;
    const double width =
        deviation > 0 ? std::sqrt(12.0) * deviation : axis.knots.back() - axis.knots.front();
    add(straight_part, 1,
        [&](Index j) { return (greville(axis.knots, j) - axis.knots[0]) / width; });
    if (knots == 2) return functions;
    functions[0].has_stand_in = true;
    add(bent_part, 1, [&](Index j) { return greville(steps, j); });
    for (Index wave = 1; wave < knots; ++wave) {
        const auto m = static_cast<double>(wave);
        add(bent_part, m * m,
            [&](Index j) { return std::sin(std::numbers::pi * m * greville(steps, j)); });
    }
    return functions;
}

inline double value_at(const AdditiveTerm& term, const AdditiveRows& rows, Index row) {
    return term.value(rows.cells(row, term.axes.front().column),
                      rows.cells(row, term.axes.back().column));
}

/// A term while it is fitted. Its coefficients are `functions` × θ.
struct TermBasis {
    AdditiveTerm term;
    /// A column for each function.
    RowMatrix<double> functions = {};
    List<TermPart> parts = {};
    /// How many times more its estimates vary than independent rows would make them.
    double design_effect = 1;

    Index size() const { return parts.size(); }

    void set_functions(const List<AxisFunction>& list) {
        const Index slots = term.axes[0].size() * (term.is_pair() ? term.axes[1].size() : 1);
        term.coefficients = term.errors = List<double>(slots);
        functions.resize(slots, list.size());
        for (Index f = 0; f < list.size(); ++f) {
            parts.push_back(list[f].part);
            for (Index j = 0; j < slots; ++j) functions(j, f) = list[f].coefficients[j];
        }
    }
};

inline List<AxisFunction> functions_along(const TermAxis& axis, const AdditiveRows& rows,
                                          const List<double>& sorted) {
    if (axis.levels > 0) return label_functions(axis, rows);
    return axis.is_spline() ? spline_functions(axis, rows, sorted) : List<AxisFunction>();
}

/// The basis of a term of one column.
inline TermBasis column_basis(const TermAxis& axis, const AdditiveRows& rows,
                              const List<double>& sorted) {
    List<AxisFunction> list = functions_along(axis, rows, sorted);
    if (axis.levels == 0 && rows.schema.summary(axis.column).missing > 0) {
        list.push_back({List<double>(axis.size()), 0, missing_part});
        list.back().coefficients.back() = 1;
    }
    TermBasis basis{{.axes = {axis}}};
    basis.set_functions(list);
    return basis;
}

/// The functions along one axis of a pair. They are centred, so that their products leave what one
/// column does alone to its own term. `with_constant` lets the pair take that on after all.
inline List<AxisFunction> pair_factors(const TermAxis& axis, const AdditiveRows& rows,
                                       const List<double>& sorted, bool with_constant) {
    List<AxisFunction> list = functions_along(axis, rows, sorted);
    for (AxisFunction& function : list) {
        for (Index j = 0; j < axis.size(); ++j) {
            if (axis.levels == 0 || rows.schema.covers(axis.column, cell_of(axis, j)))
                function.coefficients[j] -= function.mean;
        }
    }
    if (with_constant) list.push_back({List<double>(axis.size(), 1.0)});
    return list;
}

/// The basis of a pair: the smoothest products of a function along each axis.
inline TermBasis pair_basis(const TermAxis& a, const List<AxisFunction>& along_a, const TermAxis& b,
                            const List<AxisFunction>& along_b) {
    constexpr Index most = 48;
    List<AxisFunction> products;
    for (const AxisFunction& f : along_a) {
        for (const AxisFunction& g : along_b) {
            AxisFunction product{{}, 0, std::max(f.part, g.part), f.roughness * g.roughness};
            // The line in t stands in for the column's own, whose outliers would magnify any bend.
            if (product.part == bent_part && (f.has_stand_in || g.has_stand_in)) continue;
            for (const double left : f.coefficients) {
                for (const double right : g.coefficients)
                    product.coefficients.push_back(left * right);
            }
            products.push_back(std::move(product));
        }
    }
    sort_by(products, &AxisFunction::roughness);
    if (products.size() > most) {
        const double too_rough = std::max(products[most].roughness, 2.0);
        while (products.back().roughness >= too_rough) products.pop_back();
    }
    TermBasis basis{{.axes = {a, b}}};
    basis.set_functions(products);
    return basis;
}

}  // namespace ockham::detail::additive
