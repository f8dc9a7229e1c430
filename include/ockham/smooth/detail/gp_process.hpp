#pragma once

#include <ockham/core/limits.hpp>
#include <ockham/detail/linalg/panel_cholesky.hpp>
#include <ockham/smooth/detail/gp_covariance.hpp>
#include <ockham/smooth/detail/gp_sample.hpp>
#include <ockham/stats/distributions.hpp>

#include <mutex>
#include <span>

namespace ockham::detail::kriging {

/// The most points that a process holds. Their factor takes 200 MB.
inline constexpr Index most_points = 7000;

/// What a fit finds besides its points, and what further observations leave as it is.
struct Calibrated {
    Prior prior = {};
    /// The function's, in the prior's units.
    double variance = 0;
    double log_likelihood = 0;
    /// Absolute leave-one-out errors over their deviations, ascending.
    List<double> scores = {};
    bool exact = true;
    /// False if the rows had groups or times, so that leaving out one at a time flatters it.
    bool independent = true;
    /// What the learner was told, or 0.
    Index inducing_points = 0;
    StopReason stop_reason = StopReason::converged;
};

/// A posterior, whose mean is Σ αᵢ k(z, zᵢ) in the prior's units.
struct Process : Calibrated {
    /// The coordinates z, a column for each point.
    PanelMatrix points = {};
    /// α, with a 0 for each point of padding.
    List<double> coefficients = {};
    /// Of the rows at each point. An inducing point has that of the rows nearest to it, and
    /// deviations are those of observing them there.
    List<double> weights = {};

    Index size() const { return points.cols(); }

    /// The points' coordinates, one point after another.
    List<double> coordinates() const {
        List<double> cells(size() * prior.size());
        for (Index k = 0; k < cells.size(); ++k)
            cells[k] = points(k % prior.size(), k / prior.size());
        return cells;
    }

    /// The coefficients without their padding.
    std::span<const double> alpha() const {
        return {coefficients.data(), static_cast<std::size_t>(size())};
    }

    /// Factors K + noise into `upper`, whose first `done` panels are finished already. If rounding
    /// defeats that, it adds noise until it does not. Returns the noise ratio that it used.
    double factor_into(PanelMatrix& upper, Index done = 0) const {
        for (double ratio = prior.noise_ratio;; ratio *= 10, done = 0) {
            require(std::isfinite(ratio), "the points' covariance matrix cannot be factored");
            fill_correlations(prior, points, points, upper, done);
            for (Index i = done * panel_width; i < size(); ++i) upper(i, i) += ratio / weights[i];
            if (factor_cholesky(upper, done)) return ratio;
        }
    }

    /// U for which Uᵀ U = K + noise. It is made when first asked for, since it is large and means
    /// do not need it. `make` may offer a quicker way.
    template <std::invocable<PanelMatrix&> Make>
    const PanelMatrix& factor(const Make& make) const {
        const std::scoped_lock lock(factoring);
        if (cached_factor.cols() == 0) {
            PanelMatrix upper;
            upper.reshape_upper(size());
            make(upper);
            cached_factor = std::move(upper);
        }
        return cached_factor;
    }
    const PanelMatrix& factor() const {
        return factor([&](PanelMatrix& upper) { factor_into(upper); });
    }

    mutable std::mutex factoring = {};
    mutable PanelMatrix cached_factor = {};
};

/// How many deviations an interval reaches on each side. A new score is as likely to take any rank
/// among the n that are kept, so the ⌈(n + 1) × level⌉-th is enough (Lei et al., 2018).
inline double reach(const Process& process, double level, bool with_noise) {
    require(level > 0 && level < 1, "the level is ", level, ", but must be between 0 and 1");
    const List<double>& scores = process.scores;
    const auto count = static_cast<double>(scores.size());
    const auto rank = static_cast<Index>(std::ceil((count + 1) * level * (1 - 1e-15)));
    const double normal = t_critical(level, std::max(count - 1, 1.0));
    if (!with_noise || scores.empty()) return normal;
    // Without noise the errors at neighbouring rows are nearly one error, and too few to go by.
    const bool trusted = rank <= scores.size() && process.prior.noise_ratio > 1e-7;
    return std::max(scores[std::min(rank, scores.size()) - 1], trusted ? 0 : normal);
}

/// The coordinates z of a row.
class Placed {
public:
    Placed(const Prior& prior, const Rows& rows, Index i) : cells_(2 * prior.size()) {
        double* t = cells_.data() + prior.size();
        standardize(prior, rows, i, t);
        prior.place(t, t, cells_.data());
    }

    const double* data() { return cells_.data(); }

private:
    RowBuffer<double> cells_;
};

/// Makes `points` the coordinates of the rows `row(0)` to `row(count - 1)`.
template <std::invocable<Index> Row>
void place_rows(const Prior& prior, const Rows& rows, Index count, const Row& row,
                PanelMatrix& points) {
    points.reset(prior.size(), count);
    for (Index i = 0; i < count; ++i) {
        Placed z(prior, rows, row(i));
        for (Index j = 0; j < prior.size(); ++j) points(j, i) = z.data()[j];
    }
}

/// The first of the nearest of `points` to z, and its r².
inline std::pair<Index, double> nearest_point(const Prior& prior, const double* z,
                                              const PanelMatrix& points) {
    List<double> squares(points.panels() * panel_width);
    fill_distances(prior, z, points, {0, points.panels()}, squares.data());
    const auto least = std::min_element(squares.begin(), squares.begin() + points.cols());
    return {least - squares.begin(), *least};
}

/// What the other rows predict at a row, in the prior's units, and the variance of the function
/// there as a share of the prior's.
struct LeftOut {
    double mean = 0;
    double variance = 1;
};

}  // namespace ockham::detail::kriging
