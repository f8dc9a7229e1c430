#pragma once

// Finds the pairs of columns that explain a fit's residuals, from the residuals' sums over a coarse
// grid, after Lou, Caruana, Gehrke and Hooker (2013). Wide tables have their columns found so too.

#include <ockham/smooth/detail/term_basis.hpp>

#include <cstdint>

namespace ockham::detail::additive {

/// A column cut into a few bins.
struct CoarseColumn {
    /// More labels than this get no pairs.
    static constexpr Index most_labels = 32;

    /// One bin for all rows. A column that is paired with it is judged alone.
    explicit CoarseColumn(Index rows) : bins(rows, 0), positions(1, 1.0) {}

    /// The labels of an axis, or else each knot with the values between it and the one before.
    CoarseColumn(const TermAxis& axis, const AdditiveRows& rows)
        : column(axis.column), bins(rows.size()), ordered(axis.levels <= 2) {
        const Index present =
            axis.levels > 0 ? std::min(axis.levels, most_labels) : std::ssize(axis.knots);
        double mean = 0, counted = 0;
        for (Index i = 0; i < rows.size(); ++i) {
            const double x = rows.cells(i, column);
            Index bin = present;
            if (!std::isnan(x)) {
                bin = axis.levels > 0 ? static_cast<Index>(x) % most_labels : 0;
                for (const double knot : axis.knots) bin += x > knot ? 1 : 0;
                mean += static_cast<double>(bin);
                ++counted;
            }
            bins[i] = static_cast<std::uint8_t>(bin);
        }
        for (Index bin = 0; bin < present; ++bin)
            positions.push_back(static_cast<double>(bin) - mean / counted);
        if (counted < rows.count()) positions.push_back(0);
    }

    Index size() const { return positions.size(); }

    Index column = -1;
    List<std::uint8_t> bins;
    /// Each bin's number less the mean of those, as a stand-in for a line.
    List<double> positions;
    bool ordered = true;
};

/// The logarithm of the likelihood ratio for a χ² statistic: the best that one variance for its
/// effects can do against none.
inline double log_evidence(double chi_squared, double freedom) {
    if (chi_squared <= freedom) return 0;
    return (chi_squared - freedom - freedom * std::log(chi_squared / freedom)) / 2;
}

/// The evidence that the residuals depend on the cells of a grid, or on a line along either side.
///
/// Each sum is judged against the squares of its own clusters' sums, and not against σ². So a wild
/// row adds at most 1 to χ², and so do all the rows of a group.
inline double evidence_for(const CoarseColumn& a, const CoarseColumn& b,
                           const List<double>& weighted_residuals, const List<Index>& clusters) {
    struct Cell {
        double sum = 0;
        double squares = 0;
        double cluster_sum = 0;
        Index cluster = -1;
    };
    List<Cell> cells(a.size() * b.size());
    for (Index i = 0, width = b.size(); i < clusters.size(); ++i) {
        Cell& cell = cells[a.bins[i] * width + b.bins[i]];
        const double residual = weighted_residuals[i];
        const double before = cell.cluster == clusters[i] ? cell.cluster_sum : 0;
        cell = {cell.sum + residual, cell.squares + residual * (residual + 2 * before),
                before + residual, clusters[i]};
    }
    const auto evidence = [&](bool line_in_a, bool line_in_b) {
        if ((line_in_a && !a.ordered) || (line_in_b && !b.ordered)) return 0.0;
        List<Cell> merged(cells.size());
        for (Index cell = 0; cell < cells.size(); ++cell) {
            const Index j = cell / b.size(), k = cell % b.size();
            const double z = (line_in_a ? a.positions[j] : 1) * (line_in_b ? b.positions[k] : 1);
            Cell& into = merged[(line_in_a ? 0 : j) * b.size() + (line_in_b ? 0 : k)];
            into.sum += z * cells[cell].sum;
            into.squares += z * z * cells[cell].squares;
        }
        double chi_squared = 0, freedom = 0;
        for (const Cell& cell : merged) {
            if (!(cell.squares > 0)) continue;
            chi_squared += cell.sum * cell.sum / cell.squares;
            ++freedom;
        }
        return log_evidence(chi_squared, freedom);
    };
    return std::max({evidence(false, false), evidence(false, true), evidence(true, false),
                     evidence(true, true)});
}

/// Takes from the residuals their mean in each cell of a grid.
inline void remove_cell_means(const CoarseColumn& a, const CoarseColumn& b,
                              const List<double>& weights, List<double>& weighted_residuals) {
    List<double> sums(a.size() * b.size()), totals(a.size() * b.size());
    const auto cell = [&](Index i) { return a.bins[i] * b.size() + b.bins[i]; };
    for (Index i = 0; i < weights.size(); ++i) {
        sums[cell(i)] += weighted_residuals[i];
        totals[cell(i)] += weights[i];
    }
    for (Index i = 0; i < weights.size(); ++i)
        weighted_residuals[i] -= weights[i] * sums[cell(i)] / (totals[cell(i)] + 1);
}

/// A term that the model might gain.
struct GridCandidate {
    const CoarseColumn* a = nullptr;
    const CoarseColumn* b = nullptr;
    double evidence = 0;
};

/// Sorts candidates by their evidence, the strongest first. Evidence is rounded, so that copies of
/// a column keep their order in any units.
inline void rank_candidates(List<GridCandidate>& candidates, const List<double>& weighted_residuals,
                            const AdditiveRows& rows) {
    parallel_chunks(candidates.size(), columns_per_chunk(rows.size()), [&](Index begin, Index end) {
        for (Index c = begin; c < end; ++c) {
            candidates[c].evidence =
                evidence_for(*candidates[c].a, *candidates[c].b, weighted_residuals, rows.clusters);
        }
    });
    sort_by(candidates, [](const GridCandidate& c) { return -std::round(c.evidence * 1e4); });
}

/// Up to `most` candidates, each of which explains what those before it leave. The best of k that
/// explain nothing has evidence of about log k, so that is the bar; on long tables it is 0.2% of
/// the residuals' variance.
inline List<GridCandidate> choose_candidates(List<GridCandidate> candidates, Index most,
                                             List<double> weighted_residuals,
                                             const AdditiveRows& rows) {
    const double bar = std::max(std::log(static_cast<double>(candidates.size()) + 1),
                                rows.dependent ? 0 : rows.count() / 1000);
    List<GridCandidate> chosen;
    while (chosen.size() < most && !candidates.empty()) {
        rank_candidates(candidates, weighted_residuals, rows);
        if (candidates[0].evidence < bar) break;
        chosen.push_back(candidates[0]);
        remove_cell_means(*chosen.back().a, *chosen.back().b, rows.weights, weighted_residuals);
        candidates.erase(candidates.begin());
        candidates.resize(std::min(candidates.size(), 4 * most));
    }
    return chosen;
}

}  // namespace ockham::detail::additive
