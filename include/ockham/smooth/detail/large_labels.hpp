#pragma once

// A column with too many labels for the joint equations is fitted to what the other terms leave.
// Its own equations are diagonal, so any number of labels is cheap.

#include <ockham/smooth/detail/term_basis.hpp>

namespace ockham::detail::additive {

/// Which columns are fitted so: those with the most labels, until the rest have 500 in all or
/// few each.
inline List<int> large_labels(const Schema& schema) {
    List<Index> order = first_indices(schema.size());
    sort_by(order, [&](Index j) { return schema.column(j).level_count(); });
    List<int> large(schema.size(), 0);
    Index total = 0;
    for (const Index j : order) {
        const Index levels = schema.column(j).level_count();
        total += levels;
        large[j] = levels > 8 && total > 500 ? 1 : 0;
    }
    return large;
}

/// Gives each label the effect Σ w r / (Σ w + λ). If asked, λ is chosen as in smoothing.hpp.
inline void fit_large_label(TermBasis& label, const AdditiveRows& rows,
                            const List<double>& residuals, bool choose_penalty) {
    AdditiveTerm& term = label.term;
    const TermAxis& axis = term.axes[0];
    List<double> sums(axis.size()), totals(axis.size()), effects(axis.size());
    double all_squares = 0;
    for (Index i = 0; i < rows.size(); ++i) {
        const Index slot = band_at(axis, rows.cells(i, axis.column)).first;
        sums[slot] += rows.weights[i] * residuals[i];
        totals[slot] += rows.weights[i];
        all_squares += rows.weights[i] * residuals[i] * residuals[i];
    }
    double& penalty = term.penalties[straight_part];
    if (choose_penalty) penalty = 10;
    double noise = 0;
    for (int steps_left = choose_penalty ? 100 : 0;; --steps_left) {
        double squares = 0, residual_squares = all_squares;
        term.freedom = 0;
        for (Index j = 0; j < axis.size(); ++j) {
            effects[j] = sums[j] / (totals[j] + penalty);
            term.freedom += totals[j] / (totals[j] + penalty);
            squares += effects[j] * effects[j];
            residual_squares -= effects[j] * (2 * sums[j] - totals[j] * effects[j]);
        }
        noise = label.design_effect * std::max(residual_squares, 1e-12 * all_squares) /
                std::max(rows.count() - label.design_effect * term.freedom, rows.count() / 20);
        if (steps_left == 0 || std::isinf(penalty)) break;
        penalty = term.freedom > 0.05 && squares > 0 ? noise * term.freedom / squares : infinity;
    }

    double mean = 0, variance = 0;
    for (Index j = 0; j < axis.size(); ++j) mean += totals[j] * effects[j] / rows.count();
    List<double> errors(axis.size());
    for (Index j = 0; j < axis.size(); ++j) {
        if (totals[j] > 0) effects[j] -= mean;
        variance += totals[j] * effects[j] * effects[j] / rows.count();
        errors[j] = std::sqrt(noise / (totals[j] + penalty));
    }
    term.coefficients = std::move(effects);
    term.errors = std::move(errors);
    term.deviation = std::sqrt(variance);
}

}  // namespace ockham::detail::additive
