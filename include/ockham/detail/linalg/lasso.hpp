#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/detail/linalg/standardized.hpp>
#include <ockham/detail/linalg/updated_cholesky.hpp>

namespace ockham::detail {

/// Minimises ½ bᵀ C b - cᵀ b + threshold × Σ |b|, starting from its last answer.
///
/// It is an active-set method (Osborne, Presnell and Turlach, 2000). Given which coefficients are
/// not 0 and their signs s, the minimum solves C b = c - threshold × s on those terms. A term
/// enters if its |c - C b| is above the threshold, and leaves if its coefficient reaches 0. Unlike
/// coordinate descent, it is no slower where the terms are correlated.
class LassoSolver {
public:
    explicit LassoSolver(const StandardizedProblem& problem)
        : problem_(problem),
          b_(problem.terms),
          signs_(problem.terms),
          gradient_(problem.covariances) {}

    const List<double>& coefficients() const { return b_; }
    Index nonzeros() const { return b_.size() - std::ranges::count(b_, 0.0); }

    /// Goes on until the conditions for a minimum hold, or `monitor` stops it. The monitor sees the
    /// objective times `objective_unit`.
    StopReason solve(double threshold, Monitor monitor, double objective_unit) {
        threshold_ = threshold;
        double lowest = descend();
        // Rounding could keep a term entering and leaving, with no gain.
        for (int stalls = 0; stalls < 4 && (admit_terms() || !active_terms_settled());) {
            const double objective = descend();
            stalls = objective < lowest ? 0 : stalls + 1;
            lowest = std::min(lowest, objective);
            if (const auto reason = monitor.record(objective * objective_unit)) return *reason;
        }
        return StopReason::converged;
    }

private:
    /// A term is collinear with the active ones if they leave less than this of its variance.
    static constexpr double collinear = 1e-10;

    /// Moves to the minimum over the active terms, dropping each whose sign would change on the
    /// way, and returns the objective.
    double descend() {
        List<double> right, step;
        for (const Index j : active_) right.push_back(gradient_[j] - threshold_ * signs_[j]);
        while (true) {
            factor_.solve(step = right);
            double length = 1;
            Index leaving = -1;
            for (Index a = 0; a < active_.size() && threshold_ > 0; ++a) {
                const Index j = active_[a];
                if (step[a] * signs_[j] >= 0 || -b_[j] / step[a] > length) continue;
                length = std::max(0.0, -b_[j] / step[a]);
                leaving = a;
            }
            for (Index a = 0; a < active_.size(); ++a) {
                b_[active_[a]] += length * step[a];
                right[a] *= 1 - length;
            }
            if (leaving < 0) break;
            b_[active_[leaving]] = signs_[active_[leaving]] = 0;
            active_.erase(active_.begin() + leaving);
            right.erase(right.begin() + leaving);
            factor_.remove(leaving);
        }
        gradient_ = problem_.residual_covariances(active_, b_);
        double explained = 0, norm = 0;
        for (const Index j : active_) {
            explained += b_[j] * (problem_.covariances[j] + gradient_[j]);
            norm += std::abs(b_[j]);
        }
        rounding_ = 1e-13 * std::sqrt(problem_.target_variance) + 8 * epsilon * norm;
        return (problem_.target_variance - explained) / 2 + threshold_ * norm;
    }

    double excess(Index j) const { return std::abs(gradient_[j]) - threshold_; }

    bool active_terms_settled() const {
        return std::ranges::all_of(active_, [&](Index j) {
            return std::abs(gradient_[j] - threshold_ * signs_[j]) <= rounding_;
        });
    }

    /// Makes active the terms that are furthest above the threshold, and returns whether there were
    /// any. Of equal ones, such as copies, the first enters.
    bool admit_terms() {
        List<Index> waiting;
        for (Index j = 0; j < b_.size(); ++j) {
            if (excess(j) > rounding_ && signs_[j] == 0) waiting.push_back(j);
        }
        const Index before = active_.size();
        for (Index tries = 4 + before / 4; tries > 0 && !waiting.empty();) {
            Index best = waiting[0];
            for (double to_beat = -infinity; const Index j : waiting) {
                if (excess(j) <= to_beat) continue;
                best = j;
                to_beat = excess(j) + 100 * rounding_;
            }
            std::erase(waiting, best);

            List<double> row(active_.size() + 1);
            for (Index a = 0; a < active_.size(); ++a)
                row[a] = problem_.correlation(best, active_[a]);
            factor_.solve_lower(row);
            const double left = 1 - dot(row.data(), row.data(), active_.size());
            // A collinear term can only take the place of another: its tiny pivot makes the next
            // step so long that one reaches 0. So it enters alone, and not for a mere tie.
            const bool replaces = left < collinear;
            if (replaces && active_.size() > before) break;
            if (replaces && excess(best) < 1e-6 * threshold_ + 1e3 * rounding_) continue;
            row.back() = std::sqrt(std::max(left, 1e-3 * collinear));
            factor_.append(std::move(row));
            active_.push_back(best);
            signs_[best] = std::copysign(1.0, gradient_[best]);
            tries = replaces ? 0 : tries - 1;
        }
        return active_.size() > before;
    }

    const StandardizedProblem& problem_;
    double threshold_ = 0;
    List<double> b_;
    List<double> signs_;     // 0 unless the term is active
    List<double> gradient_;  // c - C b
    double rounding_ = 0;    // the error of that
    List<Index> active_;
    UpdatedCholesky factor_;  // of C on the active terms
};

/// The lasso for each penalty, from the largest down, each starting from the last.
inline PenaltyPath lasso_path(const StandardizedProblem& problem, const List<double>& penalties,
                              const Limits& limits = {}, const ProgressCallback& progress = {}) {
    List<Index> order = first_indices(penalties.size());
    sort_by(order, [&](Index c) { return -penalties[c]; });
    const double scale = problem.target_scale,
                 ratio = static_cast<double>(problem.rows) / problem.divisor();
    LassoSolver solver(problem);
    PenaltyPath path(problem, penalties.size());
    for (const Index c : order) {
        path.reasons[c] =
            solver.solve(penalties[c] * scale * ratio, {limits, {.iterations = 100000}, progress},
                         1 / ratio / scale / scale);
        problem.to_slopes(solver.coefficients(), path.slopes_of(c));
        path.degrees_of_freedom[c] = static_cast<double>(solver.nonzeros());
    }
    return path;
}

}  // namespace ockham::detail
