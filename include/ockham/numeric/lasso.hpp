#pragma once

#include <ockham/core/ties.hpp>
#include <ockham/numeric/standardized.hpp>

namespace ockham::detail {

/// Minimises ½ bᵀ C b - cᵀ b + threshold × Σ |b|, starting from its last answer.
///
/// Coordinate descent on the correlations (Friedman, Hastie and Tibshirani, 2010) finds the signs.
/// It crawls where columns are correlated, so Newton steps on the nonzero terms finish the job.
class LassoSolver {
public:
    explicit LassoSolver(const Standardized& problem)
        : problem_(problem),
          b_(Eigen::VectorXd::Zero(problem.pulls.size())),
          pulls_(problem.pulls) {}

    const Eigen::VectorXd& coefficients() const { return b_; }
    Index nonzeros() const { return b_.size() - std::count(b_.data(), b_.data() + b_.size(), 0.0); }

    /// Sweeps until optimal, or until `monitor` objects. It sees `objective_unit` × the objective.
    StopReason solve(double threshold, Monitor monitor, double objective_unit) {
        for (Index waited = 1;; ++waited) {
            if (!sweep(threshold)) return StopReason::converged;
            // A Newton step costs about as much as this many sweeps.
            if (waited > 2 + nonzeros() / 4) {
                while (newton_step(threshold) && !monitor.out_of_time()) {
                }
                waited = 0;
            }
            const double objective =
                (problem_.target_variance - along(problem_.pulls) - along(pulls_)) / 2 +
                threshold * magnitude();
            if (const auto reason = monitor.record(objective * objective_unit)) return *reason;
        }
    }

private:
    double along(const Eigen::VectorXd& pulls) const {
        return dot(b_.data(), pulls.data(), b_.size());
    }
    double magnitude() const {
        return std::accumulate(b_.data(), b_.data() + b_.size(), 0.0,
                               [](double sum, double b) { return sum + std::abs(b); });
    }

    void move(Index j, double to) {
        subtract_multiple(pulls_.data(), to - b_[j], &problem_.correlations(0, j), b_.size());
        b_[j] = to;
    }

    /// Returns whether any coefficient was further than rounding from its own optimum.
    bool sweep(double threshold) {
        const double tolerance =
            1e-13 * std::sqrt(problem_.target_variance) + 8 * epsilon * magnitude();
        bool moved = false;
        for (Index j = 0; j < b_.size(); ++j) {
            const double free = b_[j] + pulls_[j], excess = std::abs(free) - threshold;
            const double best = excess > tolerance ? std::copysign(excess, free) : 0;
            if (best == 0 ? b_[j] == 0 : std::abs(best - b_[j]) <= tolerance) continue;
            move(j, best);
            moved = true;
        }
        return moved;
    }

    /// Heads for the optimum under the present signs, and returns true if a coefficient reaches 0
    /// first. Among collinear terms the small ridge makes the step long, so that one of them does.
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
            system[active.size()][a] = pulls_[active[a]] - std::copysign(threshold, b_[active[a]]);
        }
        const Cholesky<double> step(std::move(system),
                                    [](Index, double, const double*) { return false; });
        double length = 1;
        Index leaving = -1;
        for (Index a = 0; a < active.size() && threshold > 0; ++a) {
            const double reach = -b_[active[a]] / step.slope(a);
            if (reach > 0 && reach < length) {
                length = reach;
                leaving = a;
            }
        }
        for (Index a = 0; a < active.size(); ++a) {
            move(active[a], a == leaving ? 0 : b_[active[a]] + length * step.slope(a));
        }
        return leaving >= 0;
    }

    const Standardized& problem_;
    Eigen::VectorXd b_;
    Eigen::VectorXd pulls_;  // c - C b
};

/// The lasso for each penalty, from the largest down so that each starts near its answer; nothing
/// if `products` have lost a column's digits.
inline std::optional<Path> lasso_path(const CrossProducts<double>& products, const Frame& frame,
                                      const CrossProducts<double>& whole,
                                      const List<double>& penalties, const Limits& limits = {},
                                      const ProgressCallback& progress = {}) {
    const Standardized problem(products, whole);
    if (!problem.resolved && products.rows < whole.rows) return std::nullopt;
    List<Index> order = first_indices(penalties.size());
    sort_stably(order, std::greater{}, [&](Index c) { return penalties[c]; });
    const double scale = frame.scale[products.terms], ratio = problem.rows / problem.freedom;
    LassoSolver solver(problem);
    Path path(products.terms, penalties.size());
    for (const Index c : order) {
        path.reasons[c] =
            solver.solve(penalties[c] * scale * ratio, {limits, {.iterations = 100000}, progress},
                         1 / ratio / scale / scale);
        problem.to_slopes(solver.coefficients(), path.slopes.data() + c * products.terms);
        path.freedoms[c] = static_cast<double>(solver.nonzeros());
    }
    return path;
}

}  // namespace ockham::detail
