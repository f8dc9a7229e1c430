#pragma once

// Chooses the terms of an additive model: the columns first, and then, in two rounds, the pairs
// that explain what is left.

#include <ockham/smooth/additive.hpp>
#include <ockham/smooth/detail/term_fitter.hpp>
#include <ockham/smooth/detail/term_screening.hpp>

namespace ockham {
namespace detail::additive {

class TermSearch {
public:
    TermSearch(const Additive& options, const AdditiveRows& rows)
        : options_(options),
          rows_(rows),
          fitter_(rows, term_directions(rows.schema, options.increasing, options.decreasing)),
          large_(large_labels(rows.schema)),
          coarse_(rows.schema.size()),
          whole_(rows.size()) {
        require(options.pairs >= 0, "Additive.pairs is ", options.pairs,
                ", but must be at least 0");
        const Index knots = options.knots.value_or(2);
        require(knots >= 2 && knots <= 1000, "Additive.knots is ", knots,
                ", but must be from 2 to 1000");
        for (Index j = 0; j < rows.schema.size(); ++j) {
            if (varies(j)) waiting_.push_back(j);
        }
    }

    AdditiveParts run() {
        Monitor monitor(options_.limits, {}, options_.progress);
        if (!(rows_.scale > 0)) return {.intercept = rows_.centre};
        const Index columns = waiting_.size();
        add_first_columns();
        std::optional<StopReason> stop = fitter_.smooth(columns, monitor);
        // Until large labels have been backfitted a few times, the residuals show false pairs.
        for (int pass = 0; !stop && fitter_.has_large_labels() && pass < 3; ++pass)
            stop = fitter_.smooth(columns, monitor);
        for (Index rounds_left = 2; !stop && rounds_left > 0; --rounds_left) {
            // Design effects rest on the residuals, and so need the rounds even without new terms.
            if (!grow(rounds_left) && !rows_.dependent) break;
            stop = fitter_.smooth(columns, monitor);
        }
        AdditiveParts parts = fitter_.finish();
        parts.stop_reason = stop.value_or(StopReason::converged);
        std::erase_if(parts.terms, [&](const AdditiveTerm& term) {
            return term.deviation <= 0.01 * parts.noise / std::sqrt(rows_.count());
        });
        return parts;
    }

private:
    static constexpr Index most_paired_columns = 48;
    static constexpr Index pair_knots = 6;

    bool varies(Index j) const {
        const ColumnSummary& seen = rows_.schema.summary(j);
        return seen.low < seen.high || (seen.missing > 0 && seen.missing < rows_.size());
    }

    TermAxis axis_of(Index j, Index knots) const {
        const Index levels = rows_.schema.column(j).level_count();
        return {j, levels, levels > 0 ? List<double>() : choose_knots(fitter_.sorted(j), knots)};
    }

    const CoarseColumn& coarse(Index j) {
        if (!coarse_[j]) coarse_[j].emplace(axis_of(j, pair_knots), rows_);
        return *coarse_[j];
    }

    List<double> weighted_residuals() const {
        List<double> products = fitter_.residuals();
        for (Index i = 0; i < products.size(); ++i) products[i] *= rows_.weights[i];
        return products;
    }

    List<GridCandidate> waiting_columns() {
        List<GridCandidate> candidates;
        for (const Index j : waiting_) candidates.push_back({&coarse(j), &whole_});
        return candidates;
    }

    void add_column(Index j) {
        fitter_.add({.axes = {axis_of(j, knots_)}}, large_[j] != 0);
        std::erase(waiting_, j);
        entered_.push_back(j);
    }

    /// All of them, or on a wide table those that say most about the target alone.
    void add_first_columns() {
        const Index most = std::max(std::clamp<Index>(rows_.size(), 64, 256),
                                    std::min<Index>(rows_.size() / 8, 1024));
        List<Index> first = waiting_;
        if (first.size() > most) {
            List<GridCandidate> ranked = waiting_columns();
            rank_candidates(ranked, weighted_residuals(), rows_);
            first.resize(most);
            for (Index k = 0; k < most; ++k) first[k] = ranked[k].a->column;
        }
        double curves = 0;
        for (const Index j : first) curves += axis_of(j, 8).knots.size() > 2 ? 1 : 0;
        const double by_rows = std::clamp(std::sqrt(rows_.count()), 12.0, 40.0);
        knots_ = options_.knots.value_or(
            static_cast<Index>(std::clamp(100 / std::sqrt(curves), 4.0, by_rows)));
        for (const Index j : first) add_column(j);
    }

    /// The pairs that are not terms yet, among the strongest columns.
    List<GridCandidate> open_pairs() {
        List<Index> columns = entered_;
        std::erase_if(columns, [&](Index j) {
            const ColumnSummary& seen = rows_.schema.summary(j);
            return seen.low == seen.high ||
                   rows_.schema.column(j).level_count() > CoarseColumn::most_labels;
        });
        const List<double> strengths = fitter_.column_strengths();
        sort_by(columns, [&](Index j) { return -strengths[j]; });
        columns.resize(std::min(columns.size(), most_paired_columns));
        sort_by(columns, std::identity{});
        List<GridCandidate> candidates;
        for (const Index a : columns) {
            for (const Index b : columns) {
                if (a >= b || std::ranges::count(paired_, std::pair(a, b)) > 0) continue;
                const bool labels = !coarse(a).ordered && !coarse(b).ordered;
                if (!labels || coarse(a).size() * coarse(b).size() <= 100)
                    candidates.push_back({&coarse(a), &coarse(b)});
            }
        }
        return candidates;
    }

    /// Adds the columns and pairs that explain the residuals, and says whether there were any.
    bool grow(Index rounds_left) {
        const Index room =
            divide_up(std::min<Index>(options_.pairs, 1000) - paired_.size(), rounds_left);
        if (fitter_.noise() < 1e-8 || (room == 0 && waiting_.empty())) return false;
        const List<double> residuals = weighted_residuals();
        const List<GridCandidate> columns =
            choose_candidates(waiting_columns(), 16, residuals, rows_);
        const List<GridCandidate> pairs =
            room > 0 ? choose_candidates(open_pairs(), room, residuals, rows_)
                     : List<GridCandidate>();
        for (const GridCandidate& found : columns) add_column(found.a->column);
        for (const GridCandidate& found : pairs) {
            paired_.emplace_back(found.a->column, found.b->column);
            const Index knots = std::min(pair_knots, options_.knots.value_or(pair_knots));
            TermAxis a = axis_of(found.a->column, knots), b = axis_of(found.b->column, knots);
            if (b.levels > 0) std::swap(a, b);  // a row then reads one band, and not four
            fitter_.add({.axes = {std::move(a), std::move(b)}});
        }
        return !columns.empty() || !pairs.empty();
    }

    const Additive& options_;
    const AdditiveRows& rows_;
    TermFitter fitter_;
    List<int> large_;
    List<std::optional<CoarseColumn>> coarse_;
    CoarseColumn whole_;
    Index knots_ = 0;
    List<Index> waiting_;
    List<Index> entered_;
    List<std::pair<Index, Index>> paired_;
};

inline AdditiveParts fit_fixed(const FixedSmoothness& options, const AdditiveRows& rows) {
    require_valid({.terms = options.terms}, rows.schema);
    TermFitter fitter(rows, term_directions(rows.schema, options.increasing, options.decreasing));
    const List<int> large = large_labels(rows.schema);
    for (AdditiveTerm term : options.terms) {
        for (const double penalty : term.penalties)
            require(penalty > 0, "a term's penalty is ", penalty, ", but must be above 0");
        for (TermAxis& axis : term.axes) {
            if (!axis.is_spline()) continue;
            axis.knots.front() =
                std::fmin(axis.knots.front(), rows.schema.summary(axis.column).low);
            axis.knots.back() = std::fmax(axis.knots.back(), rows.schema.summary(axis.column).high);
        }
        fitter.add(term, !term.is_pair() && large[term.axes[0].column] != 0);
    }
    const int passes = fitter.has_large_labels() ? 4 : rows.dependent ? 2 : 1;
    for (int pass = 0; pass < passes; ++pass) fitter.refit();
    return fitter.finish();
}

}  // namespace detail::additive

template <Real T>
AdditiveModel<T> Additive::fit(const Dataset<T>& data) const {
    const detail::additive::AdditiveRows rows(detail::training_rows(data, AdditiveModel<T>::gaps));
    return {rows.schema, detail::additive::TermSearch(*this, rows).run()};
}

template <Real T>
AdditiveModel<T> FixedSmoothness::fit(const Dataset<T>& data) const {
    const detail::additive::AdditiveRows rows(detail::training_rows(data, AdditiveModel<T>::gaps));
    return {rows.schema, detail::additive::fit_fixed(*this, rows)};
}

}  // namespace ockham
