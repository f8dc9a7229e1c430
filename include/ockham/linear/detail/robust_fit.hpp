#pragma once

#include <ockham/detail/linalg/least_absolute.hpp>
#include <ockham/detail/linalg/term_sums.hpp>
#include <ockham/linear/detail/terms.hpp>
#include <ockham/linear/robust.hpp>
#include <ockham/stats/detail/quantile.hpp>

#include <numeric>

namespace ockham {

namespace detail {

/// A design with the target about its median. About its mean, an outlier would round the rest away.
template <Real T>
Design<T> robust_design(const Terms<T>& terms) {
    Design<T> design = terms.design;
    design.frame.centre[design.terms] =
        median_of(design.rows, [&](Index i) { return design.y[i]; });
    return design;
}

/// The problem on a constant and uncorrelated terms of variance 1, without the aliased ones.
template <Real T, class Vector = Eigen::VectorXd>
auto whitened(const Design<T>& design, const Solution& start) {
    RowMatrix<double> x = allocate_rows<double>(design.rows, start.rank);
    Eigen::VectorXd y(design.rows), weights(design.rows);
    const double root = std::sqrt(start.weight);
    const Projection whiten = start.whitening();
    const Index terms = design.terms;
    parallel_chunks(design.rows, rows_per_chunk(terms), [&](Index begin, Index end) {
        whiten.apply(design, {begin, end}, [&](Index offset, const double* values) {
            const Index i = begin + offset;
            x(i, 0) = 1;
            for (Index k = 1; k < start.rank; ++k) x(i, k) = values[k - 1] * root;
            y[i] = (design.y[i] - design.frame.centre[terms]) * design.frame.scale[terms];
            weights[i] = design.weight(i);
        });
    });
    return AbsoluteSimplex<Vector>(std::move(x), std::move(y), std::move(weights));
}

/// Iteratively reweighted least squares for Huber's loss.
///
/// The weights soon change little. While each is within half of what it was at the last
/// factorisation, that one serves for the step b ← b + (XᵀW₀X)⁻¹ XᵀW r, which costs O(terms) a row
/// instead of O(terms²). It has the same fixed point, and lowers the same weighted sum of squares.
template <Real T>
class Reweighting {
public:
    explicit Reweighting(const Design<T>& design)
        : design_(design),
          residuals_(design.rows, infinity),
          factored_(design.rows),
          pulls_(design.rows),
          fit_(solve_least_squares(design)) {
        for (Index i = 0; i < design.rows; ++i) factored_[i] = static_cast<T>(design.weight(i));
    }

    /// Only its slopes and means follow the steps.
    const Solution& fit() const { return fit_; }

    /// √weight × |residual|, as `update_residuals` left it.
    double size_of(Index row) const {
        return std::abs(residuals_[row]) *
               (design_.weights != nullptr ? std::sqrt(design_.weight(row)) : 1);
    }

    /// Finds the residuals, and returns the mean of √weight × |change|.
    double update_residuals() {
        const Projection residual = fit_.residual();
        const Index chunk = 8 * rows_per_chunk(design_.terms);
        List<double> changes(divide_up(design_.rows, chunk));
        parallel_chunks(design_.rows, chunk, [&](Index begin, Index end) {
            double sum = 0;
            residual.apply(design_, {begin, end}, [&](Index i, const double* value) {
                residuals_[begin + i] -= *value;
                sum += size_of(begin + i);
                residuals_[begin + i] = *value;
            });
            changes[begin / chunk] = sum;
        });
        return std::accumulate(changes.begin(), changes.end(), 0.0) /
               static_cast<double>(design_.rows);
    }

    /// Refits with less weight on the rows whose size is above `limit`.
    void step(double limit) {
        const auto weight = [&](Index i) {
            return design_.weight(i) * std::min(1.0, limit / size_of(i));
        };
        std::atomic<bool> near = can_step();
        parallel_chunks(design_.rows, rows_per_chunk(1), [&](Index begin, Index end) {
            bool all_near = true;
            for (Index i = begin; i < end; ++i) {
                const double wanted = weight(i);
                pulls_[i] = wanted * residuals_[i];
                all_near &= std::abs(wanted - factored_[i]) < factored_[i] / 2;
            }
            if (!all_near) near = false;
        });
        if (near) return follow(term_sums(design_, pulls_));
        parallel_chunks(design_.rows, rows_per_chunk(1), [&](Index begin, Index end) {
            for (Index i = begin; i < end; ++i) factored_[i] = static_cast<T>(weight(i));
        });
        Design<T> reweighted = design_;
        reweighted.weights = factored_.data();
        fit_ = solve_least_squares(reweighted);
    }

private:
    /// Steps are taken in double, so nearly collinear terms need the solver each time.
    bool can_step() const {
        for (Index j = 0; j < fit_.terms(); ++j) {
            if (fit_.kept(j) && fit_.inverse[j][j] * std::sqrt(fit_.weight) > 1e5) return false;
        }
        return true;
    }

    /// Moves the fit by (XᵀW₀X)⁻¹ g, where g is for [terms, 1].
    void follow(List<double> g) {
        const Index terms = fit_.terms();
        subtract_multiple(g.data(), g[terms], fit_.means.data(), terms);
        fit_.means[terms] += g[terms] / fit_.weight;
        for (Index j = 0; j < terms; ++j) {
            const List<double>& row = fit_.inverse[j];
            subtract_multiple(fit_.inverse.back().data(), dot(row.data(), g.data(), row.size()),
                              row.data(), row.size());
        }
    }

    const Design<T>& design_;
    List<double> residuals_;
    List<T> factored_;    // W₀
    List<double> pulls_;  // W r
    Solution fit_;
};

}  // namespace detail

template <Real T>
RobustModel<T> LeastAbsolute::fit(const Dataset<T>& data) const {
    const detail::Terms<T> terms(data, detail::Levels::all_but_first);
    const detail::Design<T> design = detail::robust_design(terms);
    detail::Monitor monitor(limits, {.iterations = 10000 + 1000 * design.terms}, progress);
    const detail::Solution start = detail::solve_least_squares(design);
    auto simplex = detail::whitened(design, start);
    const double unit = 1 / design.frame.scale[design.terms];
    std::optional<StopReason> reason;
    while (!reason)
        reason = simplex.step() ? monitor.record(simplex.error() * unit) : StopReason::converged;

    const Eigen::VectorXd& b = simplex.coefficients();
    Eigen::VectorXd slopes = Eigen::VectorXd::Zero(design.terms), point = start.means;
    point[design.terms] = b[0];
    for (Index j = 0, k = 1; j < design.terms; ++j) {
        if (start.kept(j))
            detail::subtract_multiple(slopes.data(), -b[k++] * std::sqrt(start.weight),
                                      start.inverse[j].data(), j + 1);
    }
    return {{terms.encoding, detail::linear_parts<T>(design.frame, slopes, point)},
            start.rank,
            simplex.error() * unit,
            *reason};
}

template <Real T>
RobustModel<T> Huber::fit(const Dataset<T>& data) const {
    detail::require(threshold > 0 && std::isfinite(threshold), "Huber.threshold is ", threshold,
                    ", but must be finite and above 0");
    detail::Monitor monitor(limits, {.iterations = 1000}, progress);
    const detail::Terms<T> terms(data, detail::Levels::all_but_first);
    const detail::Design<T> design = detail::robust_design(terms);
    const double unit = 1 / design.frame.scale[design.terms];
    const double tolerance = std::max(1e-11, 4.0 * std::numeric_limits<T>::epsilon());

    detail::Reweighting<T> reweighting(design);
    while (true) {
        const detail::Solution& fit = reweighting.fit();
        const double change = reweighting.update_residuals();
        const double sigma =
            detail::median_of(design.rows, [&](Index i) { return reweighting.size_of(i); }) /
            0.6745;
        const double explained = std::sqrt(std::max(fit.total_squares - fit.residual_squares, 0.0) /
                                           static_cast<double>(design.rows));
        const bool settled = fit.rank == design.rows || sigma <= 1e-14 * explained ||
                             change <= tolerance * sigma + 1e-12 * explained;
        if (const auto reason = settled ? StopReason::converged : monitor.record(sigma * unit)) {
            return {{terms.encoding, detail::linear_parts<T>(fit.frame, fit.slopes(), fit.means)},
                    fit.rank,
                    sigma * unit,
                    *reason};
        }
        reweighting.step(threshold * sigma);
    }
}

}  // namespace ockham
