#pragma once

// Fits a set of terms that may grow.

#include <ockham/smooth/additive_model.hpp>
#include <ockham/smooth/detail/design_effects.hpp>
#include <ockham/smooth/detail/large_labels.hpp>
#include <ockham/smooth/detail/monotone_terms.hpp>
#include <ockham/smooth/detail/term_estimates.hpp>

namespace ockham::detail::additive {

class TermFitter {
public:
    TermFitter(const AdditiveRows& rows, List<int> directions)
        : rows_(rows),
          directions_(std::move(directions)),
          sorted_(rows.schema.size()),
          target_(rows.target) {
        parallel_for(sorted_.size(), [&](Index j) {
            if (!rows.schema.column(j).categorical() &&
                rows.schema.summary(j).missing < rows.size())
                sorted_[j] = rows.sorted_values(j);
        });
    }

    /// A numeric column's values in ascending order.
    const List<double>& sorted(Index column) const { return sorted_[column]; }
    double noise() const { return posterior_ ? posterior_->noise : 1; }
    bool has_large_labels() const { return !large_.empty(); }

    /// What the terms so far leave of the target.
    List<double> residuals() const {
        List<double> left = target_;
        parallel_chunks(rows_.size(), 1024, [&](Index begin, Index end) {
            for (const TermBasis& basis : bases_) {
                if (basis.term.deviation == 0) continue;
                for (Index i = begin; i < end; ++i) left[i] -= value_at(basis.term, rows_, i);
            }
        });
        return left;
    }

    /// The standard deviation of each column's own term.
    List<double> column_strengths() const {
        List<double> strengths(sorted_.size());
        for (const TermBasis& basis : bases_) {
            if (!basis.term.is_pair()) strengths[basis.term.axes[0].column] = basis.term.deviation;
        }
        return strengths;
    }

    /// Adds a term with the axes and penalties of `wanted`. A `large` one is a column of labels.
    void add(const AdditiveTerm& wanted, bool large = false) {
        if (large) {
            large_.push_back({{.axes = wanted.axes, .penalties = wanted.penalties}});
            large_.back().term.coefficients = large_.back().term.errors =
                List<double>(wanted.axes[0].size());
            return;
        }
        const TermAxis &a = wanted.axes.front(), &b = wanted.axes.back();
        // Each term keeps a column's direction by itself. So a pair must be able to hold the
        // difference between the mean slope and the least, which is left to the column's own term.
        const auto factors = [&](const TermAxis& axis, const TermAxis& other) {
            return pair_factors(axis, rows_, sorted_[axis.column], directions_[other.column] != 0);
        };
        bases_.push_back(wanted.is_pair() ? pair_basis(a, factors(a, b), b, factors(b, a))
                                          : column_basis(a, rows_, sorted_[a.column]));
        bases_.back().term.penalties = wanted.penalties;
    }

    /// Chooses the penalties, and fits, for terms that were found among so many `columns`. Returns
    /// the reason if `monitor` cut that short.
    std::optional<StopReason> smooth(Index columns, Monitor& monitor) {
        if (rows_.dependent) estimate_design_effects();
        take_in_terms();
        PenaltySearch search(bases_, products_, rows_.count(), columns);
        constexpr int most_steps = 30;
        std::optional<StopReason> stop;
        for (int step = 1;; ++step) {
            solve();
            stop = monitor.record(rows_.scale * std::sqrt(noise()));
            if (stop || step == most_steps || !search.step(bases_, *posterior_)) break;
        }
        update_terms(true);
        return stop;
    }

    /// Fits with the penalties that the terms have.
    void refit() {
        if (rows_.dependent) estimate_design_effects();
        take_in_terms();
        solve();
        update_terms(false);
    }

    /// All terms, in the user's units.
    AdditiveParts finish() {
        const RowMatrix<double> inverse = posterior_->inverse();
        constrain(*posterior_, inverse, bases_, products_, directions_);
        AdditiveParts parts{.intercept = rows_.centre, .noise = rows_.scale * std::sqrt(noise())};
        for (Index t = 0; t < bases_.size(); ++t) {
            AdditiveTerm& term = bases_[t].term;
            set_coefficients(bases_[t], t, *posterior_, products_, rows_);
            set_errors(bases_[t], t, *posterior_, inverse, products_);
            level_reversals(term, directions_);
            parts.terms.push_back(term);
        }
        for (const TermBasis& label : large_) parts.terms.push_back(label.term);
        for (AdditiveTerm& term : parts.terms) {
            for (double& value : term.coefficients) value *= rows_.scale;
            for (double& value : term.errors) value *= rows_.scale;
            term.deviation *= rows_.scale;
            set_outer_slopes(term);
        }
        sort_by(parts.terms, [&](const AdditiveTerm& term) {
            return term.is_pair() ? rows_.schema.size() : term.axes[0].column;
        });
        return parts;
    }

private:
    void take_in_terms() {
        if (has_large_labels()) products_ = {};  // they have changed the target
        if (products_.terms() < bases_.size() || bases_.empty())
            products_.extend(bases_, rows_, target_);
    }

    void solve() {
        double spent = 0;
        for (const TermBasis& label : large_) spent += label.term.freedom * label.design_effect;
        posterior_.emplace(bases_, products_, rows_.count(), spent);
    }

    /// Gives the terms the solution, and backfits the large labels to what they leave.
    void update_terms(bool choose_penalties) {
        for (Index t = 0; t < bases_.size(); ++t)
            set_coefficients(bases_[t], t, *posterior_, products_, rows_);
        if (!has_large_labels()) return;
        List<double> left = residuals();
        for (TermBasis& label : large_) {
            const auto add_effects = [&](double sign) {
                for (Index i = 0; i < rows_.size(); ++i) {
                    const double effect = sign * value_at(label.term, rows_, i);
                    left[i] += effect;
                    target_[i] += effect;
                }
            };
            add_effects(1);
            fit_large_label(label, rows_, left, choose_penalties);
            add_effects(-1);
        }
    }

    void estimate_design_effects() {
        List<TermBasis*> all;
        for (TermBasis& basis : bases_) all.push_back(&basis);
        for (TermBasis& label : large_) all.push_back(&label);
        set_design_effects(all, rows_, residuals());
    }

    const AdditiveRows& rows_;
    List<int> directions_;
    List<List<double>> sorted_;
    List<TermBasis> bases_;
    List<TermBasis> large_;
    List<double> target_;  // less the large labels' effects
    TermProducts products_;
    std::optional<Posterior> posterior_;
};

}  // namespace ockham::detail::additive
