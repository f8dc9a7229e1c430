#pragma once

#include <ockham/detail/linalg/least_absolute.hpp>
#include <ockham/linear/detail/terms.hpp>
#include <ockham/linear/robust.hpp>
#include <ockham/stats/detail/quantile.hpp>

namespace ockham {

namespace detail {

/// A design with the target about its median. About its mean, an outlier would round the rest away.
template <Real T>
Design<T> robust_design(const Dataset<T>& data) {
    Design design(data);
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
    const Projection whiten = start.projection();
    const Index terms = design.terms;
    parallel_chunks(design.rows, rows_per_chunk(terms), [&](Index begin, Index end) {
        whiten.apply(design, {begin, end}, [&](Index offset, const double* values) {
            const Index i = begin + offset;
            x(i, 0) = 1;
            for (Index j = 0, k = 1; j < terms; ++j) {
                if (start.kept(j)) x(i, k++) = values[j] * root;
            }
            y[i] = (design.y[i] - design.frame.centre[terms]) * design.frame.scale[terms];
            weights[i] = design.weight(i);
        });
    });
    return AbsoluteSimplex<Vector>(std::move(x), std::move(y), std::move(weights));
}

}  // namespace detail

template <Real T>
RobustModel<T> LeastAbsolute::fit(const Dataset<T>& data) const {
    const detail::Terms<T> terms(data, detail::Levels::all_but_first);
    const detail::Design<T> design = detail::robust_design(terms.data);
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
            slopes += b[k++] * std::sqrt(start.weight) *
                      start.inverse.row(j).head(design.terms).transpose();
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
    const detail::Design<T> design = detail::robust_design(terms.data);
    const double unit = 1 / design.frame.scale[design.terms];
    const double tolerance = std::max(1e-11, 4.0 * std::numeric_limits<T>::epsilon());

    detail::Design<T> reweighted = design;
    Eigen::VectorX<T> weights(design.rows);
    Eigen::VectorXd residuals = Eigen::VectorXd::Constant(design.rows, detail::infinity);
    while (true) {
        const detail::Solution solution = detail::solve_least_squares(reweighted);
        const double change =
            detail::sum_over_residuals(design, solution, [&](Index i, double plain) {
                const double residual =
                    design.weights != nullptr ? plain * std::sqrt(design.weight(i)) : plain;
                return std::abs(residual - std::exchange(residuals[i], residual));
            });
        const double sigma =
            detail::median_of(design.rows, [&](Index i) { return std::abs(residuals[i]); }) /
            0.6745;
        const auto rows = static_cast<double>(design.rows);
        const double explained =
            std::sqrt(std::max(solution.total_squares - solution.residual_squares, 0.0) / rows);
        const bool settled =
            sigma <= 1e-14 * explained || change / rows <= tolerance * sigma + 1e-12 * explained;
        const auto reason = settled ? StopReason::converged : monitor.record(sigma * unit);
        if (reason)
            return {{terms.encoding, detail::linear_parts<T>(solution)},
                    solution.rank,
                    sigma * unit,
                    *reason};
        detail::parallel_chunks(
            design.rows, detail::rows_per_chunk(1), [&](Index begin, Index end) {
                for (Index i = begin; i < end; ++i) {
                    weights[i] =
                        static_cast<T>(design.weight(i) *
                                       std::min(1.0, threshold * sigma / std::abs(residuals[i])));
                }
            });
        reweighted.weights = weights.data();
    }
}

}  // namespace ockham
