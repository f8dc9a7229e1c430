#pragma once

// Looks for the lowest of a curve's many minima. Each start is improved by drawing one term anew
// where the residuals are large, which frees a peak that sits on its neighbour or a sine at the
// wrong frequency. Starts go on until several have agreed on the best.

#include <ockham/symbolic/detail/budget.hpp>
#include <ockham/symbolic/detail/matching_pursuit.hpp>
#include <ockham/symbolic/detail/probabilities.hpp>

#include <numbers>

namespace ockham::detail::symbolic::curve {

/// The nonlinear parameters for which `given` has NaN, and not a value to start from.
inline List<Index> open_in(const Curve& curve, const Vector& given) {
    List<Index> open = curve.nonlinear();
    std::erase_if(open, [&](Index k) { return !std::isnan(given[k]); });
    return open;
}

class GlobalSearch {
public:
    /// `given` has a value to start from, or NaN, for each parameter. The rows are sorted.
    GlobalSearch(const Curve& curve, const Observations& rows, const Vector& given,
                 const Budget& budget, Random& generator)
        : curve_(curve),
          rows_(rows),
          budget_(budget),
          generator_(generator),
          problem_(curve, rows),
          draws_(curve, rows, generator),
          open_(open_in(curve, given)),
          builder_(curve, rows, open_),
          origin_(curve.completed(given)),
          exact_(std::pow(16 * rows.rounding(), 2)) {
        for (List<Index> term : curve.terms()) {
            std::erase_if(term, [&](Index k) { return !contains(open_, k); });
            if (!term.empty() && term.size() < open_.size()) terms_.push_back(std::move(term));
        }
    }

    /// Searches with no earlier result to start from.
    Solution explore() {
        restart(2 + static_cast<Index>(6 * budget_.effort));
        // A formula in plain units may need no more than ones.
        if (!exhausted() || !best_.finite())
            consider(descend(problem_.solve(origin_), best_.error));
        return best_;
    }

    /// Improves what a search of fewer rows found, and starts anew only if that stays suspect.
    Solution refine(const Vector& values) {
        consider(descend(problem_.solve(values)));
        for (int pass = 0; pass < 2; ++pass) improve(best_);
        return is_suspect() ? restart(2) : best_;
    }

private:
    /// Counted work, of about 3 ms and 300 ms.
    static constexpr double least_work = 5e6, most_work = 5e8;

    double work() const {
        return (problem_.work() + draws_.work() + builder_.work()) / budget_.effort;
    }
    bool exhausted() const {
        return best_.error <= exact_ || budget_.stopped() || work() > most_work;
    }

    /// Whether the best has not converged, or has autocorrelated residuals.
    bool is_suspect() const { return !best_.converged || is_autocorrelated(best_.residuals); }

    /// Makes new starts until `enough` of them have reached the best minimum, or half as many after
    /// four times as many tries. Both counts are tripled while the best is suspect.
    Solution restart(Index enough) {
        for (Index start = 0, agreed = 0; start < budget_.starts && !exhausted(); ++start) {
            const Index needed = is_suspect() ? 3 * enough : enough;
            const bool settled = agreed >= needed || (start >= 4 * needed && 2 * agreed >= needed);
            if (settled && work() > least_work) break;
            const double before = best_.error;
            const double reached =
                improve(builder_.applies() && start % 3 < 2 ? built_start() : drawn_start()).error;
            agreed = reached < 0.999 * before ? 1 : agreed + (reached < 1.001 * before ? 1 : 0);
            if (start % 4 == 3) vary(improve(best_));
        }
        return best_;
    }

    Solution built_start() {
        return consider(descend(problem_.solve(builder_(origin_, generator_))));
    }

    /// Draws all parameters, and then redraws each term against the residuals of the others.
    Solution drawn_start() {
        draws_.aim_at(rows_.centred());
        Solution start = best_draw(origin_, open_);
        for (int more = 0; more < 8 && !start.finite(); ++more) start = best_draw(origin_, open_);
        for (const List<Index>& term : terms_) {
            if (!start.finite() || exhausted()) break;
            draws_.aim_at(start.residuals);
            Solution other = best_draw(start.values, term);
            if (other.error < start.error) start = std::move(other);
        }
        return consider(descend(std::move(start)));
    }

    /// Draws each term anew and descends, until none gains by it.
    Solution improve(Solution now) {
        const Index count = terms_.size();
        for (Index turn = 0, idle = 0; idle < count && now.finite() && !exhausted(); ++turn) {
            const List<Index>& term = terms_[turn % count];
            draws_.aim_at(now.residuals);
            const bool gained =
                try_from(generator_.chance(chance::start::split_term) ? split(now.values, term)
                                                                      : best_draw(now.values, term),
                         now);
            idle = gained ? 0 : idle + 1;
        }
        if (count == 0 && now.finite() && !exhausted()) {
            draws_.aim_at(now.residuals);
            try_from(best_draw(now.values, open_), now);
        }
        return now;
    }

    /// Other neighbourhoods than one term: each parameter alone, two terms at once, and random hops
    /// of a few standard errors, which escape the small local minima that a kink makes at each row.
    void vary(Solution now) {
        if (!now.finite()) return;
        draws_.aim_at(now.residuals);
        for (const Index k : open_) {
            if (!exhausted()) try_from(best_draw(now.values, {1, k}), now);
        }
        if (terms_.size() > 2 && !exhausted()) {
            List<Index> both = any_term();
            const List<Index>& second = any_term();
            both.insert(both.end(), second.begin(), second.end());
            try_from(best_draw(now.values, both), now);
        }
        for (int hops = 0; hops < 2 && !exhausted(); ++hops) try_from(hop(now), now);
    }

    const List<Index>& any_term() { return terms_[generator_.below(terms_.size())]; }

    /// Makes `term` a copy of another but for one parameter: two peaks may be hiding as one.
    Solution split(Vector values, const List<Index>& term) {
        const List<Index>& model = any_term();
        if (model.size() != term.size() || model == term) return best_draw(values, term);
        for (Index j = 0; j < term.size(); ++j) values[term[j]] = values[model[j]];
        return best_draw(curve_.clamped(values), {1, term[generator_.below(term.size())]});
    }

    Solution hop(const Solution& from) {
        const double reach = 3 * std::sqrt(from.error / static_cast<double>(rows_.size()));
        Vector z(curve_.nonlinear().size()), values = from.values;
        for (double& entry : z) entry = reach * generator_.normal();
        const Vector step = ThinQr(problem_.linearise(values).r).solve(z);
        for (Index j = 0; const Index k : curve_.nonlinear()) values[k] += step[j++];
        return problem_.solve(curve_.clamped(values));
    }

    /// The number of draws varies, since the best of many is always in the same basin.
    Solution best_draw(const Vector& values, const List<Index>& open) {
        return best_of(open.size() << generator_.below(5), problem_, draws_, values, open);
    }

    /// Replaces `now` if the descent from `start` ends lower, and says whether by much.
    bool try_from(Solution start, Solution& now) {
        Solution reached = consider(descend(std::move(start), now.error));
        const bool gained = reached.error < 0.995 * now.error;
        if (reached.error < now.error) now = std::move(reached);
        return gained;
    }

    /// A short descent, which is continued only if it comes within 1% of the best error.
    Solution descend(Solution start, double rival = infinity) {
        const auto proceed = [this](double error) {
            return !(best_.finite() && exhausted()) && budget_.take_step(rows_.mean_square(error));
        };
        Solution end = levenberg_marquardt(problem_, std::move(start), {25, 1e-4, rival, proceed});
        if (end.error < 1.01 * best_.error)
            end = levenberg_marquardt(problem_, std::move(end), {60, 1e-9, best_.error, proceed});
        return end.finite() && is_aliased(end.values) ? Solution{} : end;
    }

    Solution consider(Solution found) {
        if (found.error < best_.error) best_ = found;
        return found;
    }

    /// Whether a wave whose frequency was left open and unbounded turns more than half a cycle
    /// between any two rows. A slower one then fits just as well.
    bool is_aliased(const Vector& values) const {
        const Expression tree = curve_.at(values);
        const auto is_free = [&](Index k) {
            return contains(open_, k) && !std::isfinite(curve_.high()[k] - curve_.low()[k]);
        };
        for (Index root = 1; root < tree.size(); ++root) {
            if (!is_wave(tree[root].operation)) continue;
            const List<Index> inside = curve_.nonlinear_in(curve_.shape().at(root - 1));
            if (inside.empty() || !all_of(inside, is_free)) continue;
            Vector angles(rows_.size());
            for (Index i = 0; i < angles.size(); ++i)
                angles[i] = rows_.x->value_of(tree.at(root - 1), i, curve_.customs());
            const double gap = angles.allFinite() ? least_gap(std::move(angles)) : 0;
            if (std::isfinite(gap) && gap > std::numbers::pi) return true;
        }
        return false;
    }

    const Curve& curve_;
    const Observations& rows_;
    const Budget& budget_;
    Random& generator_;
    VariableProjection problem_;
    StartingValues draws_;
    List<Index> open_;
    MatchingPursuit builder_;
    Vector origin_;
    double exact_;
    List<List<Index>> terms_;
    Solution best_;
};

/// Searches a sample of sorted rows, then ever larger ones that favour what is still unexplained.
/// The result is on all rows, and is where to descend from.
inline Solution search_globally(const Curve& curve, const Observations& rows, const Vector& given,
                                Budget budget, Random& generator) {
    constexpr Index first_sample = 400, last_sample = 25'600;
    VariableProjection whole(curve, rows);
    if (open_in(curve, given).empty()) return whole.solve(curve.completed(given));
    Solution best;
    for (Index count = first_sample; count <= last_sample; count *= 8) {
        const bool all = rows.size() <= 2 * count;
        const Observations sample =
            all ? rows
                : importance_sample(rows, best.finite() ? best.residuals : rows.centred(), count,
                                    generator);
        GlobalSearch search(curve, sample, given, budget, generator);
        const Solution found = best.finite() ? search.refine(best.values) : search.explore();
        if (found.finite()) {
            Solution on_all = whole.solve(found.values);
            if (on_all.error < best.error) best = std::move(on_all);
        }
        if (all) break;
        budget.effort *= 0.4;
    }
    return best;
}

}  // namespace ockham::detail::symbolic::curve
