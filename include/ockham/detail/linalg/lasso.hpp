#pragma once

#include <ockham/core/detail/order.hpp>
#include <ockham/detail/linalg/standardized.hpp>

namespace ockham::detail {

/// Minimises ½ bᵀ C b - cᵀ b + threshold × Σ |b|, starting from its last answer.
///
/// Cyclic coordinate descent with covariance updates (Friedman, Hastie and Tibshirani, 2010) finds
/// which coefficients are not 0, and their signs. It converges slowly where columns are correlated,
/// so Newton steps on that active set finish the job.
class LassoSolver {
public:
    explicit LassoSolver(const StandardizedProblem& problem)
        : problem_(problem),
          b_(Eigen::VectorXd::Zero(problem.covariances.size())),
          residual_covariances_(problem.covariances) {}

    const Eigen::VectorXd& coefficients() const { return b_; }
    Index nonzeros() const { return b_.size() - std::count(b_.data(), b_.data() + b_.size(), 0.0); }

    /// Cycles over the coordinates until none moves, or `monitor` stops it. The monitor sees the
    /// objective times `objective_unit`.
    StopReason solve(double threshold, Monitor monitor, double objective_unit) {
        for (Index cycles = 1;; ++cycles) {
            if (!cycle(threshold)) return StopReason::converged;
            // A Newton step costs about as much as this many cycles.
            if (cycles > 2 + nonzeros() / 4) {
                while (newton_step(threshold) && !monitor.out_of_time()) {
                }
                cycles = 0;
            }
            const double objective = (problem_.target_variance - dot_with(problem_.covariances) -
                                      dot_with(residual_covariances_)) /
                                         2 +
                                     threshold * l1_norm();
            if (const auto reason = monitor.record(objective * objective_unit)) return *reason;
        }
    }

private:
    double dot_with(const Eigen::VectorXd& v) const { return dot(b_.data(), v.data(), b_.size()); }
    double l1_norm() const {
        return std::accumulate(b_.data(), b_.data() + b_.size(), 0.0,
                               [](double sum, double b) { return sum + std::abs(b); });
    }

    void move(Index j, double to) {
        subtract_multiple(residual_covariances_.data(), to - b_[j], &problem_.correlations(0, j),
                          b_.size());
        b_[j] = to;
    }

    /// Soft-thresholds each coordinate in turn: b_j ← S(b_j + (c - C b)_j, threshold). Returns
    /// whether any moved by more than rounding.
    bool cycle(double threshold) {
        const double tolerance =
            1e-13 * std::sqrt(problem_.target_variance) + 8 * epsilon * l1_norm();
        bool moved = false;
        for (Index j = 0; j < b_.size(); ++j) {
            const double unpenalized = b_[j] + residual_covariances_[j],
                         excess = std::abs(unpenalized) - threshold;
            const double best = excess > tolerance ? std::copysign(excess, unpenalized) : 0;
            if (best == 0 ? b_[j] == 0 : std::abs(best - b_[j]) <= tolerance) continue;
            move(j, best);
            moved = true;
        }
        return moved;
    }

    /// Solves C d = c - C b - threshold × sign(b) on the active set, and moves along d. It stops
    /// early, and returns true, where a coefficient reaches 0. If the active terms are collinear,
    /// the tiny ridge makes d so long that one of them does.
    bool newton_step(double threshold) {
        List<Index> active;
        for (Index j = 0; j < b_.size(); ++j) {
            if (b_[j] != 0) active.push_back(j);
        }
        Square<double> system(active.size() + 1);
        for (Index a = 0; a < active.size(); ++a) {
            for (Index k = 0; k <= a; ++k)
                system[a][k] = problem_.correlations(active[k], active[a]);
            system[a][a] += 1e-11;
            system[active.size()][a] =
                residual_covariances_[active[a]] - std::copysign(threshold, b_[active[a]]);
        }
        const Cholesky<double> step(std::move(system),
                                    [](Index, double, const double*) { return false; });
        double length = 1;
        Index leaving = -1;
        for (Index a = 0; a < active.size() && threshold > 0; ++a) {
            const double to_zero = -b_[active[a]] / step.slope(a);
            if (to_zero > 0 && to_zero < length) {
                length = to_zero;
                leaving = a;
            }
        }
        for (Index a = 0; a < active.size(); ++a) {
            move(active[a], a == leaving ? 0 : b_[active[a]] + length * step.slope(a));
        }
        return leaving >= 0;
    }

    const StandardizedProblem& problem_;
    Eigen::VectorXd b_;
    Eigen::VectorXd residual_covariances_;  // c - C b
};

/// The lasso for each penalty, from the largest down, each warm-started from the last. Nothing if
/// `products` lost a column's variance to cancellation.
inline std::optional<PenaltyPath> lasso_path(const CrossProducts<double>& products,
                                             const Frame& frame, const CrossProducts<double>& whole,
                                             const List<double>& penalties,
                                             const Limits& limits = {},
                                             const ProgressCallback& progress = {}) {
    const StandardizedProblem problem(products, whole);
    if (!problem.accurate && products.rows < whole.rows) return std::nullopt;
    List<Index> order = first_indices(penalties.size());
    sort_by(order, [&](Index c) { return -penalties[c]; });
    const double scale = frame.scale[products.terms], ratio = problem.rows / problem.divisor;
    LassoSolver solver(problem);
    PenaltyPath path(products.terms, penalties.size());
    for (const Index c : order) {
        path.reasons[c] =
            solver.solve(penalties[c] * scale * ratio, {limits, {.iterations = 100000}, progress},
                         1 / ratio / scale / scale);
        problem.to_slopes(solver.coefficients(), path.slopes.data() + c * products.terms);
        path.degrees_of_freedom[c] = static_cast<double>(solver.nonzeros());
    }
    return path;
}

}  // namespace ockham::detail
