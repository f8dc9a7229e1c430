#pragma once

// From the solution of the joint equations to what each term holds. Term t of `products` is
// `basis`.

#include <ockham/smooth/detail/smoothing.hpp>

namespace ockham::detail::additive {

/// Whether coefficient j stands for a label or a missing value that a column's own term never saw.
/// It stays 0, which is the term's mean.
inline bool never_seen(const AdditiveTerm& term, Index j, const Schema& schema) {
    const TermAxis& axis = term.axes[0];
    if (term.is_pair() || (axis.levels == 0 && j < axis.size() - 1)) return false;
    return !schema.covers(axis.column, cell_of(axis, j));
}

/// Sets the coefficients, centred, with the degrees of freedom and the deviation.
inline void set_coefficients(TermBasis& basis, Index t, const Posterior& posterior,
                             const TermProducts& products, const AdditiveRows& rows) {
    const Index start = products.start(t);
    const double* theta = posterior.coefficients.data() + start;
    double mean = 0, squares = 0;
    for (Index f = 0; f < basis.size(); ++f) {
        mean += theta[f] * products.mean(start + f);
        for (Index g = 0; g <= f; ++g)
            squares += (g < f ? 2 : 1) * theta[f] * theta[g] * products(start + f, start + g);
    }
    AdditiveTerm& term = basis.term;
    for (Index j = 0; double& value : term.coefficients) {
        const double* functions = basis.functions.data() + j * basis.size();
        value = never_seen(term, j++, rows.schema) ? 0 : dot(functions, theta, basis.size()) - mean;
    }
    const auto [straight, bent, missing] = posterior.freedom[t];
    term.freedom = straight + bent + missing;
    term.deviation = std::sqrt(std::max(squares, 0.0) / rows.count());
}

/// Sets each error to the term's standard error where its B-spline stands, so that their spline
/// follows the standard error throughout (Schoenberg's approximation). For functions z of mean m
/// that is the root of σ² (z − m)ᵀ H⁻¹ (z − m), multiplied out since z is sparse for labels.
inline void set_errors(TermBasis& basis, Index t, const Posterior& posterior,
                       const RowMatrix<double>& inverse, const TermProducts& products) {
    List<Index> own;
    for (Index a = 0; a < posterior.used.size(); ++a) {
        if (posterior.used[a].term == t) own.push_back(a);
    }
    List<double> times_mean(own.size());
    double at_mean = 0;
    for (Index k = 0; k < own.size(); ++k) {
        for (const Index a : own)
            times_mean[k] += inverse(own[k], a) * products.mean(posterior.used[a].position);
        at_mean += times_mean[k] * products.mean(posterior.used[own[k]].position);
    }
    AdditiveTerm& term = basis.term;
    const Index width = term.is_pair() ? term.axes[1].size() : 1;
    for (Index j = 0; j < basis.functions.rows(); ++j) {
        Band bands[4];
        write_bands(term, cell_of(term.axes[0], j / width), cell_of(term.axes.back(), j % width), 0,
                    bands);
        List<double> z(own.size());
        for (const Band& band : std::span(bands, static_cast<std::size_t>(band_count(term)))) {
            for (Index k = 0; k < own.size(); ++k) {
                const Index f = posterior.used[own[k]].position - products.start(t);
                for (int r = 0; r < band.count; ++r)
                    z[k] += band.weights[r] * basis.functions(band.first + r, f);
            }
        }
        double variance = at_mean;
        for (Index k = 0; k < own.size(); ++k) {
            if (z[k] == 0) continue;
            variance +=
                z[k] * (dot(&inverse(own[k], own[0]), z.data(), z.size()) - 2 * times_mean[k]);
        }
        term.errors.data()[j] =
            std::sqrt(basis.design_effect * posterior.noise * std::max(variance, 0.0));
    }
}

/// A curve goes on with the gentler of its slope at the end and its slope from end to end, and is
/// level if they differ in sign. So a line stays a line, and a plateau a plateau, but a last hook
/// that rests on a few rows is not carried off.
inline void set_outer_slopes(AdditiveTerm& term) {
    if (term.is_pair() || !term.axes[0].is_spline()) return;
    const double low = term.axes[0].knots.front(), high = term.axes[0].knots.back();
    const double chord = (term.value(high) - term.value(low)) / (high - low);
    const auto limited = [&](double x) {
        return std::clamp(term.slope(0, x), std::min(chord, 0.0), std::max(chord, 0.0));
    };
    term.outer_slopes = {limited(low), limited(high)};
}

}  // namespace ockham::detail::additive
