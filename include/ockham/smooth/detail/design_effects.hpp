#pragma once

// Rows of one group, or close in time, err alike, and a term that can tell the clusters apart would
// take their errors for signal. So each term's σ² is multiplied by its design effect (Kish, 1965):
// how many times more Σ w z r varies by clusters than by rows, for the residuals r and a typical
// function z of the term. That is near 1 for a column that varies freely within clusters, and up to
// their size for one that does not.

#include <ockham/detail/linalg/cholesky.hpp>
#include <ockham/smooth/detail/term_basis.hpp>

namespace ockham::detail::additive {

/// A function from a term's prior, at each row, less its mean.
inline List<double> draw_from_prior(const TermBasis& basis, const AdditiveRows& rows) {
    Random generator(0);
    AdditiveTerm drawn = basis.term;
    List<double> theta(basis.size()), z(rows.size());
    for (double& value : theta) value = generator.normal();
    for (Index j = 0; double& value : drawn.coefficients) {
        // A large label has no list of functions.
        value = theta.empty() ? generator.normal()
                              : dot(&basis.functions(j++, 0), theta.data(), theta.size());
    }
    for (Index i = 0; i < z.size(); ++i) z[i] = value_at(drawn, rows, i);
    const double mean = dot(z.data(), rows.weights.data(), z.size()) / rows.count();
    for (double& value : z) value -= mean;
    return z;
}

/// The squares of each cluster's sum of `score(i)`, over the squares of each row's; 1 if all are 0.
template <std::invocable<Index> Score>
double clustering_of(const AdditiveRows& rows, const Score& score) {
    double by_rows = 0, by_clusters = 0, sum = 0;
    for (Index i = 0; i < rows.size(); ++i) {
        if (i > 0 && rows.clusters[i] != rows.clusters[i - 1]) sum = 0;
        const double own = score(i);
        by_rows += own * own;
        by_clusters += own * (own + 2 * sum);
        sum += own;
    }
    return by_rows > 0 ? by_clusters / by_rows : 1;
}

/// The first residuals are the target itself, which errs towards smoothness. Later ones have lost
/// to the fit a share h of each cluster's error, and are made up by 1 / (1 − h), as if each cluster
/// had been left out. Without that, each round would allow the next to swallow more.
inline void set_design_effects(const List<TermBasis*>& bases, const AdditiveRows& rows,
                               const List<double>& residuals) {
    List<double> found(bases.size()), most(bases.size());
    parallel_for(bases.size(), [&](Index t) {
        const List<double> z = draw_from_prior(*bases[t], rows);
        most[t] = clustering_of(rows, [&](Index i) { return rows.weights[i] * z[i]; });
        found[t] =
            clustering_of(rows, [&](Index i) { return rows.weights[i] * z[i] * residuals[i]; });
    });
    // `most` is the design effect if each cluster's rows shared all of their error. A degree of
    // freedom takes that much over n from the clusters' errors.
    double lost = 0;
    for (Index t = 0; t < bases.size(); ++t)
        lost += bases[t]->term.freedom * most[t] / rows.count();
    const double kept = std::max(1 - lost, 0.25);
    for (Index t = 0; t < bases.size(); ++t) {
        const double effect = 1 + (found[t] - 1) / (kept * kept);
        bases[t]->design_effect = std::max({1.0, found[t], std::min(effect, most[t])});
    }
}

}  // namespace ockham::detail::additive
