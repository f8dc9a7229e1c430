#pragma once

// What a posterior says at new rows.

#include <ockham/smooth/detail/gp_process.hpp>
#include <ockham/smooth/gaussian_process_model.hpp>

#include <numeric>

namespace ockham::detail::kriging {

/// Σ αᵢ k(z, zᵢ).
inline double expand(const Process& process, const double* z) {
    constexpr Index panels_at_once = 32;
    double k[panels_at_once * panel_width], sums[panel_width] = {};
    for (Index begin = 0; begin < process.points.panels(); begin += panels_at_once) {
        const Index end = std::min(process.points.panels(), begin + panels_at_once);
        const Index count = (end - begin) * panel_width;
        const double* alpha = &process.coefficients[begin * panel_width];
        fill_distances(process.prior, z, process.points, {begin, end}, k);
        correlate(process.prior.kernel, k, count);
        for (Index i = 0; i < count; i += panel_width) {
            OCKHAM_UNROLL
            for (Index j = 0; j < panel_width; ++j) sums[j] += alpha[i + j] * k[i + j];
        }
    }
    return std::accumulate(sums, sums + panel_width, 0.0);
}

OCKHAM_INLINE double mean_at(const Process& process, const Rows& rows, Index row) {
    const Prior& prior = process.prior;
    return prior.mean + prior.unit * expand(process, Placed(prior, rows, row).data());
}

OCKHAM_INLINE Eigen::VectorXd means_at(const Process& process, const Rows& rows) {
    Eigen::VectorXd means(rows.count);
    parallel_chunks(rows.count, divide_up(32768, process.size()), [&](Index begin, Index end) {
        for (Index i = begin; i < end; ++i) means[i] = mean_at(process, rows, i);
    });
    return means;
}

/// By z it is Σ 2 αᵢ k′(r²) (z − zᵢ), and the chain rule leads back to the columns.
OCKHAM_INLINE Eigen::VectorXd gradient_at(const Process& process, const Rows& row) {
    const Prior& prior = process.prior;
    Placed z(prior, row, 0);
    List<double> cells(process.coefficients.size()), slopes = cells;
    fill_distances(prior, z.data(), process.points, {0, process.points.panels()}, cells.data());
    correlate(prior.kernel, cells.data(), cells.size(), slopes.data());
    List<double> by_z(prior.numeric, 0.0), by_u = by_z;
    for (Index i = 0; i < process.size(); ++i) {
        const double factor = 2 * process.coefficients[i] * slopes[i];
        const double* point = process.points.column(i);
        for (Index j = 0; j < prior.numeric && factor != 0; ++j)
            by_z[j] += factor * (z.data()[j] - point[j * panel_width]);
    }
    prior.pull_back(by_z.data(), by_u.data());
    Eigen::VectorXd gradient = Eigen::VectorXd::Zero(row.width);
    for (Index j = 0; j < prior.numeric; ++j) {
        const Axis& axis = prior.axes[j];
        if (by_u[j] != 0)
            gradient[axis.column] = prior.unit * by_u[j] * axis.slope(row(0, axis.column));
    }
    return gradient;
}

/// The function's variance is the prior's times 1 − ‖U⁻ᵀ k‖².
OCKHAM_INLINE Eigen::VectorXd deviations_at(const Process& process, const Rows& rows,
                                            bool with_noise) {
    const Prior& prior = process.prior;
    const PanelMatrix& upper = process.factor();
    const double noise = with_noise ? prior.noise_ratio : 0;
    Eigen::VectorXd deviations(rows.count);
    parallel_chunks(rows.count, 8 * panel_width, [&](Index begin, Index end) {
        PanelMatrix placed, k;
        place_rows(prior, rows, end - begin, [&](Index i) { return begin + i; }, placed);
        k.reshape(process.size(), end - begin);
        fill_correlations(prior, process.points, placed, k);
        solve_transposed(upper, k);
        for (Index i = begin; const double explained : column_squares(k))
            deviations[i++] =
                prior.unit * std::sqrt(process.variance * (std::max(1 - explained, 0.0) + noise));
    });
    return deviations;
}

OCKHAM_INLINE Intervals intervals_at(const Process& process, const Rows& rows, double level,
                                     bool with_noise) {
    const double multiple = reach(process, level, with_noise);
    const Eigen::VectorXd means = means_at(process, rows);
    const Eigen::VectorXd deviations = deviations_at(process, rows, with_noise);
    Intervals found{means, means, means};
    for (Index i = 0; i < rows.count; ++i) {
        found.lower[i] -= multiple * deviations[i];
        found.upper[i] += multiple * deviations[i];
    }
    return found;
}

/// The new α is the old one plus A⁻¹ times the residuals, which are 0 but at the new rows. The
/// factor keeps its panels up to the first point that has changed.
OCKHAM_INLINE SharedProcess conditioned(const Process& process, const Rows& rows) {
    const Prior& prior = process.prior;
    const Sample sample = distinct_rows(rows, prior, most_points);
    require(sample.complete && process.size() + sample.size() <= most_points,
            "a Gaussian process holds at most ", most_points, " points: fit all the rows afresh");
    auto next = std::make_shared<Process>();
    static_cast<Calibrated&>(*next) = process;
    next->weights = process.weights;
    List<double> residuals(process.size(), 0.0);
    List<Index> added;
    Index unchanged = process.size();
    for (Index k = 0; k < sample.size(); ++k) {
        Placed z(prior, rows, sample.rows[k]);
        auto [point, square] = nearest_point(prior, z.data(), process.points);
        if (square != 0) {
            point = residuals.size();
            added.push_back(sample.rows[k]);
            residuals.push_back(0);
            next->weights.push_back(0);
        }
        unchanged = std::min(unchanged, point);
        next->weights[point] += sample.weights[k];
        residuals[point] += (sample.targets[k] - expand(process, z.data())) * sample.weights[k];
    }
    for (Index i = 0; i < residuals.size(); ++i) residuals[i] /= next->weights[i];

    next->points.reset(prior.size(), residuals.size());
    std::copy_n(process.points.data(), process.points.stored(), next->points.data());
    for (Index i = process.size(); const Index row : added) {
        Placed z(prior, rows, row);
        for (Index j = 0; j < prior.size(); ++j) next->points(j, i) = z.data()[j];
        ++i;
    }
    next->coefficients = solve_cholesky(next->factor([&](PanelMatrix& upper) {
        const Index done = unchanged / panel_width;
        std::copy(process.factor().data(), process.factor().block(0, done), upper.data());
        next->factor_into(upper, done);
    }),
                                        residuals);
    for (Index i = 0; i < process.size(); ++i) next->coefficients[i] += process.coefficients[i];
    next->coefficients.resize(round_up(next->size(), panel_width));
    return next;
}

OCKHAM_INLINE GpSummary summarize(const Process& process, Index columns) {
    const Prior& prior = process.prior;
    const double signal = prior.unit * std::sqrt(process.variance);
    GpSummary summary{.kernel = prior.kernel,
                      .mean = prior.mean,
                      .signal = signal,
                      .noise = signal * std::sqrt(prior.noise_ratio),
                      .log_likelihood = process.log_likelihood,
                      .has_metric = !prior.shears.empty(),
                      .points = process.size(),
                      .exact = process.exact,
                      .stop_reason = process.stop_reason};
    const List<double> rates = prior.rates();
    List<double> lengths(columns, infinity);
    for (Index j = 0; j < prior.size(); ++j) {
        const Axis& axis = prior.axes[j];
        lengths[axis.column] = 1 / (rates[j] * std::abs(axis.slope(axis.centre)));
        summary.has_warps = summary.has_warps || !axis.warp.empty();
    }
    summary.length_scales = std::move(lengths);
    return summary;
}

}  // namespace ockham::detail::kriging
