#pragma once

// Which formula of a finished front predicts, and which are worth listing beside it.

#include <ockham/core/detail/order.hpp>
#include <ockham/symbolic/detail/pole_evidence.hpp>

namespace ockham::detail::symbolic {

/// A member of the front, with its numbers and error from all rows.
struct Finalist : Entry {
    /// Its place in the front.
    Index position = 0;
    /// Its description length.
    double nats = infinity;
    /// What the choice minimises: `nats`, or a score on held-out rows.
    double score = infinity;
};

/// Akaike's criterion, m log MSE + 2 × nodes, on m rows that the search has not seen. Those rows
/// already expose overfitting, so a node is charged only as one parameter.
inline double held_out_score(Expression formula, const Sample<double>& rows,
                             const Problem& problem) {
    const double error =
        Fitter<double>(problem.primitives.customs)(formula, rows, Form::whole, {}).error;
    return static_cast<double>(rows.rows()) * std::log(std::max(error, problem.floor)) +
           2 * static_cast<double>(formula.size());
}

/// Whether a formula only fits noise: its description is no shorter than that of a single node, or
/// longer than that of some smaller formula by decisive odds.
inline bool fits_only_noise(const Finalist& one, const List<Finalist>& finalists) {
    return any_of(finalists, [&](const Finalist& other) {
        const Index size = other.expression.size();
        return size < one.expression.size() &&
               one.nats >= other.nats + (size == 1 ? 0 : decisive_odds);
    });
}

/// Whether all that a formula gains over a constant comes from the two most outlying rows, as when
/// a steep exponential passes through one of them. Description length assumes normal noise, and
/// would take that for strong evidence.
inline bool only_fits_outliers(const Entry& entry, const ParetoFront& front,
                               const Problem& problem) {
    const Index rows = problem.rows.rows();
    if (entry.expression.size() == 1 || front.is_exact(entry) || rows < 8) return false;
    const Expression constant = plane_for(fitted(0), problem);
    return trimmed_error_ratio(2, entry.expression, constant, problem) <
           std::exp(decisive_odds / static_cast<double>(rows));
}

/// The positions of the formulas to list, the chosen one first. In the list, error must fall as
/// size rises. Of two formulas that break this rule, the chosen one or else the shorter description
/// stays.
inline List<Index> shortlist(List<Finalist> finalists, const ParetoFront& front,
                             const Problem& problem) {
    const bool has_constant = any_of(finalists, [](const Finalist& one) {
        return one.expression.size() == 1 && std::isfinite(one.error);
    });
    std::erase_if(finalists, [&](const Finalist& one) {
        return !std::isfinite(one.error) || !poles_are_supported(one, front, problem) ||
               (has_constant && only_fits_outliers(one, front, problem));
    });
    require(!finalists.empty(), "no formula has a finite error: rescale the target");
    sort_by(finalists, &Finalist::nats);
    // The least fall in error that counts: a tenth of a nat, and enough to show in four digits.
    const double gain = 1 + std::max(0.2 / static_cast<double>(problem.independent_rows), 2e-3);
    const auto dominates = [&](const Entry& a, const Entry& b) {
        return a.expression.size() <= b.expression.size() &&
               front.above_floor(a) <= gain * front.above_floor(b);
    };
    List<Finalist> listed(1, min_by(finalists, [](const Finalist& one) { return one.score; }));
    for (const Finalist& one : finalists) {
        const auto clashes = [&](const Finalist& other) {
            return one.expression.size() == other.expression.size() || dominates(one, other) ||
                   dominates(other, one);
        };
        if (!fits_only_noise(one, finalists) && !any_of(listed, clashes)) listed.push_back(one);
    }
    List<Index> positions;
    for (const Finalist& one : listed) positions.push_back(one.position);
    return positions;
}

}  // namespace ockham::detail::symbolic
